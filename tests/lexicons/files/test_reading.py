import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicons.errors import ToneasrError
from lexicons.files import FORMATS, LexiconError, as_entries, loading, read_lexicon
from lexicons.language import get_language
from lexicons.mandarin.pinyin import parse

zh = get_language("zh")
CLEAN = "曾轶可\tzeng1 yi4 ke3\n阿司匹林\t\t2.5\nWiFi\twai1 fai1\t3\n南\tnan\n"
ENTRIES = [
    ("曾轶可", "zeng1 yi4 ke3", 1.0),
    ("阿司匹林", "a1 si1 pi3 lin2", 2.5),
    ("WiFi", "wai1 fai1", 3.0),
    ("南", "nan2", 1.0),
]


def summary(entries):
    return [
        (one.word.text, " ".join(s.base + s.citation for s in one.word.syllables), one.weight)
        for one in entries
    ]


@pytest.fixture
def save(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "words.tsv").write_bytes(text.encode(encoding))
        return tmp_path / "words.tsv"

    return write


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n").rstrip(),
        "# names\n\n\t\t\n" + CLEAN.replace("\n", "  # a note\n\n"),
        "My word list\n\n" + CLEAN,
        "我的词表\nWord\tPronunciation\tWeight\n" + CLEAN,
        "词语\t拼音\t权重\n" + CLEAN + "词语\t拼音\t权重\n" + CLEAN,
        CLEAN.replace("\t", " "),
        CLEAN.replace("\t", "\u3000"),
        CLEAN.replace("\t\t", "\t").replace("2.5", "２．５"),
        CLEAN.replace("\t", ","),
        CLEAN.replace("\t", "，"),
        "word;pronunciation;weight\n" + CLEAN.replace("\t", ";"),
        "".join('"' + line.replace("\t", '","') + '"\r\n' for line in CLEAN.splitlines()),
        "weight,word,pinyin\n,曾轶可,zēngyìkě\n2.5,阿司匹林,\n3,WiFi,wai1fai1\n,南,nan\n",
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(save, text):
    assert summary(read_lexicon(save(text), zh)) == ENTRIES


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_another_encoding_must_be_named(save, encoding):
    path = save(CLEAN, encoding)
    assert summary(read_lexicon(path, zh, encoding=encoding)) == ENTRIES
    with pytest.raises(ToneasrError, match="--encoding"):
        read_lexicon(path, zh)


def test_every_bad_line_is_listed_with_its_cause(save):
    lines = {
        "曾轶可\tzeng1 yi4": "has 3 characters",
        "南\tnan2\t0": 'weight "0" must be above 0',
        "南\tnan2\t-1": 'weight "-1" must be above 0',
        "南\tnan2\t1,5": "write decimals with a point",
        "南\t\tnan": 'weight "nan"',
        "南\t\t#DIV/0!": "#div/0!",
        "<eps>\tnan2": "reserved name",
        "Привет": "give one in pinyin",
        "\tnan2\t2": "the word is missing",
        "云计算 5000": "--lexicon-format jieba",
        "云计算 5 nz": "--lexicon-format jieba",
        "锟\ufffd\tkun1": "wrong encoding",
    }
    with pytest.raises(LexiconError) as caught:
        read_lexicon(save("\n".join(["北京", *lines])), zh)
    messages = str(caught.value).splitlines()
    for number, (message, cause) in enumerate(zip(messages, lines.values(), strict=True), 2):
        assert f"words.tsv:{number}: " in message and cause in message


def test_repeats_merge_and_variants_and_homophones_stay(save):
    text = "单\tshan4\n单\tshàn\t2\n单\tdan1\n善\tshan4\n行\n行\thang2\n"
    assert summary(read_lexicon(save(text), zh)) == [
        ("单", "shan4", 2.0),
        ("单", "dan1", 1.0),
        ("善", "shan4", 1.0),
        ("行", "hang2", 1.0),
    ]


def test_a_header_adds_columns_and_unknown_ones_are_named(save, caplog):
    entry, *_ = read_lexicon(save("class\tword\tpos\twieght\nfunction\t咱\tr\t2\n"), zh)
    assert (entry.word.text, entry.word.pos, entry.word.function) == ("咱", "r", True)
    assert "wieght" in caplog.text


