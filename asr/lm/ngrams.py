"""A back-off model as plain sorted tables: the form that is estimated, adapted and written."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]
NEVER = -99 * float(np.log(10))  # how ARPA files write the log of zero


@dataclass(frozen=True, slots=True)
class Level:
    """The n-grams of one order, sorted by prefix and then by word. Logs are natural."""

    prefix: Indices  # the n-gram without its last word: a row of the level below; 0 for unigrams
    word: Indices
    log_prob: NDArray[np.float32]
    backoff: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.word)

    def find(self, prefix: Indices, word: Indices) -> Indices:
        """The row of each n-gram, or -1. A prefix of -1 is never found."""
        if not len(self):
            return np.full(len(word), -1)
        keys, wanted = key_of(self.prefix, self.word), key_of(prefix, word)
        order = np.argsort(wanted)  # sorted queries stay in the cache: several times faster
        rows = np.empty_like(order)
        rows[order] = np.minimum(np.searchsorted(keys, wanted[order]), len(keys) - 1)
        return np.where(keys[rows] == wanted, rows, -1)


def key_of(prefix: Indices, word: Indices) -> Indices:
    """One number for each n-gram of a level, in the level's order."""
    return prefix << 31 | word


def split_key(keys: Indices) -> tuple[Indices, Indices]:
    return keys >> 31, keys & (1 << 31) - 1


def union(keys: Sequence[Indices]) -> tuple[Indices, list[Indices]]:
    """The distinct keys of several sorted lists, and the place of each list's keys among them."""
    every = np.sort(np.concatenate(keys), kind="stable")  # which merges sorted runs
    distinct = every[np.diff(every, prepend=-1) != 0]
    return distinct, [np.searchsorted(distinct, some) for some in keys]


@dataclass(frozen=True, slots=True)
class Ngrams:
    words: Sequence[str]  # `RESERVED` first
    levels: Sequence[Level]  # row i of the first is word i

    def spell(self, order: int, rows: Indices | slice = slice(None)) -> Indices:
        """The words of n-grams of this order, (n-grams, order)."""
        columns = []
        for level in reversed(self.levels[:order]):
            columns.append(level.word[rows])
            rows = level.prefix[rows]
        return np.stack(columns[::-1], axis=1)

    def locate(self, grams: Indices) -> Indices:
        """The row of each of (n-grams, order) in its level, or -1."""
        if grams.shape[1] > len(self.levels):
            return np.full(len(grams), -1)
        rows = grams[:, 0]
        for level, word in zip(self.levels[1:], grams.T[1:], strict=False):
            rows = level.find(rows, word)
        return rows

    def log_probs(self, grams: Indices) -> NDArray[np.float32]:
        """Log P(last word | the others) for each of (n-grams, order), backing off as needed."""
        grams = grams[:, -len(self.levels) :]
        order = grams.shape[1]
        if order == 1:
            return self.levels[0].log_prob[grams[:, 0]]
        history = self.locate(grams[:, :-1])
        rows = self.levels[order - 1].find(history, grams[:, -1])
        found = rows >= 0
        log_probs = np.empty(len(grams), np.float32)
        log_probs[found] = self.levels[order - 1].log_prob[rows[found]]
        log_probs[~found] = self.log_probs(grams[~found, 1:])
        backs_off = ~found & (history >= 0)
        log_probs[backs_off] += self.levels[order - 2].backoff[history[backs_off]]
        return log_probs

    def histories(self) -> list[NDArray[np.bool_]]:
        """For each level, the n-grams that change what comes next: the states of a search."""
        marks = []
        for level, above in zip(self.levels, self.levels[1:], strict=False):
            marks.append(level.backoff != 0)
            marks[-1][above.prefix] = True
        return [*marks, np.zeros(len(self.levels[-1]), bool)]


def single(values: NDArray[np.floating]) -> NDArray[np.float32]:
    return values.astype(np.float32)
