// Everything that the page says, in English and Chinese.

const ENGLISH = {
  otherLanguage: "中文",
  practise: "Practise",
  transcribe: "Transcribe",
  class: "Class",
  privacy: "Recordings go only to this server, which keeps none of them.",
  keyLabel: "This server needs its API key",
  keyGo: "Continue",
  working: "Working…",
  stop: "Stop",

  promptLabel: "A word or sentence to say",
  promptHint: "你好, or ni3 hao3",
  speechLanguage: "The text’s language",
  automatic: "Auto",
  mandarin: "Mandarin",
  tibetan: "Tibetan",
  record: "Record",
  speakNow: "Say it now, then press Stop.",
  useFile: "Use a file",
  next: "Next →",
  pairs: "Tone pairs",
  pairsHint: "The first tone is down the side, and the second along the top.",
  fourTones: "The four tones",
  changes: "Tones that change",
  sentences: "Sentences",
  keys: "Keys: R or Enter records and stops. N goes to the next.",
  changed: (text, from, to) => `${text} is tone ${from}, but is said as ${to} here.`,
  unreadable: (text) => `We can’t read “${text}”, so it is left out.`,
  allRight: "Every tone was right.",
  someWrong: (count) => `${count} ${count > 1 ? "syllables" : "syllable"} to work on.`,
  someUnsure: "Nothing was clearly wrong, but we aren’t sure of it all. Try once more.",

  dropOne: "Drop a recording or a video here",
  chooseFile: "Choose a file",
  listen: "Use the microphone",
  listening: "Listening…",
  transcript: "Transcript",
  wordHint: "Press a word to hear it. The arrow keys move between words.",
  show: "Show",
  pinyin: "Pinyin",
  toneColours: "The tones that were heard",
  traditional: "Traditional characters",
  ownWords: "Your own words",
  ownWordsHint: "Names and terms, one on each line. Pinyin after a word is optional.",
  again: "Transcribe again",
  download: "Download",
  plainText: "Text",

  classPrompt: "What everyone read",
  classHint: "For example, 我想喝一杯水。",
  dropMany: "Drop the recordings here, each named after its speaker",
  chooseFiles: "Choose files",
  remove: (name) => `Remove ${name}`,
  makeReport: "Make the report",
  saveReport: "Download it",
  report: "Class report",
  reportReady: "The report is below. Download it to keep or share: it has the sound inside.",

  // Problems, by the server's codes and our own. Each may use the server's own message.
  problems: {
    microphone_refused: () => "The microphone is blocked. Allow it for this page in the address bar, then try again.",
    microphone_missing: () => "No microphone could be opened. Check that one is plugged in and not in use.",
    microphone_insecure: () => "Browsers allow the microphone only over HTTPS or on localhost. You can still use a file.",
    silence: () => "We heard no speech. Check the microphone, and speak a little closer.",
    no_speech: () => "We found no speech in this recording.",
    no_text: () => "Type the text first.",
    no_files: () => "Add the recordings first.",
    no_playback: () => "This browser can’t play that kind of file.",
    unreachable: () => "The server isn’t answering. Check that “toneasr serve” is running, then try again.",
    server_busy: () => "The server is busy. Try again in a moment.",
    invalid_api_key: () => "That API key was not accepted.",
    invalid_audio: () => "That file isn’t a recording that we can read.",
    invalid_lexicon: (detail) => `Some of your own words can’t be read:\n${detail}`,
    too_big: (megabytes) => `That is too large: the server takes up to ${megabytes} MB at a time.`,
    other: (detail) => detail,
  },
  drawing: {}, // tones.js has its own English
  warnings: (result) => result.warnings,
};

const TONES = { 1: "一声", 2: "二声", 3: "三声", 4: "四声", 5: "轻声", H: "高调", R: "升调", L: "低调", F: "降调", 0: "轻声" };
const FAULTS = {
  rose: "音调上升了",
  fell: "音调下降了",
  dipped: "音调先降后升",
  peaked: "音调先升后降",
  level: "音调是平的",
  high: "音调太高",
  low: "音调太低",
  narrow: "升降的幅度太小",
  late: "升降得太晚",
  short: "读得太短太轻",
  long: "读得太重",
  unclear: "听起来像别的声调",
};
const ADVICE = {
  1: "一声要又高又平",
  2: "二声要从中间往上升",
  3: "三声要压到最低",
  4: "四声要从最高处往下降",
  5: "轻声要又短又轻",
};
const toneName = (tone) => TONES[tone] ?? tone;

function chineseReason({ verdict, fault, expected, onset, rime, heard_onset, heard_rime, reason }) {
  if (verdict === "missing") return "没有读这个音节。";
  const parts = [
    FAULTS[fault],
    fault && (ADVICE[expected] ?? `这里应读${toneName(expected)}`),
    heard_onset != null && `声母${onset ? ` ${onset} ` : ""}${heard_onset ? `读成了 ${heard_onset}` : "漏读了"}`,
    heard_rime != null && `韵母 ${rime} 读成了 ${heard_rime}`,
  ].filter(Boolean);
  return parts.length ? `${parts.join("；")}。` : reason;
}

