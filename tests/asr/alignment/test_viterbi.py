from itertools import groupby, product

import numpy as np
import pytest

from asr.alignment.viterbi import CtcGraph, best_arcs


def chain(emits):
    nodes = np.arange(len(emits) + 1, dtype=np.int32)
    return CtcGraph(nodes[:-1], nodes[1:], np.array(emits, np.int32), 0 * nodes, nodes)


@pytest.mark.parametrize("seed", range(30))
def test_the_path_is_the_best_of_all_that_wait_stay_and_jump(seed):
    rng = np.random.default_rng(seed)
    emits, steps, finish = rng.integers(1, 4, 3), rng.integers(0, 6), bool(seed % 2)
    scores = rng.normal(0, 3, (steps, 4)).astype(np.float32)
    opening, passing = rng.uniform(0, 4, 2)

    def total(path):
        taken = [arc for arc, _ in groupby(path) if arc >= 0]
        gaps = np.diff([-1, *taken, *[len(emits)] * finish]) - 1
        if (gaps < 0).any():
            return -np.inf
        emitted = sum(
            row[emits[arc] if arc >= 0 else 0] for row, arc in zip(scores, path, strict=True)
        )
        return emitted - opening * np.count_nonzero(gaps) - passing * gaps.sum()

    found = best_arcs(scores, chain(emits), jump=(opening, passing), finish=finish)
    best = max(map(total, product(range(-1, len(emits)), repeat=steps)))
    assert total(found.tolist()) == pytest.approx(best, abs=1e-4)
