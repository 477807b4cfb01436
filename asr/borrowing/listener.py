"""Hearing tones with no trained classifier: from F0, the tones' known shapes and the voice."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from asr.result import SpokenSyllable
from asr.spoken import Listener, Stretch, Thresholds, pause_between
from asr.units import Units
from lexicons.language import Language
from lexicons.words import Syllable
from tone.patterns import Patterns, State, UnitShapes
from tone.shapes import STEP, Voice

# The borrowed prosody branch tells high from low well, but not one shape from another.
_BRANCH_WEIGHT = 0.9
_BRANCH_DOUBT = 0.1
_LONGEST_PHRASE = 40  # syllables that share one height
_THRESHOLDS = Thresholds(wrong=0.1, right=0.3)  # about 1% of native syllables are marked wrong


class ShapeListener(Listener):
    """The lender's prosody branch hears first. `in_voice` then fits the language's own shapes.

    Neither is told the text's tones or its units. A language with no shapes gets only the first.
    """

    def __init__(self, language: Language, units: Units) -> None:
        super().__init__(None, language, units)
        self.thresholds = _THRESHOLDS
        contours = list(language.contours)
        self._patterns = Patterns(
            _unit_shapes(language), language.neutral, getattr(language, "tone_step", STEP)
        )
        states = self._patterns.states
        self._to_contours = np.eye(len(contours))[[contours.index(one.contour) for one in states]]
        self._support = np.array([self._support_for(state) for state in states]).T

    def _support_for(self, state: State) -> list[float]:
        """How far each contour that the branch may hear speaks for a state: by its register."""
        support = []
        for number, contour in enumerate(self.language.contours):
            target = self.shapes.target(number)
            toneless = target is None or contour == self.language.neutral
            if state.contour == self.language.neutral:
                support.append(1.0 if toneless else 0.5)
            else:
                alike = target is not None and (target[0] >= 3) == (int(state.shape[0]) >= 3)
                support.append(float(alike and not toneless))
        return support

    def syllables(
        self,
        stretch: Stretch,
        syllables: Sequence[Syllable],
        spikes: NDArray[np.integer],
        f0: bool = False,
    ) -> list[SpokenSyllable]:
        spoken = super().syllables(stretch, syllables, spikes, f0)
        if f0:
            return spoken
        # Decoding has no second pass, so the voice is that of this stretch.
        measured = super().syllables(stretch, syllables, spikes, f0=True)
        voice = self.shapes.voice([one.contour for one in measured], self.chances(measured))
        if voice is None:
            return spoken
        return list(map(self.hearing, spoken, self.chances(self.in_voice(measured, voice))))

    def in_voice(self, spoken: list[SpokenSyllable], voice: Voice) -> list[SpokenSyllable]:
        if not self._patterns.states:
            return spoken
        heard: list[SpokenSyllable] = []
        for phrase in _phrases(spoken):
            branch = _BRANCH_WEIGHT * np.log(self.chances(phrase) @ self._support + _BRANCH_DOUBT)
            chances = self._patterns.chances([one.contour for one in phrase], voice, branch)
            heard += map(self.hearing, phrase, chances @ self._to_contours)
        return heard


def _unit_shapes(language: Language) -> UnitShapes:
    """The language's own, or else each syllable as a unit."""
    shapes = getattr(language, "lone_shapes", {}) | getattr(language, "shapes", {})
    apart = {(contour,): [(shape,) for shape in some] for contour, some in shapes.items()}
    return getattr(language, "unit_shapes", apart)


def _phrases(spoken: Sequence[SpokenSyllable]) -> Iterator[list[SpokenSyllable]]:
    phrase: list[SpokenSyllable] = []
    for syllable in spoken:
        if phrase and (pause_between(phrase[-1], syllable) or len(phrase) == _LONGEST_PHRASE):
            yield phrase
            phrase = []
        phrase.append(syllable)
    if phrase:
        yield phrase
