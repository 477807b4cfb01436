import numpy as np
import pytest

from tone.contours import contour
from tone.pitch import PitchTrack
from tone.rimes import onset_and_rime, rime_start


@pytest.mark.parametrize("parts", [("zh", "ang"), ("", "er"), ("l", "v"), ("", "ng"), ("bkr", "a")])
def test_a_spelling_splits_at_its_first_vowel(parts):
    assert onset_and_rime("".join(parts)) == parts


def test_voicing_left_over_from_the_syllable_before_is_not_in_the_contour():
    track = PitchTrack.from_measured(np.r_[np.full(4, 180.0), np.zeros(8), np.full(18, 300.0)])
    energy = np.r_[np.full(4, -2), np.full(8, -5), np.zeros(18)].astype(np.float32)
    start = rime_start(track, energy, "sh", near=15)
    assert start == 12
    assert contour(track[start:], energy[start:]) == pytest.approx([300] * 10, rel=0.02)


@pytest.mark.parametrize("frames", [1, 2, 3, 30])
@pytest.mark.parametrize(("onset", "near"), [("", 0), ("y", 9), ("m", -50), ("sh", 50)])
def test_a_rime_is_never_empty(frames, onset, near):
    track, energy = PitchTrack.from_measured(np.zeros(frames)), np.zeros(frames, np.float32)
    assert 0 <= rime_start(track, energy, onset, near) < frames
    assert contour(track, energy) == (None,) * 10
