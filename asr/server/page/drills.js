// What there is to pick from in Practise.

/** Rows are the first syllable's tone, 1 to 4. Columns are the second's, 1 to 4 and neutral. */
export const PAIRS = [
  ["今天 咖啡 飞机", "中国 新年 家庭", "开始 身体 铅笔", "工作 天气 音乐", "妈妈 桌子 衣服"],
  ["明天 时间 房间", "学习 银行 足球", "苹果 牛奶 游泳", "学校 颜色 文化", "朋友 孩子 名字"],
  ["老师 北京 手机", "美国 旅行 起床", "你好 水果 手表", "考试 米饭 眼镜", "姐姐 椅子 耳朵"],
  ["汽车 唱歌 面包", "大学 问题 地图", "电脑 汉语 跳舞", "再见 电话 睡觉", "谢谢 爸爸 筷子"],
].map((row) => row.map((words) => words.split(" ")));

/** By the key of each list's heading in wording.js. */
export const LISTS = {
  fourTones: ["妈", "麻", "马", "骂"],
  changes: ["很好", "不是", "一个", "一起"],
  sentences: ["我想喝一杯水。", "今天天气很好。", "请问，车站在哪儿？"],
  tibetan: ["བཀྲ་ཤིས་བདེ་ལེགས།", "ཐུགས་རྗེ་ཆེ།", "ལྷ་ས།", "རྟ།", "མདའ།"],
};
