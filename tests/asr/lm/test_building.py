import gzip
from dataclasses import replace

import pytest

from asr.lm import RESERVED, NgramModel
from asr.lm.building import adapt_model, build_language
from asr.lm.config import LmConfig
from asr.lm.lexicon import Lexicon
from asr.lm.texts import Source, read_texts
from asr.lm.vocabulary import choose_vocabulary
from lexicons.errors import ToneasrError
from lexicons.language import get_language
from lexicons.mandarin import Mandarin
from lexicons.words import Entry

GENERAL = (
    "我们去北京。我们去上海，他们去北京！\n北京大学在北京。我们有2个孩子\n大学很大。大学很远\n"
)


class SmallMandarin(Mandarin):
    """A dictionary of a few words, which is quick to list."""

    def vocabulary(self):
        for text in ["银行", "我们", "北京", "天安门", *"京大学在行猫经"]:
            yield from map(Entry, self.pronounce(text))


ZH = SmallMandarin()


@pytest.fixture
def write(tmp_path):
    def write(text, name="text.txt"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return write


def spelled(texts):
    return " ".join(texts.words[word] for word in texts.general[0])


def test_sentences_end_at_full_stops_and_run_on_over_commas(write):
    texts = read_texts([Source([write("我們去上海，他们去北京！有2年\n\n")])], [], ZH)
    assert spelled(texts) == "<s> 我们 去 上海 他们 去 北京 </s> <s> 有 两年 </s>"


def test_compressed_and_gbk_text_read_the_same(write):
    plain = spelled(read_texts([Source([write(GENERAL)])], [], ZH))
    packed = write(gzip.compress(GENERAL.encode("gbk")), "text.txt.gz")
    assert spelled(read_texts([Source([packed])], [], ZH, "gbk")) == plain


def test_text_in_another_language_is_refused_by_name(write):
    with pytest.raises(ToneasrError, match='text.txt: no text that can be read as "zh"'):
        read_texts([Source([write("Nothing but English.\n")])], [], ZH)


def test_a_rare_word_is_split_in_the_text_and_kept_as_a_word(write):
    config = LmConfig(words=3, rare_words=100)
    vocabulary = choose_vocabulary(read_texts([Source([write(GENERAL)])], [], ZH), ZH, config)
    words = list(vocabulary.texts.words)
    assert "<s> 北京 大学 在 北京 </s>" in spelled(vocabulary.texts)
    assert vocabulary.split_counts[0, words.index("北京大学")] == 1
    assert {"银行", "天安门"} <= set(words)
    assert {entry.word.text for entry in vocabulary.entries} == set(words) - set(RESERVED)


@pytest.mark.parametrize(("rare_words", "added"), [(0, set()), (1, {"银行", "猫", "行"})])
def test_the_dictionary_adds_its_first_words_and_a_word_for_each_syllable(write, rare_words, added):
    texts = read_texts([Source([write(GENERAL)])], [], ZH)
    words = choose_vocabulary(texts, ZH, LmConfig(rare_words=rare_words)).texts.words
    assert set(words) & {"银行", "天安门", "猫", "行"} == added


@pytest.mark.parametrize("code", ["zh", "bo"])
def test_a_model_folder_gets_a_lexicon_for_its_language_model(tmp_path, write, code):
    language = ZH if code == "zh" else get_language(code)
    text = write(GENERAL if code == "zh" else "ང་བོད་པ་ཡིན། ཁྱེད་རང་ག་པར་ཕེབས་ག།\n")
    build_language([], language, tmp_path, LmConfig(rare_words=0), [text])
    lm, lexicon = NgramModel.load(tmp_path / "lm"), Lexicon.load(tmp_path / "lexicon", language)
    assert set(lexicon.texts) == set(lm.words) - set(RESERVED)
    sentence = next(iter(language.segment(text.read_text().splitlines())))
    assert lm.score(sentence) > lm.score(sentence[::-1]) + 3


def test_transcripts_outweigh_general_text_within_the_size_limit(tmp_path, write):
    numbers = "".join(f"我们去北京{n * 7919 % 10**6}年\n" for n in range(3000))
    config = LmConfig(megabytes=0.012)
    build_language(
        [Source([write(numbers)])], ZH, tmp_path, config, [write("我们去上海\n" * 3, "own.txt")]
    )
    lm = NgramModel.load(tmp_path / "lm")
    assert lm.score(["我们", "去", "上海"]) > lm.score(["我们", "去", "北京"])
    assert 8_000 < sum(path.stat().st_size for path in (tmp_path / "lm").iterdir()) <= 12_000


def test_adapting_uses_the_models_words_and_adds_those_it_cannot_spell(write):
    base = NgramModel.build([["北京", "很", "大"], ["大学", "在", "上海"]] * 3)
    adapted = adapt_model(base, [write("北京大学在银行\n")], ZH, LmConfig())
    assert list(adapted.words) == [*base.words, "银行"]
    assert adapted.score(["北京", "大学", "在"]) > base.score(["北京", "大学", "在"])


@pytest.mark.parametrize("setting", [{"order": 0}, {"megabytes": float("nan")}, {"bits": 40}])
def test_a_setting_out_of_range_is_named(setting):
    with pytest.raises(ToneasrError, match=f"{next(iter(setting))} must be from"):
        LmConfig(**setting)


def test_short_words_and_the_rarer_of_two_homophones_are_the_doubtful_ones(write):
    vocabulary = choose_vocabulary(
        read_texts([Source([write("他，他，他，她，我们")])], [], ZH), ZH, LmConfig()
    )
    doubt = dict(zip(vocabulary.texts.words, vocabulary.doubt, strict=True))
    assert doubt["她"] > doubt["他"] > doubt["猫"] > doubt["我们"] > doubt["天安门"] > 0


@pytest.mark.parametrize(
    ("weights", "dev", "favoured"),
    [
        ((1, 9), ["我们去北京"], "上海"),
        ((None, 9), ["我们去北京"], "北京"),
        ((None, None), ["他们去上海"], "上海"),
        ((None, None), [], "北京"),
    ],
    ids=["given", "tuned", "tuned to the small text", "by size"],
)
def test_sources_are_mixed_by_their_weights(tmp_path, write, weights, dev, favoured):
    large, small = (
        write("我们去北京\n他们去北京\n" * 40),
        write("我们去上海\n他们去上海\n" * 4, "b.txt"),
    )
    sources = [Source([large], weights[0]), Source([small], weights[1])]
    build_language(sources, ZH, tmp_path, LmConfig(rare_words=0), dev=dev)
    lm = NgramModel.load(tmp_path / "lm")
    assert max("北京", "上海", key=lambda city: lm.score(["我们", "去", city])) == favoured


def test_the_dictionarys_foreign_words_are_kept_though_no_text_has_them(write):
    class Borrowing(SmallMandarin):
        def vocabulary(self):
            yield from super().vocabulary()
            yield Entry(replace(self.pronounce("WiFi", "wai1 fai1")[0], pos="eng"))

    texts = read_texts([Source([write(GENERAL)])], [], ZH)
    vocabulary = choose_vocabulary(texts, Borrowing(), LmConfig(words=1, rare_words=1))
    assert [vocabulary.texts.words[number] for number in vocabulary.foreign] == ["WiFi"]
