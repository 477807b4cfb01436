"""Tones as shapes on Chao's scale of 1 to 5, and where that scale lies in a speaker's voice.

Log F0 is taken to be `middle + step * (level - 3)`, and some noise. From that one model come a
speaker's range, the target that a learner is shown, and how well a contour fits each tone.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexicons.language import Language
from tone.contours import POINTS, TIMES, Contour, log_hertz

# Levels, steps and noise are all in natural logs of F0.
STEP = 0.15  # of most Mandarin speakers. The next two are shares of a language's usual step
_STEP_DEVIATION = 0.27  # among speakers
_STEP_LIMITS = np.array([0.67, 1.47])  # so that a monotone learner is shown tones that can be heard
_USUAL_STEP_WEIGHT = 4  # in syllables, against those measured
_DRIFT = 0.06  # of one speaker's level, from one utterance to the next
_WOBBLE = 0.04**2 * np.exp(-0.5 * (np.subtract.outer(TIMES, TIMES) / 0.3) ** 2)
_JITTER = 0.015**2 * np.eye(POINTS)
_FREEDOM = 6  # of Student's t, whose tails forgive a tracker's slips
_GAPS = (1, 2.5), (0.4, 0.05)  # two levels, and how often F0 is lost at each
_LEAST_POINTS = 3


@dataclass(frozen=True, slots=True)
class Voice:
    middle: float  # log F0 at level 3
    step: float = STEP  # from one level to the next
    doubt: float = 0.15  # the deviation of one utterance's middle from `middle`

    def hertz(self, levels: NDArray[np.floating]) -> NDArray[np.float64]:
        return np.asarray(np.exp(self.middle + self.step * (levels - 3)), np.float64)

    def levels(self, contour: Contour) -> NDArray[np.float64]:
        return 3 + (log_hertz(contour) - self.middle) / self.step


# Men, women and children, and each one's share.
_ANYONE_HERTZ, _ANYONE_SHARES = (135, 230, 290), (0.45, 0.45, 0.1)


def levels_of(digits: str) -> NDArray[np.float64]:
    """A shape such as "214" at the times of a contour."""
    return np.interp(TIMES, np.linspace(0.1, 0.95, len(digits)), [int(one) for one in digits])


class Shapes:
    def __init__(
        self, shapes: Sequence[Sequence[str]], step: float = STEP, creak: float = 0.0
    ) -> None:
        """Each contour class's shapes in Chao's digits, such as "214". A class may have none.

        `creak` weighs the evidence of gaps in F0, which come where a shape is at its lowest.
        """
        self._step, self._creak = step, creak
        self.shaped = np.array([bool(some) for some in shapes])
        self._levels = [np.array([*map(levels_of, some or ["3"])]) - 3 for some in shapes]
        self._means = np.array([levels.mean(axis=0) for levels in self._levels])

    @classmethod
    def of(cls, language: Language, alone: bool = False) -> "Shapes":
        """A language's optional `shapes`, or its `lone_shapes`. Each stands in for the other."""
        running, lone = (getattr(language, name, {}) for name in ("shapes", "lone_shapes"))
        table = {**running, **lone} if alone else {**lone, **running}
        shapes = [table.get(contour, ()) for contour in language.contours]
        return cls(shapes, getattr(language, "tone_step", STEP))

    def target(self, number: int) -> NDArray[np.float64] | None:
        """The levels of a class's first shape."""
        return self._levels[number][0] + 3 if self.shaped[number] else None

    def log_likelihoods(self, contour: Contour, voice: Voice | None = None) -> NDArray[np.float64]:
        """Of each class. An unknown voice is averaged over all likely ones.

        A class with no shape gets minus infinity, and all get 0 if there is too little F0.
        """
        if voice:
            return self.at_shifts(contour, voice, np.zeros(1))[:, 0]
        fits = self.at_shifts(contour, Voice(0, self._step), np.log(_ANYONE_HERTZ))
        return (
            np.logaddexp.reduce(fits + np.log(_ANYONE_SHARES), axis=1) if fits.any() else fits[:, 0]
        )

    def at_shifts(
        self, contour: Contour, voice: Voice, shifts: NDArray[np.floating]
    ) -> NDArray[np.float64]:
        """(classes, shifts) log-likelihoods, with the voice's middle moved up by each shift."""
        logs = log_hertz(contour)
        known = np.isfinite(logs)
        if known.sum() < _LEAST_POINTS or not self.shaped.any():
            return np.zeros((len(self.shaped), len(shifts)))
        levels, noise = np.vstack(self._levels)[:, known], (_WOBBLE + _JITTER)[np.ix_(known, known)]
        ranges = (_STEP_DEVIATION * self._step) ** 2 * levels[:, :, None] * levels[:, None, :]
        covariances = voice.doubt**2 + ranges + noise
        errors = (logs[known] - voice.middle - voice.step * levels)[:, :, None] - shifts
        distances = (errors * np.linalg.solve(covariances, errors)).sum(axis=1)
        fits = -0.5 * (_FREEDOM + known.sum()) * np.log1p(distances / _FREEDOM)
        fits -= 0.5 * np.linalg.slogdet(covariances)[1][:, None]
        gaps = np.interp(np.vstack(self._levels) + 3, *_GAPS)
        fits += self._creak * np.log(np.where(known, 1 - gaps, gaps)).sum(axis=1, keepdims=True)
        counts = np.array([*map(len, self._levels)])
        means = np.logaddexp.reduceat(fits, counts.cumsum() - counts) - np.log(counts)[:, None]
        return np.where(self.shaped[:, None], means, -np.inf)

    def voice(self, contours: Sequence[Contour], chances: NDArray[np.floating]) -> Voice | None:
        """The voice that said these contours, given each one's (classes,) probabilities.

        Knowing the tones keeps a run of high tones from being taken for a high voice.
        """
        logs = log_hertz(contours).reshape(-1, POINTS)
        known = np.isfinite(logs)
        if not known.any():
            return None
        means = (chances @ self._means)[known]
        squares = (chances @ [(levels**2).mean(axis=0) for levels in self._levels])[known]
        # Clipped, so that the tracker's octave errors don't widen the range.
        values = logs[known].clip(*np.percentile(logs[known], [2, 98]))
        count = known.sum() / POINTS
        spread = squares.mean() - means.mean() ** 2
        usual = _USUAL_STEP_WEIGHT * 1.5
        step = np.sqrt((count * values.var() + usual * self._step**2) / (count * spread + usual))
        step = float(np.clip(step, *self._step * _STEP_LIMITS))
        doubt = _DRIFT * np.sqrt(1 + 4 / count)
        return Voice(float(values.mean() - step * means.mean()), step, float(doubt))

    def heights(
        self, contours: Sequence[Contour], chances: NDArray[np.floating], voice: Voice
    ) -> NDArray[np.float64]:
        """How far each contour lies above where `voice` would put its tone, or NaN."""
        errors = log_hertz(contours) - voice.middle - voice.step * (chances @ self._means)
        return np.asarray(np.ma.masked_invalid(errors).mean(axis=1).filled(np.nan))
