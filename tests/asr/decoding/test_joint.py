"""Joint decoding of a real clip, with a decoder that follows a script."""

import random
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from asr.audio import read_audio
from asr.decoding.joint import Judges
from asr.decoding.joint.drafts import (
    differences,
    in_each_script,
    keys,
    read_draft,
    with_edits,
    writer_like,
)
from asr.decoding.joint.opinion import gains, guess
from asr.decoding.transcriber import DecodeOptions
from asr.frames import Hidden
from asr.lattice.paths import nbest
from asr.pretrained.decoder import Hearing
from asr.recognizer import Recognizer
from lexicons.language import get_language

HELLO = Path(__file__).parents[3] / "egs" / "sample" / "hello.wav"
SAID = "你好欢迎使用语音识别"
END = 0xFFFF


class Scripted:
    """A token is a character. Each is likely after the one before it in the script."""

    end = END

    def __init__(self, script):
        self.script, self.runs = self.tokens(script), 0

    def tokens(self, text):
        return (*map(ord, text), END)

    def text(self, tokens):
        return "".join(chr(token) for token in tokens if token != END)

    def listen(self, hidden):
        return ScriptedHearing(self)


class ScriptedHearing(Hearing):
    def __init__(self, decoder):
        self.decoder, self.prefixes = decoder, set()

    def read(self, prefixes):
        new = {prefix[:end] for prefix in prefixes for end in range(len(prefix) + 1)}
        self.decoder.runs += not new <= self.prefixes
        self.prefixes |= new

    def has_read(self, prefix):
        return prefix in self.prefixes

    def after(self, prefix):
        assert prefix in self.prefixes
        script = self.decoder.script
        place = len(prefix) if script[: len(prefix)] == prefix else None
        if place is None and prefix[-1] in script:
            place = script.index(prefix[-1]) + 1
        log_probs = np.full(END + 1, -9.0, np.float32)
        log_probs[script[min(len(prefix) if place is None else place, len(script) - 1)]] = -0.1
        return log_probs


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load("zh-small")


@pytest.fixture(scope="module")
def hello(recognizer):
    return with_hidden(recognizer.analyse(read_audio(HELLO)))


def asking(transcriber, sure=1.0):
    """It asks the decoder unless the first pass is surer than this."""
    return replace(transcriber, joint=transcriber.joint and replace(transcriber.joint, sure=sure))


def with_hidden(stretch):
    hidden = Hidden(np.zeros((1, 1), np.float32), np.zeros(1, np.float32))
    return replace(stretch, acoustics=replace(stretch.acoustics, hidden=hidden))


@pytest.fixture(scope="module")
def decode(recognizer, hello):
    def run(script, stretch=hello, count=0, proofreader=None, sure=1.0, **lexicon):
        joint = replace(recognizer, _judges=lambda: Judges(Scripted(script), proofreader))
        twin = joint.with_lexicon(lexicon.pop("lexicon", None), **lexicon)
        words, others = asking(twin.transcriber, sure)(stretch, DecodeOptions(count))
        return twin.language.join([word.text for word in words]), words, others

    return run


def test_the_decoder_chooses_between_homophones_and_each_word_keeps_its_sounds(decode):
    text, words, others = decode("你好，欢迎使用雨音识别。", count=3)
    assert text == "你好欢迎使用雨音识别"
    syllables = [syllable for word in words for syllable in word.syllables]
    assert " ".join(one.base for one in syllables) == "ni hao huan ying shi yong yu yin shi bie"
    assert all(a.start < a.end <= b.start for a, b in pairwise(syllables))
    assert (syllables[0].citation, syllables[0].expected, syllables[0].heard) == ("3", "2", "2")
    assert [other.text for other in others[:2]] == [text, SAID]
    assert len(others) == 3
    sure = {word.text: word.confidence for word in words}
    assert 0 < sure["雨"] < sure["欢迎"] <= 1


@pytest.mark.parametrize(
    "script",
    [
        "你好，歡迎使用語音識別。",
        "你好欢迎使用语音识别请不吝点赞订阅转发",
        "你好欢迎" + "使用" * 50,
        "你好语音识别",
        "你好",
        "你好OK",
        "(字幕)",
        "其他人都不想要我了",
        "",
        "♪ありがとう\ufffd",
    ],
)
def test_the_network_vetoes_the_decoders_habits(script, decode):
    assert decode(script)[0] == SAID


def test_every_path_of_the_lattice_runs_forward_in_time(recognizer, hello):
    rng = random.Random(0)
    for _ in range(6):
        script = "".join(rng.choice([one, one, "", one + "的", "啊"]) for one in SAID)
        joint = replace(recognizer, _judges=partial(Judges, Scripted(script)))
        transcriber = asking(joint.transcriber)
        for path in nbest(transcriber.best(hello).lattice, transcriber.ranking, 100):
            assert (path.syllables["last"][:-1] < path.syllables["first"][1:]).all()


def test_the_decoder_is_not_asked_about_a_stretch_with_no_speech(recognizer, decode):
    hiss = np.random.default_rng(0).normal(0, 0.01, 32000).astype(np.float32)
    assert decode("谢谢观看", with_hidden(recognizer.analyse(hiss)))[0] == ""


def test_a_sure_first_pass_stands_with_its_own_confidences(recognizer, hello, decode):
    alone = [word.confidence for word in recognizer.transcriber(hello, DecodeOptions())[0]]
    text, words, _ = decode("你好欢迎使用雨音识别", sure=min(alone) - 0.01)
    assert text == SAID
    assert [word.confidence for word in words] == pytest.approx(alone, abs=0.05)
    assert decode("你好欢迎使用雨音识别", sure=min(alone) + 0.01)[0] != SAID


