import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicons.errors import ReadingError
from lexicons.language import get_language
from lexicons.mandarin.phonesets import as_pinyin
from lexicons.mandarin.pinyin import CANONICAL, parse

zh = get_language("zh")


def cited(text, pronunciation=""):
    word = zh.pronounce(text, pronunciation)[0]
    return " ".join(one.base + one.citation for one in word.syllables)


@pytest.mark.parametrize(
    "typed", ["lǜ", "lü4", "lv4", "lu:4", "LV4", "LǛ", "ｌｖ４", unicodedata.normalize("NFD", "lǜ")]
)
def test_every_spelling_of_a_syllable_has_one_form(typed):
    assert parse(typed) == ["lv4"]


@pytest.mark.parametrize(
    ("text", "typed", "sounds"),
    [
        ("路", "lù", "lu4"),
        ("略", "lue4", "lve4"),
        ("句", "jv4", "ju4"),
        ("吗", "ma0", "ma5"),
        ("曾轶可", "zēngyìkě", "zeng1 yi4 ke3"),
        ("曾轶可", "Zeng1yi4ke3", "zeng1 yi4 ke3"),
        ("西安", "Xī'ān", "xi1 an1"),
        ("西安", "xīān", "xi1 an1"),
        ("地道", "dìdao", "di4 dao5"),
        ("哪儿", "nar3", "nar3"),
        ("哪儿", "na3 r5", "nar3"),
        ("哪儿", "nǎr", "nar3"),
        ("女儿", "nǚér", "nv3 er2"),
        ("嗯", "n2", "n2"),
        ("欸", "ê4", "ê4"),
        ("单", "shan4", "shan4"),
        ("𰻝", "biang2", "biang2"),
        ("WiFi", "wai1 fai1", "wai1 fai1"),
        ("卡尔·马克思", "ka3 er3 ma3 ke4 si1", "ka3 er3 ma3 ke4 si1"),
        ("一样", "yi2 yang4", "yi1 yang4"),
        ("中国", "zh ong1 g uo2", "zhong1 guo2"),
        ("一日", "ii i1 r iz4", "yi1 ri4"),
        ("我的", "uu uo3 d e0", "wo3 de5"),
        ("你好", "n i6 h ao3", "ni3 hao3"),
        ("东风", "d o1 ng f e1 ng", "dong1 feng1"),
    ],
)
def test_typed_readings_become_citation_syllables(text, typed, sounds):
    assert cited(text, typed) == sounds


@pytest.mark.parametrize(
    ("text", "typed", "sounds"),
    [
        ("南", "nan", "nan2"),
        ("方案", "fangan", "fang1 an4"),
        ("西安", "xian", "xi1 an1"),
        ("仇英", "qiu ying", "qiu2 ying1"),
        ("曾轶可", "zeng1 yi ke", "zeng1 yi4 ke3"),
    ],
)
def test_a_toneless_reading_takes_our_tones(text, typed, sounds):
    assert cited(text, typed) == sounds


def test_an_abbreviation_is_spelled_out():
    assert cited("A股") == "ei1 gu3"


@pytest.mark.parametrize(
    ("text", "typed", "cause"),
    [
        ("曾轶可", "zeng1 yi4", 'has 3 characters but its reading "zeng1 yi4" has 2 syllables'),
        ("妈", "ma7", '"ma7" is not pinyin'),
        ("妈", "mā3", "is not pinyin"),
        ("飞", "fai1", '"fai1" is not pinyin'),
        ("哪里", "nar3", "has no 儿"),
        ("Привет", "", "give one in pinyin"),
        ("妈", "ma" * 300, "at most 400"),
    ],
)
def test_a_bad_reading_is_refused_with_its_cause(text, typed, cause):
    with pytest.raises(ReadingError, match=cause):
        zh.pronounce(text, typed)


def test_every_syllable_comes_back_from_its_phones():
    for one in zh.syllabary():
        onset, rime, *coda = one.phones
        assert as_pinyin(" ".join([onset, rime + one.citation, *coda])) == one.text


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(sorted(CANONICAL)), min_size=1, max_size=6))
def test_numbered_syllables_need_no_spaces(sounds):
    assert parse("".join(sounds)) == sounds


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.text("哪儿一不好A·⻢ 1", max_size=4),
    st.text("anrgeiuüǚāhm:'0135 -A\u0304\u0308", max_size=9) | st.text(max_size=4),
)
def test_any_reading_gives_known_phones_or_a_reading_error(text, typed):
    try:
        words = zh.pronounce(text, typed)
    except ReadingError:
        return
    for word in words:
        assert word.text == text and word.syllables
        assert all(
            one.phones[0] in zh.onsets and one.phones[1] in zh.rimes for one in word.syllables
        )
