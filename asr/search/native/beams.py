"""How hard the native search prunes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tone.kernels import kernel

Records = Any  # a record array inside a kernel

BINS = 64


class Beams(NamedTuple):
    """Widths are in natural logs below the best rival. Counts are at one syllable boundary."""

    blank: float = 6.5  # a step is skipped if no unit comes this close to the blank
    syllable: float = 16.0  # acoustic score of one syllable
    token: float = 14.5  # parts of words, with the look-ahead
    history: float = 10.0  # word sequences
    margin: float = 2.5  # added to a word's unigram before deciding not to look it up
    lattice: float = 9.5  # whole paths
    span: int = 32  # steps that a syllable and the blanks after it may cover, skipped ones apart
    syllables: int = 320
    tokens: int = 640
    histories: int = 80
    arcs: int = 320
    density: int = 16  # lattice arcs for each step that is not skipped

    def scaled(self, factor: float) -> "Beams":
        """Wider or narrower beams. Counts grow faster than widths."""
        return Beams._make(
            value * factor if isinstance(value, float) else max(2, round(value * factor**3))
            for value in self
        )._replace(span=round(self.span * max(factor, 1)))


@kernel
def rank(
    items: Records, count: int, best: float, width: float, kept: Records, bins: NDArray[np.int32]
) -> int:
    """Fill `kept` with the first `count` items that score within `width` of `best`, best first.

    Returns how many fit. It is a counting sort, so the order within `width / BINS` is arbitrary.
    """
    scale = BINS / width
    for place in range(BINS + 1):
        bins[place] = 0
    for i in range(count):
        depth = max((best - items[i].score) * scale, 0.0)
        if depth < BINS:
            bins[int(depth) + 1] += 1
    for place in range(BINS):
        bins[place + 1] += bins[place]
    for i in range(count):
        depth = max((best - items[i].score) * scale, 0.0)
        if depth < BINS:
            place = bins[int(depth)]
            bins[int(depth)] += 1
            if place < len(kept):
                kept[place] = items[i]
    return int(min(bins[BINS], len(kept)))
