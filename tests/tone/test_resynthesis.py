import numpy as np
import pytest

from tone.resynthesis import Reach, retune
from tone.trackers import world


@pytest.mark.parametrize("rate", [8_000, 16_000, 44_100])
def test_a_level_voice_takes_a_rising_contour_between_the_given_times_only(rate):
    phase = 2 * np.pi * 150 * np.arange(rate) / rate
    samples = sum(0.2 * np.sin(n * phase) / n for n in range(1, 25)).astype(np.float32)
    changed = samples.copy()
    retune(changed, rate, Reach(0.35, 0.4, 0.9, 0.92, 0.95), np.linspace(155, 245, 10))
    assert world(changed, rate).hertz[[20, 52, 65, 77]] == pytest.approx(
        [150, 175, 200, 225], abs=6
    )
    assert len(changed) == rate and np.array_equal(changed[: rate // 4], samples[: rate // 4])
