"""Fitting the log-linear models that choose readings and traditional forms."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from lexicons.mandarin.loglinear import SHARED, Question

PENALTY = 0.1
LEAST_WEIGHT = 0.08


class Case(NamedTuple):
    question: Question
    answer: str
    weight: float


def fit(training: list[Case]) -> str:
    """The model's text. Each option of each case is a row of features."""
    numbers: dict[tuple[str, str, str], int] = {}
    columns, ends, right = [], [0], []
    for (character, options, votes, context), answer, _ in training:
        for option in options:
            keys = [(character, feature, option) for feature in context]
            keys += [(SHARED, feature, SHARED) for feature, voted in votes if voted == option]
            columns += [numbers.setdefault(key, len(numbers)) for key in keys]
            ends.append(len(columns))
            right.append(option == answer)
    design = csr_matrix((np.ones(len(columns)), columns, ends))
    sizes = [len(case.question.options) for case in training]
    weights = _solve(design, np.array(right), sizes, np.array([case.weight for case in training]))
    blocks: dict[str, list[str]] = {}
    for (character, feature, option), weight in sorted(zip(numbers, weights, strict=True)):
        if abs(weight) >= LEAST_WEIGHT and "\n" not in feature and "\t" not in feature:
            blocks.setdefault(character, [character]).append(f"{feature}\t{option}\t{weight:.1f}")
    return "\n\n".join("\n".join(lines) for lines in blocks.values())


def _solve(design, right, sizes, importance) -> np.ndarray:
    starts, per_row = np.cumsum([0, *sizes[:-1]]), np.repeat(importance, sizes)
    scale = 1 / np.sqrt(PENALTY + 0.05 * (design.T @ per_row))  # common features move slowly

    def loss(scaled):
        weights = scale * scaled
        scores = design @ weights
        totals = np.logaddexp.reduceat(scores, starts)
        error = np.exp(scores - np.repeat(totals, sizes)) - right
        value = importance @ (totals - scores[right]) + 0.5 * PENALTY * weights @ weights
        return value, scale * (design.T @ (per_row * error) + PENALTY * weights)

    options = {"maxiter": 40, "maxcor": 5}
    return scale * minimize(loss, 0 * scale, jac=True, method="L-BFGS-B", options=options).x
