"""A log-linear model that chooses among a character's readings, or among its written forms.

Shared features say which answer some other source favours, and each character has weights of its
own for its neighbours.
"""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

SHARED = "*"  # stands for the character, and the answer, of a shared weight


class Question(NamedTuple):
    """About one character in one place."""

    character: str
    options: tuple[str, ...]  # the first wins a tie
    votes: list[tuple[str, str]]  # a shared feature, and the option that it favours
    context: list[str]  # the character's own features


class Model:
    """A block for each character. A line is `feature, answer, weight`, with tabs between."""

    def __init__(self, text: str) -> None:
        self._blocks = {block[0]: block[2:] for block in text.split("\n\n")}
        self._weights = cache(self._parse)
        self.answers = cache(self._answers)

    def _parse(self, character: str) -> Mapping[str, list[tuple[str, float]]]:
        """For each feature, the answers that it weighs."""
        weights: dict[str, list[tuple[str, float]]] = {}
        for line in self._blocks.get(character, "").splitlines():
            feature, option, weight = line.split("\t")
            weights.setdefault(feature, []).append((option, float(weight)))
        return weights

    def _answers(self, character: str) -> tuple[str, ...]:
        rows = self._weights(character).values()
        return tuple(sorted({option for row in rows for option, _ in row}))

    def answer(self, question: Question) -> str:
        own, shared = self._weights(question.character), self._weights(SHARED)
        scores = dict.fromkeys(question.options, 0.0)
        for feature in question.context:
            for option, weight in own.get(feature, ()):
                if option in scores:
                    scores[option] += weight
        for feature, option in question.votes:
            for _, weight in shared.get(feature, ()):
                scores[option] += weight
        return max(scores, key=scores.__getitem__)
