"""The bundled model on the sample recording."""

import re
from pathlib import Path

import numpy as np
import pytest

from asr import Recognizer
from asr.audio import read_audio
from asr.tones.correction import corrected, reach_of
from lexicons.errors import ToneasrError
from tone.resynthesis import retune

HELLO = Path(__file__).parents[3] / "egs" / "sample" / "hello.wav"
PINYIN = "ni2 hao3 huan1 ying2 shi3 yong4 yu3 yin1 shi2 bie2"
RATE = 16_000


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load("zh-small", threads=1)


@pytest.fixture(scope="module")
def samples():
    return read_audio(HELLO)


def said(result):
    return [syllable for word in result.words for syllable in word.syllables]


def test_no_tone_of_the_prompt_changes_what_is_heard(recognizer, samples):
    results = [
        recognizer.tones(samples, RATE, text=text)
        for text in (PINYIN, re.sub("[1-5]", "4", PINYIN))
    ]
    one, other = ([(s.start, s.end, s.probabilities, s.contour) for s in said(r)] for r in results)
    assert one == other and results[0].pitch_range == results[1].pitch_range


def test_a_resynthesised_error_is_heard_whatever_the_word_and_can_be_put_right(recognizer, samples):
    before, spoiled = said(recognizer.tones(samples, RATE, text=PINYIN)), samples.copy()
    retune(spoiled, RATE, reach_of(before[2], before[3]), np.geomspace(200, 380, 10))
    result = recognizer.tones(spoiled, RATE, text=PINYIN)
    huan = said(result)[2]
    assert before[2].verdict == "right"
    assert (huan.verdict, huan.heard, huan.fault) == ("wrong", "2", "rose")

    mended = corrected(spoiled, RATE, result)
    assert said(recognizer.tones(mended, RATE, text=PINYIN))[2].verdict == "right"
    assert len(mended) == len(spoiled) and np.array_equal(
        mended[-RATE // 2 :], spoiled[-RATE // 2 :]
    )


def test_another_onset_is_named_apart_from_the_tone(recognizer, samples):
    shi = said(recognizer.tones(samples, RATE, text=PINYIN.replace("shi3", "chi3")))[4]
    assert (shi.verdict, shi.heard_onset, shi.reason) == ("right", "sh", "the onset was sh, not ch")


def test_a_speakers_clips_share_one_range_and_stay_in_order(recognizer, samples):
    first, second = (samples[: int(1.37 * RATE)], RATE), (samples[int(1.37 * RATE) :], RATE)
    jobs = [
        (first, None, "mei"),
        (second, None),
        ("absent.wav", None, "mei"),
        (second, None, "mei"),
    ]
    one, alone, error, two = recognizer.tones_many(jobs)
    assert isinstance(error, ToneasrError)
    assert (one.speaker, alone.speaker, two.speaker) == ("mei", "", "mei")
    assert one.pitch_range == two.pitch_range != alone.pitch_range

    session = recognizer.tone_session("mei")
    session.tones(first)
    assert session.tones(second).pitch_range == session.pitch_range == two.pitch_range


def test_silence_has_no_range_and_nothing_to_correct(recognizer):
    silence = np.zeros(RATE, np.float32)
    result = recognizer.tone_session().tones(silence, RATE, text="你好")
    assert result.pitch_range is None and {one.verdict for one in said(result)} == {"missing"}
    assert not corrected(silence, RATE, result).any()


@pytest.mark.parametrize(("seconds", "tone"), [(0.0, "2"), (0.35, "3")])
def test_decode_and_tones_agree_on_whether_a_pause_blocks_sandhi(
    recognizer, samples, seconds, tone
):
    spoken = said(recognizer.tones(samples, RATE, text=PINYIN))
    ni = samples[: round(spoken[0].end * RATE)]
    rest = samples[round(spoken[4].start * RATE) : round(spoken[5].end * RATE)]
    audio = np.concatenate([ni, np.zeros(round(seconds * RATE), np.float32), rest])
    decoded = recognizer.decode(audio, RATE, lexicon=["你", "使用"], closed=True)
    aligned = recognizer.tones(audio, RATE, text="你使用")
    assert (
        decoded.text == "你使用" and said(decoded)[0].expected == said(aligned)[0].expected == tone
    )
