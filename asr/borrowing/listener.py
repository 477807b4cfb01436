"""Hearing tones with no trained classifier: from F0, the tones' known shapes and the voice."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from asr.frames import FRAME_SECONDS
from asr.result import SpokenSyllable
from asr.spoken import Listener, Stretch, Thresholds, pause_between
from asr.units import Units
from lexicons.language import Language
from lexicons.words import Syllable
from tone.contours import POINTS, TIMES, Contour
from tone.patterns import Patterns, State, UnitShapes
from tone.shapes import STEP, Voice

# The borrowed prosody branch tells high from low well, but not one shape from another.
_BRANCH_WEIGHT = 0.7
_BRANCH_DOUBT = 0.1
_RISING_HEARD_HIGH = 0.5  # it often takes a low tone that rises on its own for a high one
_LONGEST_PHRASE = 40  # syllables that share one height
# For under 2% of false alarms, at any pace.
_THRESHOLDS = Thresholds(wrong=0.15, right=0.35, slow=0.15, neutral_doubt=0.0)
_JUMP = 0.2  # in log F0 between two frames, which no voice makes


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
        neutral, high = self.language.neutral, int(state.shape[0]) >= 3
        support = []
        for number, contour in enumerate(self.language.contours):
            target = self.shapes.target(number)
            if target is None or contour == neutral:
                support.append(float(state.contour == neutral))
            elif state.contour == neutral:
                support.append(0.5)
            elif (target[0] >= 3) == high:
                support.append(1.0)
            else:
                alone = state.closes and state.opening > 0
                support.append(_RISING_HEARD_HIGH if alone and not high else 0.0)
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
        voice = self.voice(measured)
        if voice is None:
            return spoken
        return list(map(self.hearing, spoken, self.chances(self.in_voice(measured, voice))))

    def voice(self, spoken: Sequence[SpokenSyllable]) -> Voice | None:
        """From how phrases begin, since their ends sink far below any tone.

        The branch is only half believed, or its mistakes would move the voice to confirm them.
        """
        firsts = [phrase[0] for phrase in _phrases(spoken)]
        halves = [(*one.contour[: POINTS // 2], *[None] * (POINTS // 2)) for one in firsts]
        toned = np.array([contour != self.language.neutral for contour in self.language.contours])
        chances = (self.chances(firsts) + toned / toned.sum()) / 2
        return self.shapes.voice(halves, chances) or super().voice(spoken)

    def in_voice(self, spoken: list[SpokenSyllable], voice: Voice) -> list[SpokenSyllable]:
        if not self._patterns.states:
            return spoken
        heard: list[SpokenSyllable] = []
        for phrase in _phrases(spoken):
            branch = _BRANCH_WEIGHT * np.log(self.chances(phrase) @ self._support + _BRANCH_DOUBT)
            contours = [_from_voicing(phrase[0]), *(one.contour for one in phrase[1:])]
            chances = self._patterns.chances(contours, voice, branch)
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
        if phrase and (
            pause_between(phrase[-1], syllable)
            or syllable.start < phrase[-1].end  # the next recording
            or len(phrase) == _LONGEST_PHRASE
        ):
            yield phrase
            phrase = []
        phrase.append(syllable)
    if phrase:
        yield phrase


def _from_voicing(syllable: SpokenSyllable) -> Contour:
    """A contour with the onset's voicing before it. After a pause that is the syllable's own, and
    a low tone may be low nowhere else."""
    rime = np.array(syllable.contour, float)
    if syllable.rime_start is None or np.isnan(rime[0]):
        return syllable.contour
    split = round((syllable.rime_start - syllable.start) / FRAME_SECONDS)
    onset = np.array(syllable.f0[:split], float)
    breaks = np.flatnonzero(~(abs(np.diff(np.log([*onset, rime[0]]))) <= _JUMP))
    first = breaks[-1] + 1 if len(breaks) else 0
    if first == split:
        return syllable.contour
    times = [*np.arange(first, split) + 0.5, *split + TIMES * (len(syllable.f0) - split)]
    hertz = np.interp(first + TIMES * (len(syllable.f0) - first), times, [*onset[first:], *rime])
    return [None if np.isnan(value) else value for value in hertz.tolist()]
