"""How much a layer's states say about tone, by a small classifier tested on unheard speakers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn import metrics
from sklearn.model_selection import GroupKFold

from tone.maxent import fit_maxent

FOLDS = 3
FEWEST_VOWELS = 5  # of each kind, for a vowel to be compared
_PENALTY = 100.0
_SHUFFLES = 999


@dataclass(frozen=True, slots=True)
class Labels:
    """One number a syllable in each array."""

    tones: NDArray[np.intp]  # places in `names`
    rimes: NDArray[np.intp]
    folds: NDArray[np.intp]
    names: Sequence[str]
    neutral: int


@dataclass(frozen=True, slots=True)
class Scores:
    accuracy: float
    matthews: float
    f1: dict[str, float]  # of each class that occurs


@dataclass(frozen=True, slots=True)
class LayerScores:
    layer: int
    tones: Scores
    full: Scores | None  # among the full tones alone
    neutral: Scores | None  # neutral against full; None unless both occur
    rime_accuracy: float  # shows where the layer stands on sounds other than tone


@dataclass(frozen=True, slots=True)
class VowelCodes:
    rime: str
    full: int  # syllables
    neutral: int
    full_code: tuple[int, ...]  # the commonest entry of each codebook
    neutral_code: tuple[int, ...]
    distance: float  # 1 - cosine, between the two kinds' mean codevectors
    p_value: float  # how often shuffled labels give as great a distance


def pooled(states: NDArray[np.float32], spans: NDArray[np.integer]) -> NDArray[np.float32]:
    """The mean state over each [start, end) span."""
    return np.stack([states[start:end].mean(axis=0) for start, end in spans])


def assign_folds(groups: Sequence[object]) -> NDArray[np.intp]:
    """Folds of about equal size that keep each group whole."""
    folds = np.zeros(len(groups), np.intp)
    for fold, (_, held) in enumerate(GroupKFold(FOLDS).split(folds, groups=groups)):
        folds[held] = fold
    return folds


def probe_layer(layer: int, states: NDArray[np.float32], labels: Labels) -> LayerScores:
    """`states` has a row for each syllable."""
    tones, full = labels.tones, labels.tones != labels.neutral
    log_probs = _held_out(states, tones, len(labels.names), labels.folds)
    rimes = _held_out(states, labels.rimes, labels.rimes.max() + 1, labels.folds).argmax(axis=1)
    among_full = neutral = None
    if full.any():
        barred = np.arange(len(labels.names)) == labels.neutral
        guesses = np.where(barred, -np.inf, log_probs[full]).argmax(axis=1)
        among_full = _scores(tones[full], guesses, labels.names)
    if full.any() and not full.all():
        kinds = full.astype(np.intp)
        guesses = _held_out(states, kinds, 2, labels.folds).argmax(axis=1)
        neutral = _scores(kinds, guesses, ("neutral", "full"))
    every = _scores(tones, log_probs.argmax(axis=1), labels.names)
    return LayerScores(layer, every, among_full, neutral, float(np.mean(rimes == labels.rimes)))


def _held_out(
    states: NDArray[np.float32], truth: NDArray[np.intp], classes: int, folds: NDArray[np.intp]
) -> NDArray[np.float64]:
    """Each syllable's log-probabilities, from a classifier fitted on the other folds."""
    log_probs = np.zeros((len(truth), classes))
    for fold in np.unique(folds):
        held = folds == fold
        model = fit_maxent({"states": states[~held]}, truth[~held], classes, {"states": _PENALTY})
        log_probs[held] = model.log_probs({"states": states[held]})
    return log_probs


def _scores(truth: NDArray[np.intp], guesses: NDArray[np.intp], names: Sequence[str]) -> Scores:
    present = np.unique(truth)
    f1 = metrics.f1_score(truth, guesses, labels=present, average=None, zero_division=0)
    return Scores(
        float(metrics.accuracy_score(truth, guesses)),
        float(metrics.matthews_corrcoef(truth, guesses)) if len(present) > 1 else 0.0,
        {names[number]: float(score) for number, score in zip(present, f1, strict=True)},
    )


def compare_codes(
    codes: NDArray[np.integer], codebooks: NDArray[np.float32], labels: Labels, rimes: Sequence[str]
) -> list[VowelCodes]:
    """Full against neutral versions of each vowel that has enough of both.

    `codes` is (syllables, codebooks), and `codebooks` is (codebooks, entries, width).
    """
    random = np.random.default_rng(0)
    rows = []
    for number, rime in enumerate(rimes):
        own = codes[labels.rimes == number]
        neutral = labels.tones[labels.rimes == number] == labels.neutral
        counts = int((~neutral).sum()), int(neutral.sum())
        if min(counts) < FEWEST_VOWELS:
            continue
        vectors = codebooks[np.arange(len(codebooks)), own].reshape(len(own), -1).astype(float)
        distance = _distance(vectors, neutral)
        chance = np.array(
            [_distance(vectors, random.permutation(neutral)) for _ in range(_SHUFFLES)]
        )
        p_value = (1 + int((chance >= distance - 1e-9).sum())) / (1 + _SHUFFLES)
        commonest = _commonest(own[~neutral]), _commonest(own[neutral])
        rows.append(VowelCodes(rime, *counts, *commonest, distance, p_value))
    return rows


def _distance(vectors: NDArray[np.float64], chosen: NDArray[np.bool_]) -> float:
    one, other = chosen @ vectors, ~chosen @ vectors
    return float(1 - one @ other / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-12))


def _commonest(codes: NDArray[np.integer]) -> tuple[int, ...]:
    return tuple(int(np.bincount(column).argmax()) for column in codes.T)
