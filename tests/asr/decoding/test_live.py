import itertools

import numpy as np
import pytest
import soxr

from asr import Recognizer
from asr.audio import read_audio
from asr.decoding import live
from egs.benchmarks.harness import HELLO
from lexicons.errors import ToneasrError

TEXT = "你好欢迎使用语音识别"
SPEECH = read_audio(HELLO)
TWICE = np.tile(np.pad(SPEECH, (0, 16000)), 2)


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load("zh-small", threads=1)


@pytest.fixture(autouse=True)
def fast_machine(monkeypatch):
    monkeypatch.setattr(live, "perf_counter", lambda: 0.0)


def heard(session, audio, size):
    chunks = (audio[first : first + size] for first in range(0, len(audio), size))
    return [result for chunk in chunks for result in session.feed(chunk)] + session.finish()


def finals(results):
    return [result for result in results if result.final]


def text(results):
    return "".join(result.text for result in finals(results))


def test_partials_grow_and_each_pause_brings_a_final(recognizer):
    session = recognizer.live()
    results = [one for chunk in np.array_split(TWICE, 100) for one in session.feed(chunk)]
    assert session.finish() == []
    assert text(results) == TEXT * 2
    assert not results[0].final
    assert len({len(result.text) for result in results}) > 5
    whole = recognizer.decode(TWICE, 16000)
    ours, theirs = (
        [s for r in rs for w in r.words for s in w.syllables] for rs in (finals(results), [whole])
    )
    assert [s.start for s in ours] == pytest.approx([s.start for s in theirs], abs=0.06)
    assert [s.expected for s in ours] == [s.expected for s in theirs]


def test_finals_depend_on_neither_chunks_nor_the_machines_speed(recognizer, monkeypatch):
    pcm = (SPEECH * 32767).astype("<i2")
    expected = finals(heard(recognizer.live(), pcm, len(pcm)))
    assert finals(heard(recognizer.live(), pcm.tobytes(), 333)) == expected
    monkeypatch.setattr(live, "perf_counter", itertools.count().__next__)  # a second for each feed
    assert heard(recognizer.live(), pcm, 1600) == expected  # and being behind, it has no partials


def test_any_rate_and_channels_and_the_users_words(recognizer):
    stereo = np.repeat(soxr.resample(SPEECH, 16000, 44100)[:, None], 2, axis=1)
    session = recognizer.live(44100, lexicon={"语音石别": 10}, punctuate=True)
    assert text(heard(session, stereo, 30_000)).endswith("语音石别。")


def test_speech_with_no_pause_is_cut_between_syllables(recognizer):
    spoken = recognizer.decode(SPEECH, 16000).words[-3:]
    phrase = SPEECH[round(spoken[0].start * 16000) : round(spoken[-1].end * 16000)]
    results = finals(heard(recognizer.live(), np.tile(phrase, 12), 10**6))
    assert len(results) > 1
    assert len(text(results)) == 12 * sum(len(word.text) for word in spoken)


def test_silence_and_hiss_give_nothing_and_are_not_kept(recognizer):
    session, hiss = recognizer.live(), np.random.default_rng(0).normal(0, 0.01, 16000 * 20)
    for chunk in np.zeros(0), np.zeros(16000 * 20), hiss:
        assert session.feed(chunk) == []
    assert len(session._samples) < 2 * 16000
    results = heard(session, SPEECH + hiss[: len(SPEECH)] / 10, 10**6)
    assert text(results) == TEXT
    assert finals(results)[0].words[0].start > 40


def test_misuse_is_named(recognizer):
    with pytest.raises(ToneasrError, match="sample rate"):
        recognizer.live(0)
    session = recognizer.live()
    with pytest.raises(ToneasrError, match="samples must be numbers"):
        session.feed("hello")
    assert session.finish() == session.finish() == []
    with pytest.raises(ToneasrError, match="finished"):
        session.feed(SPEECH)
