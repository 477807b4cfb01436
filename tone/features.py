"""The 35 features of Ni, Liu and Xu: 32 measures of a syllable and its neighbours, 3 of context."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tone.kernels import kernel
from tone.pitch import DELTA, DELTA_DELTA, LOG_F0, VOICING
from tone.spans import ABSENT

_PLACES = ("previous", "current", "next")
_STATISTICS = ("max", "min", "mean", "deviation")
MEASURES = (
    *(f"{place} log duration" for place in _PLACES),
    "pause before",
    *(
        f"{curve} {part}"
        for curve in ("F0", "delta F0", "delta-delta F0")
        for part in ("slope", "intercept")
    ),
    *(f"F0 {statistic}" for statistic in _STATISTICS),
    "time of F0 min",
    *(f"energy {statistic}" for statistic in _STATISTICS),
    "time of energy max",
    *(
        f"{place} relative {curve} {statistic}"
        for place in _PLACES
        for curve in ("F0", "energy")
        for statistic in ("max", "mean")
    ),
)
POSITIONS = ("whole word", "first in word", "inside word", "last in word")
PAUSE_FRAMES = 10  # a neighbour further off than this doesn't colour a syllable's tone

_COUNT = len(MEASURES)
_DURATIONS, _PAUSE, _LINES, _PITCH, _ENERGY, _RELATIVE = 0, 3, 4, 10, 15, 20
_USUAL_FRAMES = 22  # log durations are relative to this
_QUIETEST = -10.0  # log energy; digital silence is no more telling than a quiet room


@dataclass(frozen=True, slots=True)
class Context:
    """What a hypothesis says about each syllable's surroundings. `ABSENT` marks none."""

    previous: NDArray[np.integer]  # the neighbour's contour number
    following: NDArray[np.integer]
    position: NDArray[np.integer]  # in its word, from 0
    length: NDArray[np.integer]  # of its word
    role: NDArray[np.integer]


def context_names(contours: Sequence[str], roles: Sequence[str]) -> list[str]:
    sides = [f"{side} tone {c}" for side in ("previous", "next") for c in ("none", *contours)]
    return [*POSITIONS, *sides, *(f"role {role}" for role in ("none", *roles))]


def context_columns(context: Context, spans: NDArray[np.int64], contours: int) -> NDArray[np.intp]:
    """(syllables, 4): which of `context_names` hold for each. A pause hides the tone beyond it."""
    starts, ends = context.position == 0, context.position == context.length - 1
    position = np.where(starts, np.where(ends, 0, 1), np.where(ends, 3, 2))
    joined = spans[:, 1:, 0] - spans[:, :-1, 1] <= PAUSE_FRAMES
    previous = np.where(joined[:, 0] & (spans[:, 0, 0] != ABSENT), context.previous, ABSENT)
    following = np.where(joined[:, 1] & (spans[:, 2, 0] != ABSENT), context.following, ABSENT)
    offsets = len(POSITIONS) + 1 + (contours + 1) * np.arange(3)
    return np.column_stack(
        [position, np.column_stack([previous, following, context.role]) + offsets]
    ).astype(np.intp)


def measure(
    spans: NDArray[np.int64], pitch: NDArray[np.float32], energy: NDArray[np.float32]
) -> NDArray[np.float32]:
    """(syllables, MEASURES) from `find_spans`, the pitch stream and log energy a frame.

    F0 is read between a syllable's first and last voiced frame, and time runs from 0 to 1 there.
    "Relative" values have the three syllables' mean taken off, and are 0 for a missing neighbour.
    """
    curves = np.empty((len(energy), 5), np.float32)
    curves[:, :4] = pitch[:, [LOG_F0, DELTA, DELTA_DELTA, VOICING]]
    curves[:, 4] = np.maximum(energy, _QUIETEST)
    return _measure(spans, curves)


_F0, _VOICED, _LOUDNESS = 0, 3, 4  # columns of `curves`


@kernel
def _measure(spans: NDArray[np.int64], curves: NDArray[np.float32]) -> NDArray[np.float32]:
    values = np.zeros((len(spans), _COUNT), np.float32)
    for row in range(len(spans)):
        out = values[row]
        level = loudness = present = 0.0
        for place in range(3):
            start, end = spans[row, place, 0], spans[row, place, 1]
            if start == ABSENT:
                continue
            out[_DURATIONS + place] = np.log((end - start) / _USUAL_FRAMES)
            low, high = _voiced_part(curves, start, end)
            f0 = _statistics(curves, _F0, low, high)
            power = _statistics(curves, _LOUDNESS, start, end)
            at = _RELATIVE + 4 * place
            out[at], out[at + 1], out[at + 2], out[at + 3] = f0[0], f0[2], power[0], power[2]
            level, loudness, present = level + f0[2], loudness + power[2], present + 1
            if place == 1:
                for index in range(4):
                    out[_PITCH + index], out[_ENERGY + index] = f0[index], power[index]
                out[_PITCH + 4], out[_ENERGY + 4] = f0[5], power[4]
                for curve in range(3):
                    at = _LINES + 2 * curve
                    out[at], out[at + 1] = _line(curves, curve, low, high)
        for index in range(12):
            if spans[row, index // 4, 0] != ABSENT:
                out[_RELATIVE + index] -= (level if index % 4 < 2 else loudness) / present
        gap = spans[row, 1, 0] - spans[row, 0, 1]
        out[_PAUSE] = spans[row, 0, 0] == ABSENT or gap > PAUSE_FRAMES
    return values


@kernel
def _voiced_part(curves: NDArray[np.float32], start: int, end: int) -> tuple[int, int]:
    low, high = start, end
    while low < high and not curves[low, _VOICED]:
        low += 1
    while low < high and not curves[high - 1, _VOICED]:
        high -= 1
    return (low, high) if low < high else (start, end)


@kernel
def _statistics(
    curves: NDArray[np.float32], column: int, start: int, end: int
) -> tuple[float, float, float, float, float, float]:
    """Max, min, mean, deviation, and the times of the max and the min."""
    top = bottom = start
    total = squares = 0.0
    for frame in range(start, end):
        value = curves[frame, column]
        top = frame if value > curves[top, column] else top
        bottom = frame if value < curves[bottom, column] else bottom
        total, squares = total + value, squares + value * value
    count = end - start
    mean = total / count
    deviation = np.sqrt(max(squares / count - mean * mean, 0.0))
    highest, lowest = np.float64(curves[top, column]), np.float64(curves[bottom, column])
    return highest, lowest, mean, deviation, (top - start) / count, (bottom - start) / count


@kernel
def _line(curves: NDArray[np.float32], column: int, start: int, end: int) -> tuple[float, float]:
    """Slope and intercept of the least-squares line."""
    count = end - start
    total = moment = spread = 0.0
    for frame in range(start, end):
        time = (frame - start + 0.5) / count - 0.5
        total += curves[frame, column]
        moment += time * curves[frame, column]
        spread += time * time
    slope = moment / spread if spread else 0.0
    return slope, total / count - slope / 2


def pool(states: NDArray[np.floating], spans: NDArray[np.floating]) -> NDArray[np.float32]:
    """The mean of (steps, width) `states` over each [start, end), counted in fractional steps."""
    sums = np.zeros((len(states) + 1, states.shape[1]))
    np.cumsum(states, axis=0, out=sums[1:])
    whole = np.minimum(spans.astype(np.intp), len(states) - 1)
    edges = sums[whole] + (spans - whole)[..., None] * states[whole]
    means = (edges[:, 1] - edges[:, 0]) / (spans[:, 1:] - spans[:, :1])
    return np.asarray(means, np.float32)
