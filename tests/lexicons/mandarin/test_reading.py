import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicons.files import as_entries
from lexicons.language import get_language
from lexicons.mandarin.script import TRADITIONAL_IN_GB2312, fold

zh = get_language("zh")


def said(text, lexicon=(), tone="expected"):
    words = zh.read(text, as_entries(lexicon, zh)).words
    return " ".join(one.base + getattr(one, tone) for word in words for one in word.syllables)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("你好", "ni2 hao3"),
        ("展览馆", "zhan2 lan2 guan3"),
        ("小老虎", "xiao3 lao2 hu3"),
        ("他很好", "ta1 hen2 hao3"),
        ("好，我走", "hao3 wo2 zou3"),
        ("哪里", "na2 li5"),
        ("姐姐", "jie3 jie5"),
    ],
)
def test_a_third_tone_rises_before_a_third_but_not_across_a_pause(text, expected):
    assert said(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("不是", "bu2 shi4"),
        ("不好", "bu4 hao3"),
        ("他不跳", "ta1 bu2 tiao4"),
        ("看不见", "kan4 bu5 jian4"),
        ("跳不跳", "tiao4 bu5 tiao4"),
        ("一天", "yi4 tian1"),
        ("一样", "yi2 yang4"),
        ("一个", "yi2 ge5"),
        ("看一看", "kan4 yi5 kan4"),
        ("第一次", "di4 yi1 ci4"),
        ("统一思想", "tong3 yi1 si1 xiang3"),
        ("系统一直", "xi4 tong3 yi4 zhi2"),
        ("一九一一年", "yi1 jiu3 yi1 yi1 nian2"),
        ("一万一千", "yi2 wan4 yi4 qian1"),
        ("十一个", "shi2 yi1 ge5"),
        ("1月1日", "yi1 yue4 yi1 ri4"),
        ("一八〇一年", "yi1 ba1 ling2 yi1 nian2"),
        ("一减一等于零", "yi1 jian3 yi1 deng3 yu2 ling2"),
        ("二比一获胜", "er4 bi3 yi1 huo4 sheng4"),
        ("1.1米", "yi1 dian3 yi1 mi3"),
    ],
)
def test_yi_and_bu_follow_their_neighbours(text, expected):
    assert said(text) == expected


def test_sandhi_leaves_the_citation_tones():
    assert said("你好，不是一个妈妈", tone="citation") == "ni3 hao3 bu4 shi4 yi1 ge4 ma1 ma5"


def test_neutral_tone_covers_particles_suffixes_and_listed_words():
    assert said("朋友们的衣服和桌子呢") == "peng2 you5 men5 de5 yi1 fu5 he2 zhuo1 zi5 ne5"


def test_erhua_is_one_syllable_of_two_characters():
    (where,) = zh.read("哪儿").words[0].syllables
    assert (where.text, where.base, where.phones) == ("哪儿", "nar", ("n", "a", "-r"))
    assert said("女儿") == "nv3 er2"
    assert said("等会儿吃葡萄") == "deng3 huir4 chi1 pu2 tao5"


@pytest.mark.parametrize(
    ("text", "sound"),
    [
        ("他跑得很快", "de5"),
        ("我还得去", "dei3"),
        ("慢慢地走", "de5"),
        ("这块地很大", "di4"),
        ("他为我们做饭", "wei4"),
        ("首府为南宁", "wei2"),
        ("她长得高", "zhang3"),
        ("桥长三米", "chang2"),
        ("七只猫", "zhi1"),
        ("我只有", "zhi3"),
        ("银行", "hang2"),
        ("行走", "xing2"),
        ("把亮度调暗", "tiao2"),
        ("他被调到北京了", "diao4"),
        ("强调高效", "diao4"),
        ("请看第五行", "hang2"),
        ("快还我钱", "huan2"),
        ("要多长时间", "chang2"),
        ("你睡得着吗", "zhao2"),
        ("他把秘密藏心里", "cang2"),
        ("犯罪率", "lv4"),
    ],
)
def test_polyphones_follow_their_context(text, sound):
    assert sound in said(text, tone="citation").split()


@pytest.mark.parametrize(
    ("text", "sound"),
    [
        ("仇老师请假了", "qiu2"),
        ("我姓朴", "piao2"),
        ("曾晓东是我同学", "zeng1"),
        ("老曾没来", "zeng1"),
        ("他曾任经理", "ceng2"),
        ("他任经理三年", "ren4"),
        ("我曾经理解他", "ceng2"),
        ("把被子盖起来", "gai4"),
    ],
)
def test_a_surname_is_known_by_its_title_or_given_name(text, sound):
    assert sound in said(text, tone="citation").split()


