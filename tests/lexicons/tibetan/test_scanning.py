import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicons.errors import ReadingError
from lexicons.tibetan.script import LETTERS

quick = settings(max_examples=200, derandomize=True, deadline=None)


def spoken(bo, text):
    reading = bo.read(text)
    assert reading.unreadable == ()
    return [(s.base, s.phones, s.expected) for word in reading.words for s in word.syllables]


@pytest.mark.parametrize(
    "text",
    [
        "བཀྲ༌ཤིས༌བདེ༌ལེགས",
        "བཀྲ་་ཤིས་་བདེ་ལེགས་",
        "བཀྲཤིསབདེལེགས",
        "བཀྲ ཤིས བདེ ལེགས",
        "༄༅། །བཀྲ་ཤིས་བདེ་ལེགས།།",
        "བཀྲ་ཤིས་བདེ་ལེགས༎",
        "\ufeffབཀྲ་\u200bཤིས་བདེ་ལེགས\r\n",
        "བཀྲ༵་ཤིིས་བདེ་ལེགས",
        "bkra shis bde legs//",
        "Bkra-shis Bde-legs",
        "BKRA SHIS BDE LEGS",
        "bkra*shis  bde legs/_",
        "bkrashis bde legs",
    ],
)
def test_every_way_of_typing_gives_the_same_syllables(bo, text):
    assert spoken(bo, text) == spoken(bo, "བཀྲ་ཤིས་བདེ་ལེགས།")


@pytest.mark.parametrize(
    ("odd", "clean"),
    [
        ("\u0f00", "ཨོཾ"),
        ("ཀ\u0f73", "ཀ\u0f71\u0f72"),
        ("ཀ\u0f72\u0f71", "ཀ\u0f71\u0f72"),
        ("ས\u0f74\u0f92\u0fb2བ", "སྒྲུབ"),
        ("ཧ\u0f83\u0f75", "ཧཱུྃ"),
        ("ག\u0fad\u0fb2", "གྲྭ"),
        ("པདྨ", "པད་མ"),
        ("ཀརྨ", "ཀར་མ"),
        ("pad+ma", "པད་མ"),
        ("mi’i", "མིའི"),
        ("’di", "འདི"),
        ("g.yag", "གཡག"),
    ],
)
def test_composed_and_reordered_marks_are_normalised(bo, odd, clean):
    assert spoken(bo, odd) == spoken(bo, clean)
    assert bo.tokens(odd) == bo.tokens(clean)


@pytest.mark.parametrize(
    ("digits", "words"),
    [
        ("༡༥", "bco lnga"),
        ("21", "nyi shu rtsa gcig"),
        ("༢༠༡༦", "nyis stong bcu drug"),
        ("30,100", "khri gsum brgya"),
        ("3.5%", "brgya cha gsum tsheg lnga"),
        ("༠༧", "klad kor bdun"),
    ],
)
def test_numbers_are_read_out(bo, digits, words):
    assert " ".join(base for base, _, _ in spoken(bo, digits)) == words
    assert bo.read(digits).words[0].text == digits
    assert bo.tokens(digits) == bo.tokens(words)


def test_what_cannot_be_read_is_named_and_kept(bo):
    reading = bo.read("ང་iPhone་དང་中文་ཤེས")
    assert reading.unreadable == ("iPhone", "中文")
    assert [word.text for word in reading.words] == ["ང", "iPhone", "དང", "中文", "ཤེས"]
    assert bo.read("hello world").unreadable == ("hello", "world")


def test_segments_are_clauses_of_normalised_words(bo):
    found = list(bo.segment(["nga bod la 'gro gi yin/", "ཁོ༌ཚོ་x་ལོ་༢༡"]))
    assert found == [["ང", "བོད", "ལ", "འགྲོ་གི", "ཡིན"], ["ཁོ་ཚོ"], ["ལོ", "ཉི་ཤུ", "རྩ་གཅིག"]]
    assert bo.join(found[0]) == "ང་བོད་ལ་འགྲོ་གི་ཡིན"


TIBETAN = st.characters(min_codepoint=0x0F00, max_codepoint=0x0FDA)
ROMAN = st.sampled_from("abdgikmnorstuyAHM'’+.-~`^/ 0129½²%")
ANYTHING = st.text(TIBETAN | st.sampled_from("་། ")) | st.text(ROMAN) | st.text()
PATTERNS = st.lists(st.sampled_from([*"HRLF0+ ", "se1", "se2", "se0", "ka"])).map("".join)
SYLLABLES = "ma mi na gi pa pa'i bzhin yod byed thub dgos tshod lta nas so lags bod skad dang rgyu"


@quick
@given(ANYTHING)
def test_any_text_is_read_in_known_phones_and_no_letter_is_lost(bo, text):
    reading = bo.read(text)
    letters = re.compile(f"[{LETTERS}A-Za-z0-9]")
    assert letters.findall("".join(word.text for word in reading.words)) == letters.findall(text)
    for word in reading.words:
        assert sum(2 if kind == "se2" else 1 for kind in word.se) == len(word.syllables)
        for syllable in word.syllables:
            assert syllable.phones[0] in bo.onsets and syllable.phones[1] in bo.rimes
            assert bo.contours[syllable.contour] == syllable.expected
    assert all(bo.pronounce(word) for clause in bo.segment([text]) for word in clause)


@quick
@given(ANYTHING, PATTERNS | ANYTHING)
def test_any_entry_is_pronounced_or_refused(bo, text, pronunciation):
    try:
        words = bo.pronounce(text, pronunciation)
    except ReadingError:
        return
    assert words and all(word.syllables for word in words)


@quick
@given(st.lists(st.sampled_from(SYLLABLES.split()), min_size=2, max_size=9))
def test_wylie_and_script_agree_and_the_decoder_can_say_what_was_read(bo, syllables):
    wylie = " ".join(syllables)
    assert spoken(bo, wylie) == spoken(bo, bo.join(bo.tokens(wylie)))
    for word in bo.read(wylie).words:
        contours = [[s.contour for s in one.syllables] for one in bo.pronounce(word.text)]
        assert [s.contour for s in word.syllables] in contours


def test_an_enclitic_said_alone_has_its_citation_tone(bo):
    assert [bo.read(text).words[-1].syllables[-1].contour for text in ("gi", "bod skad kyi")] == [
        "R",
        "0",
    ]
