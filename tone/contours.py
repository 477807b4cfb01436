"""Where a syllable's rime starts, and its F0 at equal steps from there.

A tone lies on the rime. F0 before it belongs to the onset, or still to the syllable before.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tone.pitch import PitchTrack

POINTS = 10
TIMES = (np.arange(POINTS) + 0.5) / POINTS  # the middle of each tenth of the rime

Contour = Sequence[float | None]  # hertz at TIMES; None where there is no F0 to trust

_LONGEST_ONSET = 0.7  # of its syllable
_UNVOICED = 2.0  # nats that a frame's sonority loses for having no F0
_REACH = 3  # frames each side over which a rise in sonority is measured
_QUIET = 4.0  # nats below the loudest frame, where F0 is unreliable
_JUMP = 0.2  # in log F0 between two frames, which no voice makes


def rime_start(track: PitchTrack, energy: NDArray[np.float32], has_onset: bool) -> int:
    """The frame of one syllable where sonority, which is energy and voicing, rises most."""
    sonority = np.maximum(energy, energy.max() - 2 * _QUIET) - _UNVOICED * ~track.voiced
    latest = min(int(sonority.argmax()), int(_LONGEST_ONSET * len(energy)))
    if not has_onset or latest < 2:
        return min(int(track.voiced.argmax()), latest)
    sums = np.append(0, np.pad(sonority, _REACH, "edge").cumsum())
    frames = _REACH + np.arange(2, latest + 1)
    rises = sums[frames + _REACH] - 2 * sums[frames] + sums[frames - _REACH]
    return 2 + int(rises.argmax())


def contour(track: PitchTrack, energy: NDArray[np.float32]) -> tuple[float | None, ...]:
    """One rime's F0 at TIMES, read from its longest run with no jump, such as creak makes."""
    frames = np.flatnonzero(track.voiced & (energy > energy.max() - _QUIET))
    jumps = abs(np.diff(np.log(track.hertz[frames]))) > _JUMP * np.sqrt(np.diff(frames))
    frames = max(np.split(frames, 1 + np.flatnonzero(jumps)), key=len)
    if not len(frames):
        return (None,) * POINTS
    places = TIMES * len(energy) - 0.5
    hertz = np.interp(places, frames, track.hertz[frames]).round(1)
    measured = abs(places[:, None] - frames).min(axis=1) <= 1
    return tuple(float(value) if ok else None for value, ok in zip(hertz, measured, strict=True))


def log_hertz(contours: Contour | Sequence[Contour]) -> NDArray[np.float64]:
    """Natural logs, with NaN for None."""
    return np.log(np.array(contours, float))