def test_english_is_written_as_the_decoder_heard_it(decode):
    text, words, _ = decode("你好，欢迎使用Eugene识别")
    assert text == "你好欢迎使用Eugene识别"
    assert words[-3].end <= words[-2].start < words[-2].end <= words[-1].start


def test_a_whole_english_phrase_is_not_written_by_its_sounds(decode):
    assert decode("你好, why is young Eugene 识别")[0] == "你好why is young Eugene识别"


def test_the_decoder_has_no_vote_against_a_users_word(decode):
    assert decode(SAID, lexicon={"禹茵": 20})[0] == "你好欢迎使用禹茵识别"
    assert decode(SAID, lexicon=["曾轶可"])[0] == SAID


def test_a_users_own_spelling_is_kept(decode):
    assert decode(SAID, lexicon=["語音識別"])[0] == "你好欢迎使用語音識別"


def test_a_closed_list_admits_none_of_the_decoders_words(decode):
    listed = ["你好", "欢迎", "使用", "语音", "识别"]
    assert decode("你好欢迎使用雨音识别", lexicon=listed, closed=True)[0] == SAID


class Liking:
    """A proofreader that likes some characters, and notes what it is asked."""

    def __init__(self, liked):
        self.liked, self.asked = liked, []

    def knows(self, token):
        return not token.isascii()

    def log_probs(self, fillings):
        self.asked += fillings
        return [
            -2 * len(one.tokens) + 9 * len(set(one.tokens) & set(self.liked)) for one in fillings
        ]


def test_the_proofreader_settles_a_close_choice_from_both_its_sides(decode):
    proofreader = Liking("语")
    text, _, others = decode("你好，欢迎使用雨音识别。", count=3, proofreader=proofreader)
    assert [other.text for other in others[:2]] == [text, "你好欢迎使用雨音识别"]
    assert text == SAID
    [filling] = {one for one in proofreader.asked if one.tokens == ("语",)}
    assert ("".join(filling.before), "".join(filling.after)) == ("你好欢迎使用", "音识别。")


def test_the_proofreader_cant_bring_in_words_that_were_not_said(decode):
    assert decode("你好欢迎使用语音识别请点赞", proofreader=Liking("请点赞"))[0] == SAID


def test_the_proofreader_has_no_vote_against_a_users_word(decode):
    text = decode(SAID, lexicon={"禹茵": 20}, proofreader=Liking("语音"))[0]
    assert text == "你好欢迎使用禹茵识别"


def test_the_first_pass_alone_never_runs_the_decoder(recognizer, hello):
    decoder = Scripted("你好欢迎使用雨音识别")
    transcriber = replace(recognizer, _judges=lambda: Judges(decoder)).transcriber.first_pass
    assert "".join(word.text for word in transcriber(hello, DecodeOptions())[0]) == SAID
    assert decoder.runs == 0


def test_a_good_hint_saves_runs_and_no_hint_changes_the_guess():
    runs = []
    for hint in SAID, "你好还迎用语音十别", "甲乙丙丁":
        decoder = Scripted(SAID)
        assert decoder.text(guess(decoder, decoder.listen(None), [hint])) == SAID
        runs.append(decoder.runs)
    assert runs[0] == 3 < runs[1] < runs[2] == len(SAID) + 1


def test_the_hint_follows_the_decoder_into_its_script():
    decoder = Scripted(script := "歡迎這個語音識別為開發團隊")
    hints = in_each_script(read_draft(script, mandarin := get_language("zh")), mandarin)
    assert decoder.text(guess(decoder, decoder.listen(None), hints)) == script != hints[0]
    assert decoder.runs == 4


def test_a_loop_is_cut_back_to_its_first_time_round():
    decoder = Scripted("你好" + "欢迎" * 99)
    assert decoder.text(guess(decoder, decoder.listen(None), [SAID])) == "你好欢迎"


def test_a_rival_is_read_only_around_its_change_and_only_while_it_could_win():
    decoder = Scripted(SAID)
    hearing, base = decoder.listen(None), decoder.tokens(SAID)
    hearing.read([base[:-1]])
    close, far = map(decoder.tokens, ["你号欢迎使用语音识别", "甲乙丙丁戊己语音识别"])
    found = gains(hearing, base, [close, far], [-10, -10])
    assert found[1] < -10 < found[0] < -5
    assert hearing.has_read(close[:3]) and not hearing.has_read(close[:4])
    assert hearing.has_read(far[:2]) and not hearing.has_read(far[:3])


def test_drafts_are_in_spoken_form_and_can_be_written_as_the_decoder_writes():
    mandarin = get_language("zh")
    heard = "我們有35個MP3, don't go。"
    draft = read_draft(heard, mandarin)
    assert keys(draft) == (*"我们有三十五个", "mp3", "don't", "go")
    assert writer_like(heard, mandarin)(draft) == heard
    assert writer_like("我们", mandarin)(draft) == "我们有三十五个MP3, don't go。"


def test_the_differences_between_two_drafts_turn_one_into_the_other():
    rng, mandarin = random.Random(0), get_language("zh")
    for _ in range(300):
        texts = ("".join(rng.choices("甲乙丙，", k=rng.randrange(8))) for _ in range(2))
        one, other = (read_draft(text, mandarin) for text in texts)
        assert keys(with_edits(one, differences(one, other))) == keys(other)
