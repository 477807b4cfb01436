import pytest

from lexicons.errors import ReadingError
from lexicons.files import as_entries


@pytest.fixture
def lexicon(bo, tmp_path):
    def read(text):
        (path := tmp_path / "words.tsv").write_text(text, encoding="utf-8")
        return as_entries(path, bo)

    return read


@pytest.mark.parametrize(
    "line",
    ["ཚོད་ལྟ\tF+H", "ཚོད་ལྟ་\tF H", "ཚོད་ལྟ  fh", "tshod lta\tFH", "ཚོད་ལྟ\tse1+se1", "ཚོད་ལྟ\ttshodF ltaH"],
)
def test_the_users_tones_win_over_ours(units, lexicon, line):
    assert units("ཚོད་ལྟ", lexicon(line)) == "F H"
    assert units("ཚོད་ལྟ") == "HH"


def test_a_word_without_tones_becomes_one_unit_and_takes_endings(units, lexicon):
    words = lexicon("ཉ་རྩི\n")
    assert units("kho nya rtsi red") == "H R H L"
    assert units("kho nya rtsi red", words) == "H LH L"
    assert units("kho nya rtsis red", words) == "H LF L"


def test_a_users_verb_enters_the_constructions(units, lexicon):
    words = lexicon("word\tpronunciation\tpos\nཟུམ\tF\tVERB\n")
    assert units("ma zum", words) == "LR"
    assert units("zum na", words) == "HH"
    assert units("kho zum gyi red", words) == "H HH L"


def test_a_foreign_word_is_read_by_its_respelling_and_stays_as_written(bo, units, lexicon):
    words = lexicon("WiFi\twa'i pha'i HH\n")
    reading = bo.read("ང་ལ་wifi་ཡོད", words)
    assert reading.unreadable == () and reading.words[2].text == "wifi"
    assert words[0].word.text == "WiFi"
    assert units("ང་ལ་WiFi་ཡོད", words) == "R 0 HH L"


def test_a_homograph_listed_without_tones_keeps_its_readings(units, lexicon):
    words = lexicon("དགོས་པ\n")
    assert (units("dgos pa", words), units("dgos pa red", words)) == ("LH", "R 0 L")


@pytest.mark.parametrize(
    ("word", "pronunciation", "cause"),
    [
        ("ཀ་ཁ", "HHH", "2 syllables but .* 3 tones"),
        ("ཀ་ཁ", "se1", "2 syllables but .* has 1"),
        ("ཀ་ཁ", "RR se2", "on an se2, which takes HH, HF, LH, LR, LF"),
        ("ཀ་ཁ", "HX", "not a Tibetan syllable"),
        ("hello", "", "needs a pronunciation"),
        ("།", "", "no syllables"),
        ("ཀ་" * 101, "", "more than 100"),
    ],
)
def test_a_bad_entry_is_refused_with_its_cause(bo, word, pronunciation, cause):
    with pytest.raises(ReadingError, match=cause):
        bo.pronounce(word, pronunciation)
