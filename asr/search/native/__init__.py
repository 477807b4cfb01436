"""The default search: a lexicon tree, with the language model applied as words end."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asr.lattice import NO_WORD, Lattice, Weights
from asr.lattice.paths import within_beam
from asr.search.graph import Graph
from asr.search.native.beams import Beams
from asr.search.native.segments import NEVER, find_segments
from asr.search.native.word_pass import find_words
from lexicons.errors import ModelError

_LEAST_BLANK = -100.0  # so that there is always a path, whatever the model says


@dataclass(frozen=True, slots=True)
class NativeSearch:
    graph: Graph
    beams: Beams = Beams()

    def __call__(self, batch: Sequence[NDArray[np.float32]], weights: Weights) -> list[Lattice]:
        return [self._search(log_probs, weights) for log_probs in batch]

    def _search(self, log_probs: NDArray[np.float32], weights: Weights) -> Lattice:
        graph, beams = self.graph, self.beams
        units = len(graph.spellings.units.symbols)
        if log_probs.shape[1:] != (units,):
            raise ModelError(f"the model has {units} units, but gave scores of {log_probs.shape}")
        rows, steps, removed = skip_blanks(graph.likelihoods(log_probs, weights), beams.blank)
        segments = find_segments(rows, graph.spellings.tree, beams)
        blanks = rows[:, 0].copy()
        found, tokens = find_words(blanks, segments, graph, weights, beams)
        most = beams.density * (len(rows) + 10)
        found = found.take(
            within_beam(found["source"], found["target"], found["gain"], beams.lattice, most)
        )
        ending = found["word"] == NO_WORD
        found["acoustic"][ending] += removed

        lengths = graph.forest.variants(found["word"][~ending])["length"]
        trail = np.empty(lengths.sum(), np.intp)  # the token of each syllable
        token, place = found["token"][~ending], lengths.cumsum() - 1
        while len(token):
            trail[place] = token
            longer = lengths > 1
            token, place = tokens["previous"][token[longer]], place[longer] - 1
            lengths = lengths[longer] - 1
        return graph.lattice(found, steps[tokens["first"][trail]], steps[tokens["last"][trail]])


def skip_blanks(
    log_probs: NDArray[np.float32], beam: float
) -> tuple[NDArray[np.float32], NDArray[np.intp], float]:
    """Shrink each run of sure blanks to one row, and take each row's best score off it.

    Returns the rows, the step of each, and the sum that was taken off.
    """
    spoken = log_probs[:, 1:].max(1)
    best = np.maximum(spoken, log_probs[:, 0])
    if not np.isfinite(best).all():
        raise ModelError("the acoustic model gave scores that are not numbers")
    live = spoken > log_probs[:, 0] - beam
    kept = live.copy()
    kept[1:] |= live[:-1]
    steps = np.flatnonzero(kept)
    rows = np.ascontiguousarray(log_probs[steps] - best[steps, None], np.float32)
    rows[~live[steps], 1:] = NEVER
    rows[:, 0] = rows[:, 0].clip(_LEAST_BLANK)
    return rows, steps, float(best.sum())
