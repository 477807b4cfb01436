"""Which 20 ms steps Whisper's encoder works on, and how many steps each of them stands for.

Silence costs as much to encode as speech. So in a pause only every eighth step is encoded, and
attention counts it eight times. The padding after a clip is treated in the same way.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from asr.pretrained.padding import Padding

_STRIDE = 8  # steps of a pause that share one state
_MARGIN = 4  # steps on each side of any sound that are kept whole
_HUM_BANDS = 4  # the lowest mel bands, which say nothing of whether someone speaks
# A pause is far below the clip's speech and near its noise floor, so a quiet talker is no pause.
_BELOW_SPEECH, _ABOVE_FLOOR = 20.0, 12.0  # decibels
_LOWEST_FLOOR = 52.0  # below the speech; digital silence would hide the real floor
_AFTER = 8  # frames of silence that follow a padded clip
_SILENCE = -100.0  # natural log of mel power


@dataclass(frozen=True, slots=True)
class Layout:
    rows: NDArray[np.float32]  # (1, frames, bins), with some silence after a padded clip
    picked: NDArray[np.int64]  # (states,), the step of `rows` that each state starts from
    positions: NDArray[np.int64]  # (states,), its place in the window
    bias: NDArray[np.float32]  # (states,), the log of how many steps it stands for
    owners: NDArray[np.intp]  # (steps,), the state that stands for each step of the clip

    @property
    def inputs(self) -> dict[str, NDArray[np.generic]]:
        return {name: getattr(self, name) for name in ("rows", "picked", "positions", "bias")}


def lay_out(rows: NDArray[np.float32], padding: Padding | None) -> Layout:
    """`rows` is at most one window of log mel power."""
    quiet = _quiet_steps(rows)
    steps = np.arange(len(quiet))
    kept = ~(quiet & np.roll(quiet, 1)) | (steps % _STRIDE == 0)
    picked = positions = steps[kept]
    log_counts = np.log(np.diff(picked, append=len(steps)), dtype=np.float32)
    if padding is not None:
        places, weights = padding.after(len(steps))
        rows = np.pad(rows, ((0, _AFTER), (0, 0)), constant_values=_SILENCE)
        picked = np.append(picked, np.full(len(places), len(steps) + 2))  # it hears only silence
        positions, log_counts = np.append(positions, places), np.append(log_counts, weights)
    return Layout(rows[None], picked, positions, log_counts, kept.cumsum() - 1)


def _quiet_steps(rows: NDArray[np.float32]) -> NDArray[np.bool_]:
    levels = 10 * np.log10(np.exp(rows[:, _HUM_BANDS:], dtype=np.float64).sum(axis=1))
    padded = np.pad(levels, (2 * _MARGIN, 2 * _MARGIN + 1), "edge")
    nearby = sliding_window_view(padded, 4 * _MARGIN + 2)[::2].max(axis=1)
    floor, speech = np.quantile(levels, [0.05, 0.9])  # not the peak, which may be a slammed door
    floor = max(floor, speech - _LOWEST_FLOOR)
    return np.asarray(nearby < min(speech - _BELOW_SPEECH, floor + _ABOVE_FLOOR))
