"""Choosing the n-grams that are worth most for their bytes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from asr.lm.counting import Counts
from asr.lm.lookup import END, START
from asr.lm.ngrams import Indices, Level, Ngrams, key_of, single, union
from asr.lm.packing import packed_bytes
from asr.lm.smoothing import Masks, estimates, keep_all
from lexicons.errors import ToneasrError

_STATE_COST = 2.4  # the bytes of a history, in n-grams


def choose_ngrams(
    texts: Sequence[Sequence[Counts]],
    weights: Sequence[float],
    max_bytes: float,
    bits: int,
    doubt: NDArray[np.float32] | None = None,
    beside: Ngrams | None = None,
) -> list[Masks]:
    """What to keep of each text's n-grams, so that their mixture fits in `max_bytes`.

    Each value takes `bits`. An n-gram counts for the sum of its last two words' `doubt`: between
    two words that can't be mistaken it settles nothing. Room is left for `beside`, a model of the
    same words and order.
    """
    rows = _shared_rows(texts)
    worth = [np.zeros(1 + max(r.max(initial=-1) for r in level), np.float32) for level in rows]
    history_worth = [np.full(len(level), -np.inf, np.float32) for level in worth[:-1]]
    for number, (counts, weight) in enumerate(zip(texts, weights, strict=True)):
        scale = np.float32(weight / counts[0].count.sum())
        arc_gains, history_gains = _worth(counts, doubt)
        for level, total, gains in zip(rows, worth, arc_gains, strict=True):
            total[level[number]] += scale * gains
        for level, total, gains in zip(rows, history_worth, history_gains, strict=False):
            places = level[number][gains >= 0]
            total[places] = total[places].clip(0) + scale * gains[gains >= 0]
    arcs, states = [np.sort(level) for level in worth], [np.sort(level) for level in history_worth]
    bigrams: list[Counts | Level] = [level for counts in texts for level in counts[1:2]]
    bigrams += beside.levels[1:2] if beside else ()
    words = 1 + max((int(level.word.max(initial=0)) for level in bigrams), default=0)
    other_arcs = [0, *map(len, beside.levels[1:])] if beside else 0
    other_states = 1 + (sum(map(np.count_nonzero, beside.histories())) if beside else 0)

    def size(threshold: np.float32) -> int:
        kept = (_above(arcs, threshold) + other_arcs).tolist()
        histories = int(_above(states, threshold).sum() + other_states)
        return packed_bytes(words, sum(kept), kept[-1], histories, bits)

    if size(np.float32(-1)) <= max_bytes:
        return [keep_all(counts) for counts in texts]
    low, high = np.float32(1e-22), np.float32(1e15)
    if size(high) > max_bytes:
        raise ToneasrError(
            f"the size limit leaves no room for even the unigrams of {len(arcs[0]):,} words:"
            " raise it, or choose fewer words"
        )
    for _ in range(32):
        middle = np.sqrt(low * high)
        low, high = (middle, high) if size(middle) > max_bytes else (low, middle)
    return [
        [total[level[number]] > high for level, total in zip(rows, worth, strict=True)]
        for number in range(len(texts))
    ]


def likeliest(ngrams: Ngrams, most: int) -> Ngrams:
    """The unigrams, and the `most` longer n-grams that are likeliest to occur."""
    joint = [ngrams.levels[0].log_prob.copy()]
    joint[0][START] = joint[0][END]
    for level in ngrams.levels[1:]:
        joint.append(joint[-1][level.prefix] + np.minimum(level.log_prob, 0))
    if sum(map(len, joint[1:])) <= most:
        return ngrams
    threshold = np.partition(np.concatenate(joint[1:]), -most - 1)[-most - 1]
    levels, renumbered = [ngrams.levels[0]], np.arange(len(ngrams.words))
    for order, level in enumerate(ngrams.levels[1:], 2):
        rows, below = np.flatnonzero(joint[order - 1] > threshold), levels[-1]
        prefix, log_prob = renumbered[level.prefix[rows]], level.log_prob[rows]
        lower = Ngrams(ngrams.words, levels).log_probs(ngrams.spell(order, rows)[:, 1:])
        left, lower_left = (
            np.maximum(1 - np.bincount(prefix, np.exp(logs), len(below)), 1e-3)
            for logs in (log_prob, lower)
        )
        levels[-1] = replace(below, backoff=single(np.log(left / lower_left)))
        levels.append(Level(prefix, level.word[rows], log_prob, np.zeros_like(log_prob)))
        renumbered = np.cumsum(joint[order - 1] > threshold) - 1
    return Ngrams(ngrams.words, levels)


def _shared_rows(texts: Sequence[Sequence[Counts]]) -> list[list[Indices]]:
    """For each order and text, the places of its n-grams among those of all the texts."""
    rows = [[counts[0].word for counts in texts]]
    for levels in zip(*(counts[1:] for counts in texts), strict=True):
        keys = [key_of(r[x.prefix], x.word) for r, x in zip(rows[-1], levels, strict=True)]
        rows.append(union(keys)[1])
    return rows


def _above(levels: Sequence[NDArray[np.float32]], threshold: np.float32) -> Indices:
    return np.array([len(level) - level.searchsorted(threshold, "right") for level in levels], int)


def _worth(
    counts: Sequence[Counts], doubt: NDArray[np.float32] | None
) -> tuple[list[NDArray[np.float32]], list[NDArray[np.float32]]]:
    """The log-likelihood that each n-gram, and each history, gains for its size.

    This is relative entropy, weighted by the discounted count: how often the n-gram should come
    in new text. Each n-gram is worth at least as much as those that it is the prefix of.
    """
    worth = []
    for level, estimate in zip(counts, estimates(counts, keep_all(counts)), strict=True):
        expected = level.count.astype(np.float32) - estimate.discounts[np.minimum(level.count, 3)]
        share = np.clip(estimate.backed_off / np.maximum(estimate.prob, 1e-30), 1e-30, 1)
        worth.append(expected * np.maximum(share - 1 - np.log(share), 0))
    worth[0][:] = np.inf
    if doubt is not None:
        for gains, (below, level) in zip(worth[1:], pairwise(counts), strict=True):
            gains *= doubt[level.word] + doubt[below.word][level.prefix]
    history_worth = []
    for order in range(len(counts) - 1, 0, -1):
        prefix, size = counts[order].prefix, len(worth[order - 1])
        # The best ratio of gain to size that any set of a history's n-grams reaches.
        ratio, parents, gains = np.zeros(size, np.float32), prefix, worth[order]
        for _ in range(4):
            members = np.bincount(parents, minlength=size)
            ratio = single(np.bincount(parents, gains, size) / (members + _STATE_COST))
            pays = gains >= ratio[parents]
            parents, gains = parents[pays], gains[pays]
        worth[order] = np.minimum(worth[order], ratio[prefix])
        worth[order - 1] = np.maximum(worth[order - 1], ratio)
        history_worth.append(np.where(members > 0, ratio, np.float32(-2)))
    for order in range(2, len(counts)):
        worth[order] = np.minimum(worth[order], worth[order - 1][counts[order].prefix])
    return worth, history_worth[::-1]
