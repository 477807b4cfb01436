"""The fewest errors that any path of a lattice makes: the limit for every rescorer."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from asr.lattice import NO_WORD, Lattice


def oracle_errors(
    lattice: Lattice, reference: Sequence[str], tokens: Callable[[str], Sequence[str]] = list
) -> int:
    """The least edit distance from `reference`. `tokens` cuts a word into what is counted."""
    places = np.arange(len(reference) + 1)
    wanted = np.array(reference, np.str_)
    # For each node and each length of the reference so far, the fewest errors.
    errors = np.full((lattice.nodes, len(places)), np.iinfo(np.int32).max)
    errors[0] = places
    mismatches: dict[int, list[NDArray[np.bool_]]] = {NO_WORD: []}
    for source, target, word in lattice.arcs[["source", "target", "word"]].tolist():
        if word not in mismatches:
            mismatches[word] = [wanted != token for token in tokens(lattice.words.text(word))]
        row = errors[source]
        for mismatch in mismatches[word]:
            substituted, row = row[:-1] + mismatch, row + 1
            np.minimum(row[1:], substituted, out=row[1:])
            row = np.minimum.accumulate(row - places) + places
        np.minimum(errors[target], row, out=errors[target])
    return int(errors[-1, -1])
