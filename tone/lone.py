"""The tone of a syllable spoken alone, from how well its F0 fits each tone's citation shapes.

With no other speech to place the voice in, a classifier trained on sentences takes a woman's low
fall for a man's high one. Here the voice is an unknown, until the speaker's other clips show it.
"""

import numpy as np
from numpy.typing import NDArray

from lexicons.language import Language
from tone.contours import QUIET, Contour, contour
from tone.maxent import log_softmax
from tone.pitch import PitchTrack
from tone.shapes import STEP, Shapes, Voice

_SHAPE_WEIGHT = 0.5  # against the classifier's
_CREAK = 0.5  # the weight of gaps in F0, as evidence of a low tone
_DOUBT = 0.005  # added to its probabilities, which are too sure of a lone syllable
_LONGEST_TONELESS = 25  # frames. A class with no shape is a toneless one, and so short
_DRAWN_OUT = 0.02  # what is left of its probability in a longer rime
_KNOWN_VOICE = 0.085  # the most doubt of a voice that helps: it takes about four syllables


class LoneTones:
    """Probabilities are by contour class."""

    def __init__(self, language: Language) -> None:
        shapes = getattr(language, "lone_shapes", {})
        step = getattr(language, "tone_step", STEP)
        self._shapes = Shapes([shapes.get(one, ()) for one in language.contours], step, _CREAK)

    def __call__(
        self,
        chances: NDArray[np.floating],
        by_pitch: NDArray[np.floating],
        track: PitchTrack,
        energy: NDArray[np.float32],
    ) -> NDArray[np.floating]:
        """A classifier's `chances`, revised by those from pitch alone and by the rime's frames."""
        if not self._shapes.shaped.any():
            return chances
        sounding = slice(np.flatnonzero(energy > energy.max() - QUIET)[-1] + 1)
        fits = self._shapes.log_likelihoods(contour(track[sounding], energy[sounding]))
        both = np.sqrt(chances * by_pitch)
        if sounding.stop > _LONGEST_TONELESS:
            both[~self._shapes.shaped] *= _DRAWN_OUT
        both /= both.sum()
        return self._shared(both, _SHAPE_WEIGHT * fits + np.log(both + _DOUBT))

    def in_voice(
        self, chances: NDArray[np.floating], said: Contour, voice: Voice
    ) -> NDArray[np.floating]:
        """`chances` that were weighed over all likely voices, weighed in this one instead."""
        if voice.doubt > _KNOWN_VOICE or not self._shapes.shaped.any():
            return chances
        known, unknown = (self._shapes.log_likelihoods(said, one) for one in (voice, None))
        gains = known - np.where(self._shapes.shaped, unknown, 0)
        return self._shared(chances, gains + np.log(chances + 1e-12))

    def _shared(
        self, chances: NDArray[np.floating], logits: NDArray[np.floating]
    ) -> NDArray[np.floating]:
        shaped, revised = self._shapes.shaped, chances.copy()
        revised[shaped] = chances[shaped].sum() * np.exp(log_softmax(logits[shaped]))
        return revised