const CHINESE = {
  otherLanguage: "English",
  practise: "练习",
  transcribe: "转写",
  class: "班级",
  privacy: "录音只发送到这台服务器，且不会被保存。",
  keyLabel: "这台服务器需要 API 密钥",
  keyGo: "继续",
  working: "正在处理…",
  stop: "停止",

  promptLabel: "要读的词语或句子",
  promptHint: "你好，或 ni3 hao3",
  speechLanguage: "文本的语言",
  automatic: "自动",
  mandarin: "普通话",
  tibetan: "藏语",
  record: "录音",
  speakNow: "请朗读，读完后按“停止”。",
  useFile: "使用文件",
  next: "下一个 →",
  pairs: "声调组合",
  pairsHint: "左侧是前字的声调，上方是后字的声调。",
  fourTones: "四声",
  changes: "变调",
  sentences: "句子",
  keys: "快捷键：R 或回车开始、停止录音，N 换下一个。",
  changed: (text, from, to) => `“${text}”本读${toneName(from)}，这里读${toneName(to)}。`,
  unreadable: (text) => `“${text}”无法注音，已略过。`,
  allRight: "声调全部正确。",
  someWrong: (count) => `有 ${count} 个音节需要再练。`,
  someUnsure: "没有明显的错误，但有些地方不能确定。请再读一次。",

  dropOne: "把录音或视频拖到这里",
  chooseFile: "选择文件",
  listen: "使用麦克风",
  listening: "正在听…",
  transcript: "转写结果",
  wordHint: "点击词语即可播放，方向键可在词语之间移动。",
  show: "显示",
  pinyin: "拼音",
  toneColours: "听到的声调",
  traditional: "繁体字",
  ownWords: "自定义词语",
  ownWordsHint: "人名、术语等，每行一个，后面可以加拼音。",
  again: "重新转写",
  download: "下载",
  plainText: "文本",

  classPrompt: "全班朗读的文本",
  classHint: "例如：我想喝一杯水。",
  dropMany: "把录音拖到这里，每个文件以学生的姓名命名",
  chooseFiles: "选择文件",
  remove: (name) => `移除 ${name}`,
  makeReport: "生成报告",
  saveReport: "下载报告",
  report: "班级报告",
  reportReady: "报告见下方。下载的文件内含录音，可以保存或分享。",

  problems: {
    microphone_refused: () => "麦克风被禁用了。请在地址栏中允许本页面使用麦克风，然后重试。",
    microphone_missing: () => "打不开麦克风。请确认麦克风已连接，且未被其他程序占用。",
    microphone_insecure: () => "浏览器只允许 HTTPS 或 localhost 页面使用麦克风。您仍可以使用文件。",
    silence: () => "没有听到说话声。请检查麦克风，靠近一些再试。",
    no_speech: () => "这段录音里没有找到说话声。",
    no_text: () => "请先输入文本。",
    no_files: () => "请先添加录音。",
    no_playback: () => "浏览器无法播放这种文件。",
    unreachable: () => "服务器没有响应。请确认“toneasr serve”正在运行，然后重试。",
    server_busy: () => "服务器正忙，请稍后再试。",
    invalid_api_key: () => "API 密钥不正确。",
    invalid_audio: () => "这个文件不是录音，或者已经损坏。",
    invalid_lexicon: (detail) => `有些自定义词语无法识别：\n${detail}`,
    too_big: (megabytes) => `文件太大：服务器每次最多接收 ${megabytes} MB。`,
    too_long: (detail) => `录音太长。\n${detail}`,
    other: (detail) => `无法完成。\n${detail}`,
  },
  drawing: {
    play: "我的录音",
    corrected: "纠正后",
    stop: "停止",
    nothing: "没有找到音节。",
    said: "你的音高",
    target: "目标音高（按你的音域）",
    press: "点击音节即可播放。",
    score: (right, all) => `${all} 个中 ${right} 个正确`,
    heard: (tone) => `像${toneName(tone)}`,
    verdict: (name) => ({ right: "正确", wrong: "有误", unsure: "不确定", missing: "漏读" })[name],
    reason: chineseReason,
  },
  warnings: ({ warnings, fit }) =>
    warnings.length ? [fit === undefined ? "结果可能不可靠：录音可能有损坏、噪声太大，或者不是普通话。" : "录音与文本似乎不完全一致，结果仅供参考。"] : [],
};

export const WORDINGS = { en: ENGLISH, zh: CHINESE };

let code = localStorage.language ?? (navigator.language.startsWith("zh") ? "zh" : "en");

/** The current wording. A "wording" event on the document says that it has changed. */
export let say = WORDINGS[code];

export function switchLanguage() {
  localStorage.language = code = code === "zh" ? "en" : "zh";
  say = WORDINGS[code];
  applyWording();
}

export function applyWording() {
  document.documentElement.lang = code === "zh" ? "zh-Hans" : "en";
  const properties = { text: "textContent", placeholder: "placeholder", label: "ariaLabel" };
  for (const [name, property] of Object.entries(properties)) {
    for (const node of document.querySelectorAll(`[data-${name}]`)) node[property] = say[node.dataset[name]];
  }
  document.dispatchEvent(new Event("wording"));
}
