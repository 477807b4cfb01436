import numpy as np
import pytest

from asr.pretrained.layout import lay_out
from asr.pretrained.padding import Padding
from asr.pretrained.rows import input_rows


def rows_of(*parts):
    """A second of noise for each level, in decibels; None is digital silence."""
    rng = np.random.default_rng(0)
    sizes = [0 if level is None else 0.1 * 10 ** (level / 20) for level in parts]
    return input_rows(np.concatenate([size * rng.normal(size=16000) for size in sizes]), 80)


def kept_in_each_second(rows):
    return np.bincount(lay_out(rows, None).picked // 50).tolist()


def test_a_pause_is_thinned_but_not_its_edges():
    loud, pause, again = kept_in_each_second(rows_of(0, -40, 0))
    assert loud == again == 50
    assert 12 < pause < 20


@pytest.mark.parametrize("floor", [-50, -70, None])
def test_a_quiet_talker_is_no_pause(floor):
    loud, pause, quiet = kept_in_each_second(rows_of(0, floor, -35))
    assert loud == quiet == 50 > 2 * pause


def test_a_bang_doesnt_make_a_pause_of_noisy_speech():
    rows = rows_of(0, -8, 0)
    rows[20:35] += 10
    assert kept_in_each_second(rows) == [50] * 3


def test_speech_in_loud_noise_keeps_every_step():
    assert kept_in_each_second(rows_of(0, -20, 0)) == [50] * 3


def test_every_step_is_counted_once_and_has_a_state_at_or_just_before_it():
    rng, padding = (
        np.random.default_rng(0),
        Padding.clustered(np.eye(1500, 16, dtype="f4") + range(16)),
    )
    for _ in range(40):
        rows = rows_of(*rng.choice([0, -30, -60], 3))[rng.integers(100) :][: rng.integers(1, 300)]
        steps, layout = (len(rows) + 1) // 2, lay_out(rows, padding)
        behind = np.arange(steps) - layout.picked[layout.owners]
        assert behind.min() >= 0 and behind.max() < 8
        own = layout.owners[-1] + 1
        assert np.exp(layout.bias[:own]) == pytest.approx(np.bincount(layout.owners))
        assert (layout.positions[own:][layout.bias[own:] >= 0] >= steps).all()
        assert 2 * layout.picked.max() + 1 < layout.rows.shape[1]
