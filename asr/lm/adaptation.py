"""Laying a model of a little text of the right kind over a general model.

At each order the small model speaks first, and hands what it leaves for unseen words to the
general model, which hands its own remainder to the order below. So a history that the small text
knows well follows that text, and one that it never saw keeps the general model's n-grams. On
Common Voice this gives 8% less perplexity than mixing the two models with one weight.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asr.lm.lookup import START, UNKNOWN
from asr.lm.ngrams import NEVER, Indices, Level, Ngrams, key_of, single, split_key, union

_NONE = Level(*np.zeros((2, 0), np.int64), *np.zeros((2, 0), np.float32))


def overlay(general: Ngrams, own: Ngrams, weight: float) -> Ngrams:
    """`own.words` starts with `general.words`. `weight` is the share of `own` in the unigrams;
    n-grams of order n get n times as much."""
    word_count = len(own.words)
    prob = np.exp(own.levels[0].log_prob, dtype=np.float64)
    prob = weight * np.maximum(prob - prob[UNKNOWN], 0)  # less the share that every word gets
    prob[: len(general.words)] += (1 - prob.sum()) * np.exp(general.levels[0].log_prob)
    log_prob = single(np.log(np.maximum(prob / prob.sum(), 1e-30)))
    log_prob[START] = NEVER
    levels = [Level(own.levels[0].prefix, own.levels[0].word, log_prob, np.zeros_like(log_prob))]
    sources = [_Source(general, np.arange(len(general.words))), _Source(own, np.arange(word_count))]
    for order in range(2, max(len(general.levels), len(own.levels)) + 1):
        keys = union([source.keys(order) for source in sources])[0]
        prefix, word = split_key(keys)
        histories = len(levels[-1])
        below = Ngrams(own.words, levels)
        lower = np.exp(below.log_probs(np.c_[below.spell(order - 1, prefix)[:, 1:], word]))
        prob, backoff = lower.astype(np.float64), np.ones(histories)
        for source, share in zip(sources, (1.0, min(weight * order, 1.0)), strict=True):
            direct, spare = source.parts(order, keys, histories)
            spare = 1 - share + share * spare
            prob, backoff = share * direct + spare[prefix] * prob, spare * backoff
        # The total is already one, unless the general model was rounded or isn't interpolated.
        unseen = np.maximum(1 - np.bincount(prefix, lower, histories), 0)
        total = np.maximum(np.bincount(prefix, prob, histories) + backoff * unseen, 1e-30)
        levels[-1].backoff[prefix] = np.log(np.maximum(backoff / total, 1e-30))[prefix]
        log_prob = single(np.log(np.maximum(prob / total[prefix], 1e-30)))
        levels.append(Level(prefix, word, log_prob, np.zeros_like(log_prob)))
    return Ngrams(own.words, levels)


@dataclass(slots=True)
class _Source:
    """One of the two models, walked from its bigrams up."""

    ngrams: Ngrams
    rows: Indices  # where its n-grams of the order last merged are in the result

    def keys(self, order: int) -> Indices:
        level = self._level(order)
        return key_of(self.rows[level.prefix], level.word)

    def parts(
        self, order: int, keys: Indices, histories: int
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """What each n-gram of the result has beyond its back-off, and each history's back-off."""
        level, below = self._level(order), self._level(order - 1)
        direct, spare = np.zeros(len(keys)), np.ones(histories)
        spare[self.rows] = np.exp(below.backoff)
        self.rows = np.searchsorted(keys, self.keys(order))
        if len(level):
            lower = self.ngrams.log_probs(self.ngrams.spell(order)[:, 1:])
            backed_off = np.exp(below.backoff[level.prefix] + lower)
            direct[self.rows] = np.maximum(np.exp(level.log_prob) - backed_off, 0)
        return direct, spare

    def _level(self, order: int) -> Level:
        return self.ngrams.levels[order - 1] if order <= len(self.ngrams.levels) else _NONE
