"""Checking a coarse F0 track against the signal's own periodicity.

On noisy or short clips Dio drops voiced frames, invents F0 and slips by an octave. So each frame's
autocorrelation peaks are its candidates, the one that Dio agrees with is favoured, and the
smoothest strong path through them is the track.
"""

import numpy as np
from numpy.typing import NDArray

from tone.kernels import kernel, kernel_with

Table = NDArray[np.float64]  # (frames, _CHOICES); choice 0 is "unvoiced"

_CHOICES = 5
# Scores are in units of normalised correlation.
_UNVOICED = 0.52
_AGREEMENT = 0.05  # for a period within _REACH of the coarse one
_LOWER_OCTAVE = 0.04  # off for each octave down, since a true period correlates at its double too
_SWITCH = 0.3  # off for starting or stopping voicing
_LEAP = 1.0  # off for each octave moved between frames
_REACH = 0.07
_USUAL_HERTZ = 180.0
_QUIET = 1e-3  # power, relative to the whole signal's, below which periodicity is only hum


def confirm(
    signal: NDArray[np.floating],
    rate: int,
    coarse: NDArray[np.float64],
    lowest: float,
    highest: float,
) -> NDArray[np.float64]:
    """F0 where the signal is periodic, else zero. Frame i is centred at i x 10 ms."""
    power = np.concatenate([[0], np.cumsum(np.square(signal, dtype=np.float64))])
    hertz, scores = np.ones((len(coarse), _CHOICES)), np.full((len(coarse), _CHOICES), -9.0)
    scores[:, 0] = _UNVOICED
    lags = int(rate / highest), int(rate / lowest) + 1
    _find_candidates(signal.astype(np.float32), power, rate, coarse, lags, hertz, scores)
    path = _best_path(np.log2(hertz), scores)
    return np.where(path > 0, hertz[np.arange(len(path)), path], 0.0)


@kernel_with(fastmath=True)
def _find_candidates(
    signal: NDArray[np.float32],
    power: NDArray[np.float64],
    rate: int,
    coarse: NDArray[np.float64],
    lags: tuple[int, int],
    hertz: Table,
    scores: Table,
) -> None:
    """Keep each frame's best peaks in `hertz` and `scores`. `power` is cumulative."""
    shift, window = rate // 100, rate // 40
    floor = 1e-20 + _QUIET * window * power[-1] / len(signal)
    for frame in range(len(coarse)):
        before = here = 0.0
        for lag in range(lags[0] - 1, lags[1] + 2):
            start = frame * shift - (window + lag) // 2
            if start < 0 or start + lag + window > len(signal):
                break
            early, late = signal[start : start + window], signal[start + lag : start + lag + window]
            cross = np.float32(0)
            for i in range(window):
                cross += early[i] * late[i]
            early_power = power[start + window] - power[start] + floor
            late_power = power[start + lag + window] - power[start + lag] + floor
            after = cross / np.sqrt(early_power * late_power)
            if lag > lags[0] and here > max(before, 0.2) and here >= after:
                offset = 0.5 * (before - after) / (before - 2 * here + after)
                found = rate / (lag - 1 + offset)
                score = here - 0.25 * (before - after) * offset
                score += _LOWER_OCTAVE * np.log2(found / _USUAL_HERTZ)
                score += _AGREEMENT * (abs(coarse[frame] / found - 1) < _REACH)
                worst = 1
                for choice in range(2, _CHOICES):
                    worst = choice if scores[frame, choice] < scores[frame, worst] else worst
                if score > scores[frame, worst]:
                    hertz[frame, worst], scores[frame, worst] = found, score
            before, here = here, after


@kernel
def _best_path(octaves: Table, totals: Table) -> NDArray[np.int64]:
    """Viterbi, ending unvoiced. `totals` comes in as scores and is summed in place."""
    frames = len(totals)
    back, path = np.zeros((frames, _CHOICES), np.int64), np.zeros(frames, np.int64)
    for frame in range(1, frames):
        for choice in range(_CHOICES):
            best = -np.inf
            for earlier in range(_CHOICES):
                cost = _SWITCH * (choice != earlier)
                if choice and earlier:
                    cost = _LEAP * abs(octaves[frame, choice] - octaves[frame - 1, earlier])
                if totals[frame - 1, earlier] - cost > best:
                    best, back[frame, choice] = totals[frame - 1, earlier] - cost, earlier
            totals[frame, choice] += best
    for frame in range(frames - 1, 0, -1):
        path[frame - 1] = back[frame, path[frame]]
    return path
