from types import SimpleNamespace

import numpy as np
import pytest

from lexicons.mandarin import Mandarin
from tone.lone import LoneTones
from tone.pitch import PitchTrack
from tone.shapes import Voice

LONE = LoneTones(Mandarin())
UNSURE = np.array([0.225, 0.225, 0.225, 0.225, 0.1])


def revised(hertz, lone=LONE):
    return lone(UNSURE, UNSURE, PitchTrack.from_measured(hertz), np.zeros(len(hertz), np.float32))


def test_a_short_syllable_may_be_neutral_and_a_long_one_hardly():
    short, long = (revised(np.linspace(200, 300, frames)) for frames in (15, 40))
    assert short[4] == pytest.approx(UNSURE[4]) and long[4] < 0.01
    assert long.argmax() == 1 and long.sum() == pytest.approx(1)


def test_a_whisper_and_a_language_with_no_shapes_change_nothing():
    assert revised(np.zeros(20)) == pytest.approx(UNSURE)
    shapeless = LoneTones(SimpleNamespace(contours=Mandarin.contours))
    assert revised(np.full(40, 200.0), shapeless) == pytest.approx(UNSURE)


def test_creak_at_the_end_is_not_taken_for_a_fall():
    chances = revised(np.r_[np.full(36, 290.0), np.full(4, 145.0)])
    assert chances[0] > 0.4


@pytest.mark.parametrize(("middle", "tone"), [(135, 4), (230, 3)])
def test_the_same_fall_is_a_mans_fourth_tone_and_a_womans_third(middle, tone):
    fall, voice = np.linspace(190, 130, 10).tolist(), Voice(np.log(middle), doubt=0.06)
    chances = LONE.in_voice(revised(np.linspace(190, 130, 40)), fall, voice)
    assert chances.argmax() + 1 == tone
