import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicons.files import as_entries
from lexicons.language import get_language
from lexicons.mandarin import latin
from lexicons.mandarin.variants import MOST_PATTERNS

zh = get_language("zh")


def bases(word):
    return " ".join(one.base for one in word.syllables)


@pytest.mark.parametrize(
    ("text", "way"),
    [
        ("app", "ei pi pi"),
        ("APP", "ai pu"),
        ("Wi-Fi", "wai fai"),
        ("meeting", "mi ting"),
        ("Tesla", "tai si la"),
        ("Docker", "dao ke"),
        ("IDC", "ai di xi"),
        ("OPPO", "ao pou"),
        ("Xiaomi", "xiao mi"),
        ("TensorFlow", "ten se fu lou"),
        ("Zorblax", "zao bu lai ke si"),
        ("C++", "xi jia jia"),
        ("B2B", "bi tu bi"),
        ("3D打印", "san di da yin"),
        ("Apple Pay®", "ai pou pei"),
        ("A4", "ei si"),
    ],
)
def test_a_word_in_letters_needs_no_pinyin(text, way):
    assert way in map(bases, zh.pronounce(text))


def test_tone_is_free_in_letters_but_not_on_characters():
    letter, character = zh.pronounce("T恤")[0].syllables
    assert (letter.also, character.also) == (zh.tones, ())
    assert {one.contours for one in zh.variants(zh.pronounce("T恤")[0])} == {
        (tone, "4") for tone in zh.tones
    }
    assert len({one.contours for one in zh.variants(zh.pronounce("PPT")[0])}) == 5**3
    assert len(zh.variants(zh.pronounce("Kubernetes")[0])) == MOST_PATTERNS


def test_a_given_reading_keeps_its_tones_and_a_toneless_one_is_free():
    assert [one.also for one in zh.pronounce("WiFi", "wai1 fai1")[0].syllables] == [(), ()]
    assert [one.also for one in zh.pronounce("WiFi", "wai fai")[0].syllables] == [zh.tones] * 2


def test_a_prompt_keeps_its_letters_and_reads_them():
    reading = zh.read("打开Ｗｉ-Ｆｉ，用C++写Node.js", as_entries(["node.js"], zh))
    assert reading.unreadable == ()
    assert [word.text for word in reading.words] == [
        "打开",
        "Ｗｉ-Ｆｉ",
        "用",
        "C++",
        "写",
        "Node.js",
    ]
    assert all(one.also == zh.tones for one in reading.words[-1].syllables)


def test_among_pinyin_a_known_word_is_read_and_a_slip_is_named():
    assert zh.read("wo3 yong4 iPhone da3 diann hua4").unreadable == ("diann",)


def test_the_commonest_words_are_segmented_in_the_vocabularys_spelling():
    assert list(zh.segment(["用iphone15连wifi看IDC"])) == [
        ["用", "iPhone", "十五", "连", "WiFi", "看", "I", "D", "C"]
    ]
    assert all(latin.ways_to_say(text) for text, _ in latin.common().values())


def test_words_in_letters_are_spaced_and_lone_capitals_are_not():
    assert zh.join(["打开", "WiFi", "App", "看", "I", "D", "C", "App"]) == "打开WiFi App看IDC App"


@pytest.mark.parametrize(("one", "other"), [("G P S", "gps"), ("Wi-Fi", "WiFi"), ("MP3", "M P三")])
def test_spacing_and_case_are_not_errors(one, other):
    assert zh.tokens(one) == zh.tokens(other)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.from_regex(r"[A-Za-zéß][A-Za-z0-9 .+&'ñ-]{0,14}", fullmatch=True))
def test_no_word_in_letters_is_refused(text):
    assert all(word.syllables and zh.variants(word) for word in zh.pronounce(text))