@pytest.mark.parametrize(
    ("text", "sound"),
    [
        ("他坐著看", "zhe5"),
        ("土著文化", "zhu4"),
        ("鲁迅著", "zhu4"),
        ("衣服乾了", "gan1"),
        ("刘乾是我表哥", "qian2"),
        ("乾清宫", "qian2"),
    ],
)
def test_a_character_that_both_scripts_have_is_read_by_its_use(text, sound):
    assert sound in said(text, tone="citation").split()


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("2024年", "二零二四年"),
        ("1990-1995年", "一九九零到一九九五年"),
        ("2024人", "两千零二十四人"),
        ("3.5%", "百分之三点五"),
        ("１２个", "十二个"),
        ("2个", "两个"),
        ("第2个", "第二个"),
        ("1,200元", "一千二百元"),
        ("-5℃", "负五摄氏度"),
        ("1/3", "三分之一"),
        ("8:05", "八点零五分"),
        ("2024-03-09", "二零二四年三月九日"),
        ("007", "零零七"),
        ("13800138000", "一三八零零一三八零零零"),
        ("$5万", "五万美元"),
        ("快打120", "快打一二零"),
        ("打了120个电话", "打了一百二十个电话"),
        ("住305房间", "住三零五房间"),
        ("99年毕业", "九九年毕业"),
        ("活了98年", "活了九十八年"),
        ("85后", "八五后"),
        ("2000年前的古墓", "两千年前的古墓"),
        ("2030年前完成", "二零三零年前完成"),
        ("2024-03", "二零二四年三月"),
        ("以22:18获胜", "以二十二比十八获胜"),
        ("3-0领先", "三比零领先"),
        ("2-3天", "两到三天"),
        ("8:30-12:00", "八点三十分到十二点"),
        ("10-20%", "百分之十到二十"),
        ("气温-10°C", "气温零下十摄氏度"),
        ("120km/h", "一百二十公里每小时"),
        ("5元/斤", "五元每斤"),
        ("10-3=7", "十减三等于七"),
        ("1/2+1/4", "二分之一加四分之一"),
    ],
)
def test_numbers_are_read_out(text, spoken):
    assert "".join(one.text for word in zh.read(text).words for one in word.syllables) == spoken
    assert "".join(zh.tokens(text)) == spoken
    assert "".join(*zh.segment([text])) == spoken


@pytest.mark.parametrize(
    ("written", "plain"),
    [("銀行的音樂", "银行的音乐"), ("他們看著", "他们看着"), ("⻢上⼀起", "马上一起")],
)
def test_look_up_is_folded_and_the_text_is_kept(written, plain):
    assert said(written) == said(plain)
    assert "".join(word.text for word in zh.read(written).words) == written
    assert zh.tokens(written) == list(plain)


def test_text_that_skips_opencc_has_nothing_to_fold():
    every = "".join(
        one for one in map(chr, range(0x4E00, 0xA000)) if one.encode("gb2312", "ignore")
    )
    changed = {one for one, plain in zip(every, fold(every), strict=True) if one != plain}
    assert changed and changed <= TRADITIONAL_IN_GB2312


def test_what_has_no_reading_is_named():
    reading = zh.read("打开Привет，用nii3 ★")
    assert reading.unreadable == ("Привет", "nii3", "★")
    assert [word.text for word in reading.words if not word.syllables] == list(reading.unreadable)


@pytest.mark.parametrize(
    "text", ["ni3 hao3 ma5", "nǐ hǎo ma", "Nǐhǎo ma?", "ni3hao3 ma0", "你 hao3 吗"]
)
def test_pinyin_keeps_its_tones_as_citation_and_gets_sandhi(text):
    assert said(text, tone="citation") == "ni3 hao3 ma5"
    assert said(text) == "ni2 hao3 ma5"


def test_pinyin_with_no_tones_is_not_taken_as_neutral():
    assert zh.read("ni hao").unreadable == ("ni", "hao")


def test_the_users_reading_wins_and_gets_sandhi():
    lexicon = [("单可", "shan4 ke3"), ("银行", "yin2 xing2"), ("WiFi", "wai1 fai1")]
    assert said("單可有银行的wifi", lexicon) == "shan4 ke2 you3 yin2 xing2 de5 wai1 fai1"
    assert said("银行") == "yin2 hang2"


def test_a_users_character_does_not_break_up_words():
    assert said("行走，行", [("行", "hang2")]) == "xing2 zou3 hang2"


def test_clauses_end_at_punctuation_and_words_that_the_vocabulary_lacks():
    clauses = zh.segment(["他们在《北京》學習，用Skype打电话"])
    assert list(clauses) == [["他们", "在", "北京", "学习"], ["用"], ["打电话"]]


PIECES = [
    *"一不个儿兒好很的得地第十万点著⻢〇𠀀",
    *"0129.,:%-/$ \n，'+=<_曾姓乾调",
    "km",
    "App",
    "ma1",
    "lü",
    "r5",
    "İ",
    "\0",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=20).map("".join))
def test_any_text_is_read_with_no_letter_or_character_lost(text):
    words = zh.read(text).words
    kept = "".join(word.text for word in words)
    assert list(filter(str.isalnum, kept)) == list(filter(str.isalnum, text))
    assert all(one.expected in zh.tones for word in words for one in word.syllables)
    assert all(zh.pronounce(word) for clause in zh.segment([text]) for word in clause)
