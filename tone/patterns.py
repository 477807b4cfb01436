"""Hearing a phrase as a chain of units with known tone patterns, such as Tibetan's SE units.

A low level syllable and then a high one are likelier to be the pattern LH than two tones apart.
Neither the units' edges nor the phrase's height in the voice is known, so all are summed over.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tone.contours import Contour
from tone.shapes import Shapes, Voice

# From a unit's contours to the ways of saying it: {("Ll", "H"): [("11", "55"), ("11", "52")]}.
UnitShapes = Mapping[tuple[str, ...], Sequence[Sequence[str]]]

# In natural logs of F0.
_HEIGHTS = np.linspace(-0.9, 0.9, 31)  # of a phrase. An octave each way finds another speaker
_SYLLABLE_DOUBT = 0.05  # how far one syllable strays from its phrase's height
_FREEDOM = 4  # of Student's t for the heights
_SHAPE_WEIGHT = 0.45  # a contour's points say less than independent measures would


class State(NamedTuple):
    """One syllable of one way of saying a unit."""

    contour: str
    shape: str
    opening: float  # its chance of coming after the end of a unit
    closes: bool


class Patterns:
    def __init__(self, units: UnitShapes, neutral: str, step: float) -> None:
        """Every unit is as likely as any other, but no phrase starts with a `neutral` syllable."""
        self.states = [
            State(contour, shape, (place == 0) / len(ways) / len(units), place + 1 == len(way))
            for contours, ways in units.items()
            for way in ways
            for place, (contour, shape) in enumerate(zip(contours, way, strict=True))
        ]
        self._step = step
        self._shapes = Shapes([[state.shape] for state in self.states], step)
        opening = np.array([state.opening for state in self.states])
        self._first = opening * [state.contour != neutral for state in self.states]
        self._last = np.array([state.closes for state in self.states], float)
        self._moves = np.outer(self._last, opening) + np.diag(1 - self._last[:-1], 1)

    def chances(
        self, contours: Sequence[Contour], voice: Voice, other: NDArray[np.floating]
    ) -> NDArray[np.float64]:
        """(syllables, states) probabilities for one phrase. `other` is more log evidence."""
        # The voice's own step has its intonation in it too, so it is wider than its tones are.
        syllable = Voice(voice.middle, self._step, _SYLLABLE_DOUBT)
        fits = np.array([self._shapes.at_shifts(one, syllable, _HEIGHTS) for one in contours])
        logs = _SHAPE_WEIGHT * fits + other[:, :, None]  # (syllables, states, heights)
        evidence = np.exp(logs - logs.max(axis=(1, 2), keepdims=True))
        heights = (1 + (_HEIGHTS / voice.doubt) ** 2 / _FREEDOM) ** (-(_FREEDOM + 1) / 2)

        joint, ahead = np.empty_like(evidence), np.outer(self._first, heights)
        for place, own in enumerate(evidence):
            joint[place] = ahead * own / np.sum(ahead * own)
            ahead = self._moves.T @ joint[place]
        behind = self._last[:, None]
        for place in reversed(range(len(evidence))):
            joint[place] *= behind
            behind = self._moves @ (behind * evidence[place])
            behind /= behind.sum()
        return np.asarray(joint.sum(axis=2) / joint.sum(axis=(1, 2))[:, None])
