"""Saying in one sentence what was wrong with a syllable, by measuring it against its target."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from asr.result import SpokenSyllable
from tone.shapes import Voice

FAULTS = {
    "rose": "it rose",
    "fell": "it fell",
    "dipped": "it fell and then rose",
    "peaked": "it rose and then fell",
    "level": "it stayed level",
    "high": "it was too high",
    "low": "it was too low",
    "narrow": "it moved too little",
    "late": "it moved too late",
    "short": "it was short and light",
    "long": "it had a full tone",
    "unclear": "it sounded like another tone",
}

# In steps of Chao's scale.
_MOVE = 0.7  # the least that is heard as a rise or a fall
_OFF = 0.8  # the least that is heard as too high or too low
_NARROW = 0.6  # of the target's span
_LATE = 0.15  # of the rime
_LEAST_POINTS = 3


def reason_for(said: SpokenSyllable, advice: Mapping[str, str]) -> str:
    """Such as "it fell; a second tone rises from the middle of your range", or nothing."""
    parts = []
    if said.fault:
        parts += [
            FAULTS[said.fault],
            advice.get(said.expected, f"the tone here is {said.expected}"),
        ]
    sounds = ("onset", said.heard_onset, said.onset), ("rime", said.heard_rime, said.rime)
    for name, heard, written in sounds:
        if heard is not None:
            parts.append(f"the {name} was {heard or 'left out'}, not {written or 'empty'}")
    return "; ".join(parts)


def fault_of(said: SpokenSyllable, voice: Voice | None, neutral: str) -> str:
    """The key of FAULTS that best says how a wrong tone differs from its target."""
    if said.expected == neutral:
        return "long"
    unexplained = "short" if said.heard == neutral else "unclear"
    if voice is None or sum(hertz is not None for hertz in said.contour) < _LEAST_POINTS:
        return unexplained
    levels = voice.levels(said.contour)
    known = np.isfinite(levels)
    levels, movement = levels[known], _movement(levels[known])
    if not said.target:
        return movement
    target = voice.levels(said.target)
    wanted, height = _movement(target), np.mean(levels - target[known])
    # A third tone may fall, dip or stay level, so long as it is low: height matters most there.
    if height > _OFF and target.mean() < 2 and movement != "rose":
        return "high"
    if movement != wanted and (movement, wanted) != ("fell", "dipped"):
        return movement
    if wanted != "level" and height > -_OFF and np.ptp(levels) < _NARROW * np.ptp(target[known]):
        return "narrow"
    if wanted != "level" and height > -_OFF and _halfway(levels) > _halfway(target) + _LATE:
        return "late"
    if abs(height) > _OFF:
        return "high" if height > 0 else "low"
    return unexplained


def _movement(levels: NDArray[np.float64]) -> str:
    """A turn counts only if its smaller side is at least half of the greater."""
    start, end = levels[0], levels[-1]
    for name, turn in (("dipped", levels.min()), ("peaked", levels.max())):
        smaller, greater = sorted([abs(start - turn), abs(end - turn)])
        if smaller > max(_MOVE, greater / 2 - 0.25):
            return name
    rise, fall = end - levels.min(), levels.max() - end
    return "level" if max(rise, fall) < _MOVE else "rose" if rise > fall else "fell"


def _halfway(levels: NDArray[np.float64]) -> float:
    """The share of its time that a contour spends nearer its start than its end."""
    return float(np.mean(abs(levels - levels[0]) < abs(levels - levels[-1])))
