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
_SHORTEST_ONSET = 2  # frames
_PULL, _SLACK = 2.0, 8  # in nats and frames: what it costs to lie far from where it was expected
_UNVOICED = 0.5  # nats that a frame's sonority loses for having no F0
_REACH = 3  # frames each side over which a rise in sonority is measured
_QUIET = 4.0  # nats below the loudest frame, where F0 is unreliable
_JUMP = 0.2  # in log F0 between two frames, which no voice makes


def rime_start(track: PitchTrack, energy: NDArray[np.float32], near: int | None) -> int:
    """The frame of one syllable where its onset ends: a steep rise in energy `near` a frame.

    A syllable with no onset has no `near`, and its rime starts with its voicing.
    """
    latest = int(_LONGEST_ONSET * len(energy))
    if near is None or latest < _SHORTEST_ONSET:
        return min(int(track.voiced.argmax()), latest)
    sonority = np.maximum(energy, energy.max() - 2 * _QUIET) - _UNVOICED * ~track.voiced
    step = np.repeat([-1, 1], _REACH) / _REACH
    rises = np.correlate(np.pad(sonority, _REACH, "edge"), step)  # into each frame
    scores = rises - _PULL * np.log1p(((np.arange(len(rises)) - near) / _SLACK) ** 2)
    return _SHORTEST_ONSET + int(scores[_SHORTEST_ONSET : latest + 1].argmax())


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
