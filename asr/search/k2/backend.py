"""Every call into k2.

It imports nothing else of ours and also runs on Python 3.9, because the one k2 on PyPI needs that
version. A graph is an acceptor given as arrays: `arcs` holds rows of (source, target, unit), sorted
by source. State 0 starts, and arcs with the unit -1 lead to the last state, which ends.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import k2
import numpy as np
import torch

Array = Any  # of NumPy, whose typing module is newer than some of k2's builds allow
_CUT_SHORT = -30.0  # the score of ending anywhere but after a word


def compose_ctc(arcs: Array, scores: Array, tags: Array, units: int) -> tuple[Array, Array, Array]:
    """The graph composed with the CTC topology. An arc's tag goes to the first step of its unit,
    and blanks and repeats get 0."""
    graph = _acceptor(arcs, scores)
    graph.tags = torch.tensor(tags)
    composed = k2.connect(k2.compose(_topology(units), k2.arc_sort(graph)))
    composed = k2.arc_sort(composed)
    return composed.arcs.values()[:, :3].numpy(), composed.scores.numpy(), composed.tags.numpy()


class Decoder:
    """A composed graph, on the GPU if k2 can use one."""

    def __init__(self, arcs: Array, scores: Array, tags: Array) -> None:
        # Every state may end, so that no beam and no cut through a word leaves a lattice empty.
        last = int(arcs[:, 1].max())
        others = np.setdiff1d(np.arange(last), arcs[arcs[:, 2] == -1, 0])
        places = arcs[:, 0].searchsorted(others, "right")  # k2 sorts -1 after the units
        exits = np.stack([others, np.full_like(others, last), np.full_like(others, -1)], axis=1)
        graph = _acceptor(np.insert(arcs, places, exits, 0), np.insert(scores, places, _CUT_SHORT))
        graph.tags = torch.tensor(np.insert(tags, places, 0))
        self._device = torch.device("cuda" if k2.with_cuda and torch.cuda.is_available() else "cpu")
        self._graph = k2.create_fsa_vec([k2.arc_sort(graph)]).to(self._device)

    def lattices(
        self, batch: Sequence[Array], search_beam: float, lattice_beam: float, most_states: int
    ) -> list[tuple[Array, Array]]:
        """For each array of (steps, units), rows of (source, target, unit, step, tag) by step,
        and their scores."""
        padded = torch.nn.utils.rnn.pad_sequence([torch.tensor(rows) for rows in batch], True)
        dense, order = _dense(padded.to(self._device), [len(rows) for rows in batch])
        lattices = k2.intersect_dense_pruned(
            self._graph, dense, search_beam, lattice_beam, 30, most_states, frame_idx_name="steps"
        )
        table = torch.column_stack([lattices.arcs.values()[:, :3], lattices.steps, lattices.tags])
        shape = lattices.arcs.shape()
        ends = shape.row_splits(2)[shape.row_splits(1).long()].tolist()
        tables, scores = (np.split(x.cpu().numpy(), ends[1:-1]) for x in (table, lattices.scores))
        return [(tables[place], scores[place]) for place in np.argsort(order)]


def ctc_loss(
    log_probs: torch.Tensor, steps: Sequence[int], graphs: Sequence[tuple[Array, Array]]
) -> tuple[torch.Tensor, torch.Tensor]:
    """The summed loss of (batch, steps, units) over each row's (arcs, scores), and its gradient.

    A row with too few steps for any path of its graph adds nothing.
    """
    device = log_probs.device if k2.with_cuda else torch.device("cpu")
    leaf = log_probs.detach().float().to(device).requires_grad_()
    with torch.enable_grad():
        dense, order = _dense(leaf, steps)
        readings = k2.create_fsa_vec([_acceptor(*graphs[row]) for row in order]).to(device)
        looped = k2.arc_sort(k2.add_epsilon_self_loops(readings))
        topology = _topology(leaf.shape[2]).to(device)
        composed = k2.compose(topology, looped, treat_epsilons_specially=False)
        totals = k2.intersect_dense(composed, dense, 1e4).get_tot_scores(True, True)
        loss = -totals[totals.isfinite()].sum()
        (gradient,) = torch.autograd.grad(loss, leaf)
    return loss.detach().float().to(log_probs.device), gradient.to(log_probs.device)


def _acceptor(arcs: Array, scores: Array) -> k2.Fsa:
    bits = scores.astype(np.float32).view(np.int32)
    return k2.Fsa(torch.from_numpy(np.column_stack([arcs.astype(np.int32), bits])))


def _topology(units: int) -> k2.Fsa:
    return k2.arc_sort(k2.ctc_topo(units - 1))


def _dense(log_probs: torch.Tensor, steps: Sequence[int]) -> tuple[k2.DenseFsaVec, list[int]]:
    """k2 wants the longest row first. The list says which row comes at each place."""
    order = sorted(range(len(steps)), key=lambda row: -steps[row])
    segments = torch.tensor([[row, 0, steps[row]] for row in order], dtype=torch.int32)
    return k2.DenseFsaVec(log_probs, segments), order
