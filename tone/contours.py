"""A syllable's F0 at equal steps through its rime.

A tone lies on the rime. F0 before it belongs to the onset, or still to the syllable before.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tone.pitch import PitchTrack

POINTS = 10
TIMES = (np.arange(POINTS) + 0.5) / POINTS  # the middle of each tenth of the rime

Contour = Sequence[float | None]  # hertz at TIMES; None where there is no F0 to trust

QUIET = 4.0  # nats below the loudest frame, where F0 is unreliable
_JUMP = 0.2  # in log F0 between two frames, which no voice makes


def contour(track: PitchTrack, energy: NDArray[np.float32]) -> tuple[float | None, ...]:
    """One rime's F0 at TIMES, read from its longest run with no jump, such as creak makes."""
    frames = np.flatnonzero(track.voiced & (energy > energy.max() - QUIET))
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
