from dataclasses import replace

import numpy as np
import pytest

from asr.alignment.mismatch import DOUBTFUL_FIT
from asr.result import SpokenSyllable
from asr.spoken import Listener
from asr.tones.reasons import FAULTS, fault_of
from asr.tones.verdicts import Examiner, Found
from lexicons.words import Word
from tests.asr.tones.acted import MANDARIN, SYLLABLES, TONED, analyse, syllables
from tone.shapes import Voice, levels_of

VOICE = Voice(np.log(200))


def verdicts(script, text):
    return [syllable.verdict for syllable in syllables(analyse(script, text))]


def chances(**given):
    return {tone: given.get(f"p{tone}", 0.0) for tone in "12345"}


def marked(probabilities, seconds=0.22, by_pitch=None, sound="ma2"):
    heard = max(probabilities, key=probabilities.get)
    said = SpokenSyllable("ma", "ma", 0, seconds, "2", "2", heard, probabilities)
    examiner = Examiner(Listener(None, MANDARIN, TONED))
    [one] = examiner.mark(
        [Word(sound, (SYLLABLES[sound],))], {0: Found(said, 1, 1, by_pitch)}, None
    )
    return one.verdict


def test_a_wrong_tone_is_explained_and_given_a_target_in_the_speakers_range():
    result = analyse("ta1 xue4 zhong1 wen2", "他学中文")
    he, studies, *_ = syllables(result)
    assert (he.verdict, he.reason, he.fault) == ("right", "", "")
    assert (studies.verdict, studies.fault) == ("wrong", "fell")
    assert studies.reason == "it fell; a second tone rises from the middle of your range"
    voice = result.pitch_range
    assert 0.9 * voice.low < studies.target[0] < studies.target[-1] < 1.1 * voice.high


def test_only_a_sure_error_is_wrong():
    assert marked(chances(p2=0.9, p3=0.1)) == "right"
    assert marked(chances(p2=0.1, p3=0.9)) == "unsure"
    assert marked(chances(p2=0.01, p3=0.99)) == "wrong"


def test_slow_speech_has_no_excuse_of_reduction():
    assert marked(chances(p2=0.1, p3=0.9), seconds=0.4) == "wrong"


def test_a_tone_that_only_the_word_suggests_is_not_passed():
    assert marked(chances(p2=0.99, p4=0.01), by_pitch=chances(p2=0.01, p4=0.99)) == "unsure"


def test_a_neutral_tone_takes_more_evidence_to_condemn():
    assert marked(chances(p5=0.01, p4=0.99), sound="ma5") == "unsure"


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("wo2 ye2 hao3", "我也好"),
        ("wo3 ye2 hao3", "我也好"),
        ("xi3 huan1", "喜欢"),
        ("xi3 huan5", "喜欢"),
        ("xing1 qi2", "星期"),
    ],
)
def test_what_natives_say_is_right(script, text):
    assert set(verdicts(script, text)) == {"right"}


def test_sandhi_is_required_inside_a_word():
    assert verdicts("ni3 hao3", "你好") == ["wrong", "right"]


def test_a_skipped_word_keeps_its_place_with_an_empty_span():
    result = analyse("ta1 qu4 bei3 jing1", "他明天去北京")
    said = syllables(result)
    assert [one.verdict for one in said] == ["right", *["missing"] * 2, *["right"] * 3]
    assert [(one.start, one.end) for one in said[1:3]] == [(said[0].end, said[0].end)] * 2
    assert "".join(word.text for word in result.words) == "他明天去北京"


@pytest.mark.parametrize("text", [None, "……", "བཀྲ་ཤིས་", "ni hao", "hello"])
def test_with_nothing_to_compare_there_is_no_verdict(text):
    assert set(verdicts("ni2 hao3", text)) == {""}


def test_audio_of_another_text_settles_no_tone():
    result = analyse("jin1 tian1 tian1 qi4 hen2 hao3", "我们去吃饭吧")
    assert result.fit < DOUBTFUL_FIT
    assert {one.verdict for one in syllables(result)} <= {"unsure", "missing"}


def test_a_contour_is_measured_over_the_rime():
    (one,) = syllables(analyse("_ zhang1 _", "张"))
    assert (one.onset, one.rime, one.rime_start) == ("zh", "ang", pytest.approx(one.start + 0.06))
    assert one.contour == pytest.approx([250] * 10, rel=0.03)


@pytest.mark.parametrize(
    ("target", "levels", "fault"),
    [
        ("35", (5, 1), "fell"),
        ("35", (3, 3), "level"),
        ("55", (3, 5), "rose"),
        ("55", (2, 2), "low"),
        ("35", (4, 1, 4), "dipped"),
        ("51", (2, 5, 2), "peaked"),
        ("211", (5, 4), "high"),
        ("51", (5, 3.7), "narrow"),
        ("51", (5, 5, 5, 5, 1), "late"),
    ],
)
def test_the_fault_is_measured_from_the_contour(target, levels, fault):
    contour = VOICE.hertz(np.interp(np.linspace(0, 1, 10), np.linspace(0, 1, len(levels)), levels))
    said = SpokenSyllable("ma", "ma", 0, 1, "2", "2", "1", {}, contour=tuple(contour))
    said = replace(said, target=tuple(VOICE.hertz(levels_of(target))))
    assert fault_of(said, VOICE, "5") == fault and fault in FAULTS
