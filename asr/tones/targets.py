"""The pitch that a syllable should have had, in the speaker's own range."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from asr.result import SpokenSyllable
from asr.spoken import Listener
from lexicons.words import Syllable
from tone.shapes import Shapes, Voice, levels_of

_NEIGHBOURS = np.array([1, 1, 0, 1, 1])  # which syllables show how high the voice is at the middle
_DRIFT_LIMITS = np.array([-1, 0.5])  # in steps of Chao's scale


class Targets:
    def __init__(self, listener: Listener) -> None:
        self._listener, language = listener, listener.language
        self._contours = list(language.contours)
        self._final = Shapes.of(language, alone=True)
        self._by_role: Mapping[tuple[str, str], str] = getattr(language, "role_shapes", {})

    def __call__(self, written: Syllable, final: bool, voice: Voice | None) -> tuple[float, ...]:
        """Hertz at a contour's times. A `final` syllable, before a pause, has its full shape."""
        shapes = self._final if final else self._listener.shapes
        levels = shapes.target(self._contours.index(written.contour))
        if digits := self._by_role.get((written.role, written.contour)):
            levels = levels_of(digits)
        if voice is None or levels is None:
            return ()
        return tuple(voice.hertz(levels).round(1).tolist())

    def voices(self, spoken: Sequence[SpokenSyllable], voice: Voice | None) -> list[Voice | None]:
        """The voice at each syllable. It drifts down a sentence, as the neighbours show."""
        if voice is None or not spoken:
            return [None] * len(spoken)
        contours, chances = [one.contour for one in spoken], self._listener.chances(spoken)
        heights = self._listener.shapes.heights(contours, chances, voice)
        sums, counts = (
            np.convolve(np.pad(values, len(_NEIGHBOURS) // 2), _NEIGHBOURS, "valid")
            for values in (np.nan_to_num(heights), np.isfinite(heights))
        )
        shifts = np.clip(sums / (counts + 1), *voice.step * _DRIFT_LIMITS)
        return [replace(voice, middle=voice.middle + shift) for shift in shifts.tolist()]
