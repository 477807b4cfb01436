"""How far a transcript can be trusted: each word's confidence, and a warning for a recording.

A lattice only compares the words that it holds, so one of them wins even if all are wrong. When
people talk at once, or in another language, the network itself hesitates between units, and that
lowers the confidence of the words nearby.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asr.lattice import Hypothesis, Weights
from asr.lattice.paths import confidences
from asr.result import SpokenWord

DOUBTFUL = 0.53  # a mean confidence that nine Tibetan clips in ten miss, and few Mandarin ones
_WORTH_A_WARNING = 0.1  # the share of a recording's syllables that are in doubtful stretches
_NEARBY = 100  # steps on each side of a word: four seconds


def word_confidences(
    path: Hypothesis, log_probs: NDArray[np.float32], weights: Weights
) -> list[float]:
    """The probability that each word is right."""
    sure = np.array(confidences(path, weights))
    return list(discounted(sure, hesitations(path, log_probs), weights.wariness).tolist())


def discounted(
    sure: NDArray[np.floating], hesitation: NDArray[np.floating], wariness: float
) -> NDArray[np.floating]:
    return sure * np.exp(-wariness * hesitation**2)


def hesitations(path: Hypothesis, log_probs: NDArray[np.float32]) -> NDArray[np.floating]:
    """The entropy of the units around each word, in nats. Clear speech has about 0.1."""
    units = np.maximum(log_probs[:, 1:], -30)
    chances = np.exp(units)
    spoken = chances.sum(axis=1)  # each step counts as far as it isn't blank
    entropy = spoken * np.log(spoken) - np.einsum("ij,ij->i", chances, units)
    centres = path.lattice.syllables["last"][path.lattice.arcs["offset"][path.arcs[:-1]]]
    edges = np.add.outer([-_NEARBY, _NEARBY], centres).clip(0, len(units))
    total, mass = (np.diff(np.append(0, x.cumsum())[edges], axis=0)[0] for x in (entropy, spoken))
    return np.asarray(total / np.maximum(mass, 1e-6))


@dataclass(slots=True)
class Doubts:
    """What has been doubtful so far in one recording."""

    larger_model: str = ""  # one that would make fewer errors
    syllables: int = 0
    doubtful: int = 0
    first: float = 0.0  # seconds

    def add(self, words: Sequence[SpokenWord]) -> None:
        """Count one stretch."""
        sure = [word.confidence for word in words for _ in word.syllables]
        self.syllables += len(sure)
        if sum(sure) < DOUBTFUL * len(sure):
            self.first = self.first if self.doubtful else words[0].start
            self.doubtful += len(sure)

    def warnings(self) -> tuple[str, ...]:
        if self.doubtful <= _WORTH_A_WARNING * self.syllables:
            return ()
        share = self.doubtful / self.syllables
        text = "the text" if share > 0.9 else f"{share:.0%} of the text, from {self.first:.1f} s,"
        warning = (
            f"{text} is unreliable: the speech may be in another language or noisy,"
            " or people may be talking at once"
        )
        if self.larger_model:
            warning += f". If the language is right, the model {self.larger_model} may do better"
        return (warning,)
