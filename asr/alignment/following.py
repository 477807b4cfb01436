"""Following a text through a recording of any length, holding about a minute of it at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Protocol, TypeVar

import numpy as np

from asr.alignment.aligner import Aligner, Alignment, Phones
from asr.frames import Acoustics

# A long recording is aligned a block at a time, and each block's end again with the next.
_BLOCK_STEPS = 1500
_OVERLAP_STEPS = 500
_LONGEST_OMISSION = 1000  # syllables of text in a row that the speaker may leave out


class _Analysed(Protocol):
    @property
    def acoustics(self) -> Acoustics: ...


S = TypeVar("S", bound=_Analysed)


def follow(
    aligner: Aligner, stretches: Iterable[S], syllables: Sequence[Phones]
) -> Iterator[tuple[S, Alignment]]:
    """Each stretch, with the syllables that end in it. Steps count from the stretch's start."""
    cursor, long = 0, False
    block: list[S] = []
    for stretch in chain(stretches, [None]):
        edges = np.cumsum([0, *(len(held.acoustics.log_probs) for held in block)])
        if block and (stretch is None or edges[-1] >= _BLOCK_STEPS):
            long |= stretch is not None
            first, reach = cursor, cursor + int(edges[-1]) // 2 + _LONGEST_OMISSION
            alignment = aligner.force(
                aligner.toneless(np.vstack([held.acoustics.log_probs for held in block])),
                syllables[first:reach],
                long=long,
                finish=stretch is None and reach >= len(syllables),
            )
            settled = len(block)
            if stretch is not None:
                settled = max(int((edges[1:] <= edges[-1] - _OVERLAP_STEPS).sum()), 1)
            for held, start, end in zip(block[:settled], edges, edges[1:], strict=False):
                part = _between(alignment, start, end, first)
                cursor = int(part.found[-1]) + 1 if len(part.found) else cursor
                yield held, part
            del block[:settled]
        if stretch is not None:
            block.append(stretch)


def _between(alignment: Alignment, start: int, end: int, first: int) -> Alignment:
    here = (alignment.spikes[:, 1] >= start) & (alignment.spikes[:, 1] < end)
    strays = alignment.strays
    return Alignment(
        alignment.found[here] + first,
        np.maximum(alignment.spikes[here] - start, 0),
        alignment.fits[here],
        alignment.confidences[here],
        strays[(strays >= start) & (strays < end)] - start,
    )
