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

    def _parse(self, character: str) -> Mapping[tuple[str, str], float]:
        rows = (line.split("\t") for line in self._blocks.get(character, "").splitlines())
        return {(feature, option): float(weight) for feature, option, weight in rows}

    def _answers(self, character: str) -> tuple[str, ...]:
        return tuple(sorted({option for _, option in self._weights(character)}))

    def answer(self, question: Question) -> str:
        own, shared = self._weights(question.character), self._weights(SHARED)
        scores = {
            option: sum([own.get((feature, option), 0.0) for feature in question.context])
            for option in question.options
        }
        for feature, option in question.votes:
            scores[option] += shared.get((feature, SHARED), 0.0)
        return max(scores, key=scores.__getitem__)
