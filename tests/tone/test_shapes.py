import numpy as np
import pytest

from lexicons.mandarin import Mandarin
from tone.contours import POINTS
from tone.shapes import Shapes, Voice

LONE = Shapes([Mandarin.lone_shapes.get(tone, ()) for tone in "12345"])


def through(points):
    return np.interp(np.linspace(0, 1, POINTS), np.linspace(0, 1, len(points)), points).tolist()


@pytest.mark.parametrize("middle", [115, 140, 230, 290])
@pytest.mark.parametrize(
    ("tone", "ratios"),
    [(1, [1.27, 1.25]), (2, [1.0, 1.02, 1.4]), (3, [0.9, 0.8, 0.72]), (4, [1.4, 1.15, 0.8])],
)
def test_a_tone_is_told_from_its_shape_in_any_voice(middle, tone, ratios):
    assert LONE.log_likelihoods(through(middle * np.array(ratios))).argmax() + 1 == tone


def test_a_whisper_and_a_language_with_no_shapes_favour_no_tone():
    assert not LONE.log_likelihoods([None] * POINTS).any()
    assert not Shapes([()] * 5).log_likelihoods(through([200, 300])).any()


def test_a_run_of_high_tones_is_not_taken_for_a_high_voice():
    voice = LONE.voice([through([260, 260])] * 6, np.eye(5)[[0] * 6])
    low, high = voice.hertz(np.array([1, 5]))
    assert low < 200 and high == pytest.approx(260, rel=0.08)


def test_a_voice_is_found_again_from_its_own_targets():
    voice = Voice(np.log(120), 0.18)
    tones = [0, 1, 2, 3] * 20
    shapes = Shapes.of(Mandarin())
    found = shapes.voice([voice.hertz(shapes.target(tone)) for tone in tones], np.eye(5)[tones])
    assert (found.middle, found.step) == pytest.approx((voice.middle, voice.step), abs=0.01)
