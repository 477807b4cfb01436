import numpy as np
import pytest

from tone.maxent import fit_maxent, log_softmax

TRUE = np.array([[2.0, 0, -2], [-1, 2, -1]])


def sample(count, flipped=0.0):
    rng = np.random.default_rng(0)
    features = rng.normal(0, 1, (count, 2))
    labels = (features @ TRUE + rng.gumbel(size=(count, 3))).argmax(axis=1)
    noisy = np.where(rng.random(count) < flipped, rng.integers(3, size=count), labels)
    return (
        {"x": (100 * features + 50).astype(np.float32)},
        noisy,
        np.exp(log_softmax(features @ TRUE)),
    )


def test_fitting_recovers_the_true_probabilities_at_any_feature_scale():
    groups, labels, truth = sample(5000)
    found = np.exp(fit_maxent(groups, labels, 3, {"x": 0.1}).log_probs(groups))
    assert np.abs(found - truth).mean() < 0.015


def test_allowing_for_wrong_labels_restores_confidence():
    groups, labels, truth = sample(5000, flipped=0.2)
    fits = [fit_maxent(groups, labels, 3, {"x": 0.1}, noise=noise) for noise in (0, 0.2)]
    timid, robust = (np.abs(np.exp(fit.log_probs(groups)) - truth).mean() for fit in fits)
    assert robust < 0.02 < 0.05 < timid


def test_an_unseen_class_and_a_constant_feature_stay_finite():
    groups = {"x": np.ones((6, 1), np.float32)}
    found = fit_maxent(groups, np.array([0, 0, 0, 0, 1, 1]), 3, {"x": 1.0}).log_probs(groups)
    assert np.isfinite(found).all() and np.exp(found[0]) == pytest.approx(
        [2 / 3, 1 / 3, 0], abs=0.03
    )