def test_tibetan_takes_tones_and_wylie_with_spaces(save):
    entries = read_lexicon(save("tshod lta\nབོད་སྐད  LH\n"), get_language("bo"))
    assert {entry.word.text for entry in entries} == {"ཚོད་ལྟ", "བོད་སྐད"}
    assert [one.expected for one in entries[-1].word.syllables] == ["L", "H"]


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("kaldi", "重庆 chong2 qing4\n"),
        (None, "SIL sil\n<SPOKEN_NOISE> sil\n重庆 ch ong2 q ing4\n"),
        (None, "重庆 0.5 ch ong2 q ing4\n"),
        (None, "<unk>\tspn\n重庆\t0.99\t0.2\t1.0\t1.0\tch o2 ng q i4 ng\n"),
        (None, "# CC-CEDICT\n重慶 重庆 [Chong2 qing4] /a city/\n"),
        ("jieba", "重庆 5 ns\n"),
        ("hotwords", "重 庆 :2.0\n"),
    ],
)
def test_other_tools_formats_load_and_their_numbers_are_not_weights(save, format, text):
    assert summary(read_lexicon(save(text), zh, format=format)) == [("重庆", "chong2 qing4", 1.0)]


def test_a_dictionarys_unreadable_entries_are_left_out_with_a_warning(save, caplog):
    entries = read_lexicon(save("北京 3\n★ 3\n上海\n"), zh, format="jieba")
    assert [entry.word.text for entry in entries] == ["北京", "上海"]
    assert "words.tsv:2" in caplog.text


def test_the_wrong_format_is_an_error(save):
    with pytest.raises(LexiconError):
        read_lexicon(save(CLEAN), zh, format="cedict")
    with pytest.raises(ToneasrError, match="choose from"):
        read_lexicon(save(CLEAN), zh, format="rime")


def test_a_file_past_the_limit_is_refused(save, monkeypatch):
    monkeypatch.setattr(loading, "MOST_LINES", 3)
    with pytest.raises(ToneasrError, match="at most 3 lines"):
        read_lexicon(save(CLEAN), zh)


def test_entries_can_be_given_in_code(save):
    items = [("曾轶可", "zeng1 yi4 ke3"), ("阿司匹林", 2.5), ("WiFi", "wai1 fai1", 3), "南\tnan"]
    entries = as_entries(items, zh)
    assert summary(entries) == ENTRIES
    assert as_entries(entries, zh) == entries
    assert as_entries(str(save(CLEAN)), zh) == as_entries([save(CLEAN)], zh) == entries
    assert summary(as_entries({"曾轶可": "zeng1 yi4 ke3", "阿司匹林": 2.5}, zh)) == ENTRIES[:2]
    assert as_entries(None, zh) == []
    with pytest.raises(LexiconError, match="lexicon:2: 7 is not a word"):
        as_entries(["北京", 7], zh)


def test_the_mfa_sample_reads_as_the_syllables_it_names(shared_data):
    entries = read_lexicon(shared_data / "zh" / "reference" / "mfa-pinyin-sample.dict", zh)
    assert len(entries) > 1900
    respelled = ("r", "weng", "yo")  # the file gives these the phones of er, wen and you
    named = [(text, sounds) for text, sounds, _ in summary(entries) if text[:-1] not in respelled]
    assert [text for text, sounds in named if parse(text) != [sounds]] == []


PIECES = [
    "南",
    "WiFi",
    "word",
    "weight",
    "pos",
    "nan2",
    "sil",
    "1.5",
    "[a1]",
    *'\t\t\n ,;"#/\u3000\x0b',
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14), st.sampled_from([None, None, *FORMATS]))
def test_any_file_gives_sound_entries_or_a_lexicon_error(tmp_path_factory, pieces, format):
    path = tmp_path_factory.getbasetemp() / "fuzzed.tsv"
    path.write_text("".join(pieces), "utf-8")
    try:
        entries = read_lexicon(path, zh, format=format)
    except LexiconError as error:
        assert all(problem.line > 0 and problem.cause for problem in error.problems)
    else:
        assert all(one.word.text and one.word.syllables and one.weight > 0 for one in entries)


@pytest.mark.parametrize(
    "line",
    ["阿里: 20", "阿里:20", "阿里：20", "阿 里 :20", "阿里:\t20", '"阿里": 20,', "阿里 : 20"],
)
def test_a_colon_before_a_weight_is_no_part_of_the_word(save, line):
    assert summary(read_lexicon(save(line), zh)) == [("阿里", "a1 li3", 20.0)]
    assert summary(read_lexicon(save(line), zh, format="hotwords")) == [("阿里", "a1 li3", 1.0)]
    assert summary(as_entries([line], zh)) == [("阿里", "a1 li3", 20.0)]


def test_a_colon_before_a_reading_is_dropped_but_one_inside_a_word_stays(save):
    entries = read_lexicon(save("曾: zeng1\n3:2\tsan1 bi3 er4\n"), zh)
    assert [entry.word.text for entry in entries] == ["曾", "3:2"]


def test_a_tibetan_zero_is_a_tone_unless_it_is_in_the_weights_column(save):
    bo = get_language("bo")
    [entry] = read_lexicon(save("ལགས\t0\n"), bo)
    assert (entry.word.syllables[0].expected, entry.weight) == ("0", 1.0)
    with pytest.raises(LexiconError, match="must be above 0"):
        read_lexicon(save("ལགས\t\t0\n"), bo)
