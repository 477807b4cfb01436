"""Mixing models of several kinds of text into one.

A text's weight is only where it starts. After each history the weights lean towards the texts in
which that history is likeliest (Bayesian interpolation), so dialogue says what follows 你觉得, and
the encyclopaedia what follows 位于.
"""

from collections.abc import Sequence

import numpy as np

from asr.lm.bulk import advance_all
from asr.lm.lookup import END, START, UNKNOWN, score_words
from asr.lm.ngrams import NEVER, Level, Ngrams, key_of, single, split_key, union
from asr.lm.packing import pack

_LEAN = 0.5  # the power of a history's probability. At 1, the smallest texts are trusted too far
_LEAST_WEIGHT = 0.005  # so that a text that dev doesn't need still covers what dev lacks
_ROUNDS = 100


def mix(models: Sequence[Ngrams], weights: Sequence[float]) -> Ngrams:
    """One back-off model with the n-grams of all. They have the same words and order."""
    if len(models) == 1:
        return models[0]
    packed = [pack(model) for model in models]
    levels: list[Level] = []
    # For each model and each n-gram of the last level: the state after it, and the model's share.
    states, shares = np.zeros((len(models), 1), np.int64), np.array(weights, np.float32)[:, None]
    rows = [np.zeros(1, np.int64)] * len(models)
    for order, given in enumerate(zip(*(model.levels for model in models), strict=True), 1):
        keys, rows = union([key_of(r[x.prefix], x.word) for r, x in zip(rows, given, strict=True)])
        prefix, word = split_key(keys)
        states, shares = states[:, prefix], shares[:, prefix]
        prob = np.zeros(len(word))
        for number, lm in enumerate(packed):
            log_prob, states[number] = advance_all(lm, states[number].copy(), word)
            prob += shares[number] * np.exp(log_prob)
            shares[number] *= np.exp(_LEAN * np.where(word == START, 0, log_prob))
        shares /= shares.sum(axis=0)
        if levels:
            below = Ngrams(models[0].words, levels)
            lower = np.exp(below.log_probs(np.c_[below.spell(order - 1, prefix)[:, 1:], word]))
            left, lower_left = (
                np.maximum(1 - np.bincount(prefix, seen), 1e-6) for seen in (prob, lower)
            )
            levels[-1].backoff[prefix] = np.log(left / lower_left)[prefix]
        mixed = single(np.log(np.maximum(prob, 1e-30)))
        levels.append(Level(prefix, word, mixed, np.zeros_like(mixed)))
    levels[0].log_prob[START] = NEVER
    return Ngrams(models[0].words, levels)


def best_weights(models: Sequence[Ngrams], sentences: Sequence[Sequence[str]]) -> list[float]:
    """The weights under which the sentences are likeliest, by expectation-maximisation."""
    numbers = {word: number for number, word in enumerate(models[0].words)}
    words = np.array([n for s in sentences for n in (*(numbers.get(w, UNKNOWN) for w in s), END)])
    probs = np.exp([score_words(pack(model), words)[words != UNKNOWN] for model in models])
    weights = np.ones(len(models))
    for _ in range(_ROUNDS):
        shares = weights[:, None] * probs
        weights = (shares / shares.sum(axis=0)).mean(axis=1)
    return list(np.maximum(weights, _LEAST_WEIGHT).tolist())
