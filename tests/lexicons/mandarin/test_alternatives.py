import pytest

from lexicons.language import get_language

zh = get_language("zh")


def accepted(text):
    """Each syllable's expected tone, followed by its alternatives."""
    words = zh.read(text).words
    return " ".join(one.expected + "".join(one.also) for word in words for one in word.syllables)


@pytest.mark.parametrize(
    ("text", "tones"),
    [
        ("你好", "2 3"),
        ("很好", "2 3"),
        ("妈妈的桌子", "1 5 5 1 5"),
        ("不看一天", "2 4 4 1"),
    ],
)
def test_a_tone_that_all_natives_share_has_no_alternative(text, tones):
    assert accepted(text) == tones


@pytest.mark.parametrize(
    ("text", "tones"),
    [
        ("回来", "2 25"),  # an optional neutral
        ("喜歡", "3 51"),  # the full tone of a neutral
        ("我也很好", "23 23 23 3"),  # a run of thirds
        ("好，我说", "32 3 1"),  # a comma that may be no pause
        ("星期", "1 12"),  # Taiwan
        ("法国", "34 2"),
        ("一层", "41 2"),  # the first floor, or one layer
    ],
)
def test_what_natives_also_say_is_accepted(text, tones):
    assert accepted(text) == tones


@pytest.mark.parametrize(
    ("text", "tones"),
    [
        ("bu4 shi4", "2 4"),
        ("wǒ bù yào", "3 2 4"),
        ("yi1 yang4", "2 4"),
        ("yi1 ge5", "2 5"),
        ("yi1 tian1", "4 1"),
        ("yi1 yuan4", "1 4"),
        ("yi1 fu5", "1 5"),
        ("di4 yi1 ci4", "4 1 4"),
        ("hao3 bu4 hao3", "3 54 3"),
    ],
)
def test_pinyin_gets_the_sandhi_of_yi_and_bu_only_where_it_means_them(text, tones):
    assert accepted(text) == tones


@pytest.mark.parametrize(("text", "tones"), [("bu4 dui4", {"2", "4"}), ("yi1 sheng1", {"1", "4"})])
def test_either_tone_is_accepted_where_pinyin_is_unclear(text, tones):
    assert set(accepted(text).split()[0]) == tones
