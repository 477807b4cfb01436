"""Calibrating word confidences, on hard speech as well as clean."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from asr.decoding.trust import discounted, hesitations
from asr.lattice import Hypothesis, Weights
from asr.lattice.paths import confidences
from asr.scoring.edits import align
from lexicons.language import Language

_SHARPNESSES = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85, 1.0, 1.25, 1.5)
_WARINESSES = np.arange(31) / 10


def overlapped(
    speech: NDArray[np.float32], other: NDArray[np.float32], decibels_below: float
) -> NDArray[np.float32]:
    """`speech` with another sound behind it all the way through."""
    behind = np.resize(other, len(speech))
    gain = 10 ** (-decibels_below / 20) * speech.std() / (behind.std() + 1e-9)
    return np.asarray(speech + gain * behind, np.float32)


def calibrated(
    weights: Weights,
    paths: Sequence[Hypothesis],
    log_probs: Sequence[NDArray[np.float32]],
    references: Sequence[Sequence[str]],
    language: Language,
) -> Weights:
    """With the sharpness and wariness whose confidences best predict which words are right."""
    pairs = zip(paths, references, strict=True)
    right = [hit for path, said in pairs for hit in words_right(path.texts, said, language)]
    hesitation = np.concatenate(list(map(hesitations, paths, log_probs)))
    errors = {}
    for sharpness in _SHARPNESSES:
        sharp = replace(weights, sharpness=sharpness)
        sure = np.concatenate([confidences(path, sharp) for path in paths])
        for wariness in _WARINESSES.tolist():
            misses = discounted(sure, hesitation, wariness) - right
            errors[replace(sharp, wariness=wariness)] = misses @ misses
    return min(errors, key=errors.__getitem__)


def words_right(texts: Sequence[str], reference: Sequence[str], language: Language) -> list[bool]:
    """For each word, whether all of its tokens line up with the same ones in `reference`."""
    words = [language.tokens(text) for text in texts]
    tokens = [token for word in words for token in word]
    links = [(i, j) for i, j in align(reference, tokens) if j is not None]
    hits = (i is not None and reference[i] == tokens[j] for i, j in links)
    return [all(list(islice(hits, len(word)))) for word in words]
