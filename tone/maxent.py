"""A maximum-entropy classifier whose features come in named groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Groups = Mapping[str, NDArray[np.float32]]  # each (examples, features)


def log_softmax(logits: NDArray[np.floating]) -> NDArray[np.floating]:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True)))


@dataclass(frozen=True, slots=True)
class MaxEnt:
    weights: Groups  # each (features, classes), for features as they are measured
    scales: Groups  # each (features,): their standard deviations in the training data
    bias: NDArray[np.float32]  # (classes,)

    def log_probs(self, groups: Groups) -> NDArray[np.floating]:
        logits = sum((groups[name] @ w for name, w in self.weights.items()), self.bias[None])
        return log_softmax(logits)


def fit_maxent(
    groups: Groups,
    labels: NDArray[np.integer],
    classes: int,
    penalties: Mapping[str, float],
    *,
    noise: float = 0.0,
) -> MaxEnt:
    """Fit on the groups named in `penalties`, each with that L2 penalty on standardised weights.

    `noise` is the share of labels taken to be wrong. Labels made from text miss what the speaker
    really did, and without this the probabilities would stay timid on clear speech.
    """
    from scipy.optimize import minimize

    sizes = [groups[name].shape[1] for name in penalties]
    design = np.hstack([*(groups[name] for name in penalties), np.ones((len(labels), 1))])
    mean, scale = design.mean(axis=0), design.std(axis=0)
    mean[-1], scale[scale < 1e-6] = 0.0, 1.0
    design = ((design - mean) / scale).astype(np.float32)
    # A slight penalty on the bias keeps a class that was never seen finite.
    penalty = np.repeat([*penalties.values(), 0.05], [*sizes, 1])[:, None]
    rows = np.arange(len(labels))
    # Solving in coordinates that whiten the correlated features takes a tenth of the steps.
    curvature = 0.05 * design.T @ design + np.diag(penalty[:, 0])
    whiten = np.linalg.inv(np.linalg.cholesky(curvature)).T

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weights = whiten @ flat.reshape(-1, classes)
        error = np.exp(log_softmax((design @ weights.astype(np.float32)).astype(np.float64)))
        honest = (1 - noise) * error[rows, labels]
        likelihood = honest + noise / classes + 1e-30
        error[rows, labels] -= 1
        error *= (honest / likelihood)[:, None]
        gradient = design.T @ error.astype(np.float32) + penalty * weights
        value = 0.5 * (penalty * weights**2).sum() - np.log(likelihood).sum()
        return value, (whiten.T @ gradient).ravel()

    start = np.zeros(design.shape[1] * classes)
    found = minimize(
        loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200, "ftol": 1e-6}
    )
    weights = whiten @ found.x.reshape(-1, classes) / scale[:, None]
    bias = (weights[-1] - mean @ weights).astype(np.float32)
    names = list(penalties)
    return MaxEnt(_split(weights, names, sizes), _split(scale, names, sizes), bias)


def _split(rows: NDArray[np.floating], names: Sequence[str], sizes: Sequence[int]) -> Groups:
    parts = np.split(rows.astype(np.float32), np.cumsum(sizes, dtype=int))
    return dict(zip(names, parts[:-1], strict=True))
