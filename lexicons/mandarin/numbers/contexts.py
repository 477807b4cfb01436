"""What the words around some digits say about them.

119 is a quantity, but not after 打, and 3-1 is a range, but not before 获胜. Each pattern is sought
in the text around the digits, with `_` in their place.
"""

import re
from functools import cache
from typing import NamedTuple

_REACH = 14  # characters on each side

CONTEST = """
    比分|比数|战胜|获胜|取胜|[大完险小力]胜|击败|打败|不敌|[惜告]负|[负输][于给]|落败|领先|落后
    |[战打扳逼踢追]平|绝杀|横扫|逆转|淘汰|力克|[大惨完]败|[总局]分|[局盘节][以]?_|半场|[主客]队|比赛结果
    |_[胜负赢输平]|言和|平局|_拿下|_战|_结束|[以成]_"""
RATIO = "比例|比率|比值|[之宽高配]比|比[为是]_|_的比|屏幕|画幅|按照?_|稀释|[勾冲]兑|调配"
TIME = """
    (?:[上中下]午|[早晚][上间]?|凌晨|时间[是为:]?|[于在到至从天日])_
    |_(?:[分左前后开起到至准整]|结束)"""
CODE = """
    (?: 电话|热线|专线|手机|座机|分机|传真|客服|报警|火警|急救|致电|拨|呼叫|邮编|号码|QQ|ID|身份证
      | (?:^|[请快就要先以刻上紧]|[^一-鿿])打了?|房间|车牌|航班|车次|学号|订单|快递
      | [编工尾账帐卡单证牌型货序房座位机线班次信Q水列代户利区]号|[证密编代件验权活取款政]码
    )(?:号码?|电话)?(?:[是为:]|就是)?[ ]?_(?![多余万亿个位名次元块人分秒天年米岁条件台部张间])
    | [A-Z]-?_(?![0-9]*[多余万亿个元块人分年])
    | _(?: 房间?|室|号房|病房|宿舍|寝室|教室|包[间厢]|次(?:列车|航班)|国道|热线|电话|报警|急救|救护
         | 指挥|工程|高校|院校|大学|医院|事件|工作制|网站|客服|路(?:公|车|汽|电)|求[助救] )"""
CALL = "打_(?![多余万])"
QUEUE = "_号"
MEASURE = """
    _[ ]?(?: [个位名只条件张本次天年种家台辆座场岁周倍人块元斤吨米万亿千百点部所支艘架枚颗份项间]
           | [杯瓶碗盒包袋箱双对套节首篇封把根棵朵头匹片口句遍趟顿页角毛秒克升亩站门道笔款类批]
           | 小时|分钟|公[里斤顷]|[厘毫][米升克]|星期|平[方米]|[美欧日港][元币] )"""
RANK = "第_|_(?:年级|年班)"
AMOUNT = "_[ ]?[多余左]|(?:[约近达共计有到了]|超过|[价额数量口积入资于])[是为:]?_"
YEAR = "_[ ]?(?:年|届|级|款|版|赛季|学年|财年|春节|[-–—~至到][0-9]{2,4}[ ]?年)"
SPAN_OF_YEARS = """
    (?:距今|长达|[历持延]续|历[经时]|已有|已经|拥有|超过|将近|[有近约达活过等隔承传存]了?)
      _年(?![0-9初底末代中份度]|的[^历时岁])
    | _年(?:的?(?:历史|时间|岁月|寿命|文[明化])|之久)"""
YEARS_AGO = """
    (?<!公元)(?<!公元前)(?<![到在至])(?<![^建生始源]于)_年之?[前来间里]|_年后的(?:今天|人)"""
SHORT_YEAR = """
    _(?: 年(?: [0-9]{1,2}月|[一二三四五六七八九十]+月|出?生(?![活涯产命])|毕业|入[学职伍党]
             | 参[加军]|结婚|[春夏秋冬]|年?[初底末]|那|的时候|世界杯|奥运|的(?:[^一-鿿]|$)|属
             | 开始|[上下]半年 )
       | [届级](?:的|学|毕|校|新|本)|[款版] )
    | (?:生于|建于|成立于|始于|[我他她你]是|早在|自从?|从)_年"""
BARE_YEAR = "(?<![第龄年共了续])_年(?![多后了半代])"  # 86年 is seldom a span: few last so long
GENERATION = "_后(?![面来边])"
WEATHER = "[气低高室]温|温度|最[低高]|天气|[今明昨][天晚夜]|夜[间里]|[冬冷冰]"


class Place(NamedTuple):
    """The text on each side of a number."""

    before: str = ""
    after: str = ""

    @classmethod
    def around(cls, text: str, start: int, end: int) -> "Place":
        before, after = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
        return cls(before.replace("_", " "), after.replace("_", " "))

    def has(self, *patterns: str) -> bool:
        around = f"{self.before}_{self.after}"
        return any(compiled(pattern).search(around) for pattern in patterns)


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """On first use, since most texts need few of these patterns and each is slow to compile."""
    return re.compile(pattern, re.VERBOSE)
