from itertools import groupby, product

import numpy as np
import pytest

from asr.alignment.viterbi import CtcGraph, Jumps, best_arcs


def chain(emits, tolls):
    nodes = np.arange(len(emits) + 1, dtype=np.int32)
    return CtcGraph(nodes[:-1], nodes[1:], np.array(emits, np.int32), tolls, 0 * nodes, nodes)


@pytest.mark.parametrize("seed", range(30))
def test_the_path_is_the_best_of_all_that_wait_stay_and_jump(seed):
    rng = np.random.default_rng(seed)
    emits, tolls, steps = rng.integers(1, 4, 3), rng.uniform(0, 2, 3), rng.integers(0, 6)
    scores = rng.normal(0, 3, (steps, 4)).astype(np.float32)
    jumps = Jumps(rng.uniform(1, 2, (2, 4)), rng.uniform(0, 0.5, 2))

    def jump(first, last):
        costs = jumps.ends[:, first] + jumps.ends[:, last] + jumps.passing * (last - first)
        return 0 if first == last else costs.min() if first < last else np.inf

    def total(path):
        taken = [arc for arc, _ in groupby(path) if arc >= 0]
        gaps = zip([0, *(arc + 1 for arc in taken)], [*taken, len(emits)], strict=True)
        emitted = sum(
            row[emits[arc] if arc >= 0 else 0] for row, arc in zip(scores, path, strict=True)
        )
        return emitted - tolls[taken].sum() - sum(jump(*gap) for gap in gaps)

    found = best_arcs(scores, chain(emits, tolls), jumps)
    best = max(map(total, product(range(-1, len(emits)), repeat=steps)))
    assert total(found.tolist()) == pytest.approx(best, abs=1e-4)
