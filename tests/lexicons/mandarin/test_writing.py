import re

import cn2an
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicons.mandarin.script import fold
from lexicons.mandarin.writing import WRITING, digits, traditional


@pytest.mark.parametrize(
    ("spoken", "written"),
    [
        ("二零二四 年 五月 三日", "2024年5月3日"),
        ("零八 年", "08年"),
        ("百分之 三点五", "3.5%"),
        ("百分之百", "100%"),
        ("三点 十五 分", "三点15分"),
        ("一点五 亿", "1.5亿"),
        ("二十世纪", "20世纪"),
        ("第 二十三 届", "第23届"),
        ("三十万 人", "30万人"),
        ("一万五", "15000"),
        ("两百五", "250"),
        ("打 幺幺零", "打110"),
        ("月薪 五千 一个 月", "月薪5000一个月"),
        ("十一 点 一起 走", "11点一起走"),
        ("一百万 零 三千", "1003000"),
        ("白银 五千 两", "白银5000两"),
        ("人数 三百", "人数300"),
        ("百分之 二十 到 三十", "20%到30%"),
        ("五 G", "5G"),
        ("三十 萬 人", "30萬人"),
    ],
)
def test_numbers_are_written_in_digits(spoken, written):
    assert "".join(digits(spoken.split())) == written


@pytest.mark.parametrize(
    "spoken",
    ["一个 人", "十分 好", "千万 不要", "万一", "三四 十 个", "二十 几 个", "七八 年", "一点 一滴",
     "十万火急", "一一 对应", "星期三 三十 人", "三分之二十", "九 年", "一月 一次",
     "九点 一起 出发", "十点 一 到", "三三两两", "三十六计", "李四 十分 高兴",
     "两 到 三百", "八月 十五", "光绪 三十二 年", "《 二十二 》", "3 万 五千"],
)  # fmt: skip
def test_small_numbers_estimates_and_idioms_stay_as_spoken(spoken):
    assert digits(spoken.split()) == spoken.split()


@settings(derandomize=True)
@given(st.integers(11, 10**11).filter(lambda number: number % 10_000))
def test_any_spoken_whole_number_is_read_back(number):
    assert digits([cn2an.an2cn(number)]) == [str(number)]


def test_a_number_across_words_goes_to_the_first():
    assert digits(["有", "一百", "零", "一个", "人"]) == ["有", "101个", "", "", "人"]


def test_traditional_forms_are_chosen_across_words():
    assert traditional(["头", "发", "发现", "WiFi"]) == ["頭", "髮", "發現", "WiFi"]


@pytest.mark.parametrize(
    "written",
    ["德國歷來重視教育", "他的眼睛發亮", "這是一個中國故事", "襪子還沒有乾", "你在幹什麼",
     "走了三十里", "余老師和范經理", "這塊錶很貴", "3萬人", "皇后已經是繁體"],
)  # fmt: skip
def test_traditional_forms_follow_words_and_keep_surnames(written):
    assert traditional([fold(written)]) == traditional([written]) == [written]


@settings(derandomize=True, deadline=None)
@given(st.text("一二十百万两点分之起个发干曾姓著2.%A _\0，", max_size=16))
def test_any_text_can_be_restyled(text):
    assert len(traditional([text])[0]) == len(text)
    assert re.sub("[一二十百万两点分之0-9.%]", "", digits([text])[0]) == re.sub(
        "[一二十百万两点分之0-9.%]", "", text
    )


@pytest.mark.parametrize(
    ("base", "tone", "marked"),
    [("lve", "4", "lüè"), ("liu", "2", "liú"), ("gui", "4", "guì"), ("nar", "3", "nǎr"),
     ("ng", "2", "ńg"), ("ma", "5", "ma")],
)  # fmt: skip
def test_a_tone_mark_goes_on_the_main_vowel(base, tone, marked):
    assert WRITING.with_tone(base, tone) == marked
