"""A large word tree and a small one, numbered as if they were one.

Words that are added for a single call go into the small tree, so the large one is never copied.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asr.lattice import ranges
from asr.search.graph.word_tree import WordTree, joined

_SMALL = 20_000  # variants. Copying this many takes about a millisecond


@dataclass(frozen=True, slots=True)
class Forest:
    large: WordTree
    small: WordTree  # its variants are numbered after the large tree's
    muted: NDArray[np.bool_]  # for each variant, whether a user's reading has replaced it

    @classmethod
    def of(cls, tree: WordTree) -> "Forest":
        empty = WordTree._make(part[:0] for part in tree)
        return cls(tree, empty, np.zeros(len(tree.variants), np.bool_))

    def __len__(self) -> int:
        return len(self.muted)

    def adding(self, tree: WordTree) -> "Forest":
        small = joined(self.small, tree)
        muted = np.append(self.muted, np.zeros(len(tree.variants), np.bool_))
        if len(small.variants) <= _SMALL:
            return Forest(self.large, small, muted)
        merged = Forest.of(joined(self.large, small))
        return Forest(merged.large, merged.small, muted)

    def whole(self) -> WordTree:
        """One tree in new arrays, in which a muted variant has a prior of -inf."""
        tree = joined(self.large, self.small)
        tree.variants["prior"][self.muted] = -np.inf
        return tree

    def variants(self, numbers: NDArray[np.integer]) -> NDArray[np.void]:
        """Their offsets count on from the large tree's syllables into the small tree's."""
        variants = _take(self.large.variants, self.small.variants, numbers)
        variants["offset"][numbers >= len(self.large.variants)] += len(self.large.syllables)
        return variants

    def syllables(self, variants: NDArray[np.void]) -> NDArray[np.void]:
        """The syllables of these variants, end to end."""
        rows = ranges(variants["offset"], variants["length"])
        return _take(self.large.syllables, self.small.syllables, rows)

    def entry(self, number: int) -> int:
        size = len(self.large.variants)
        tree, place = (self.large, number) if number < size else (self.small, number - size)
        return int(tree.variants["entry"][place])

    def having(self, lm_words: NDArray[np.integer]) -> list[int]:
        """The variants that stand for these words of the language model, muted ones apart."""
        every = np.append(self.large.variants["lm_word"], self.small.variants["lm_word"])
        return list(np.flatnonzero(np.isin(every, lm_words) & ~self.muted).tolist())


def _take(
    first: NDArray[np.void], second: NDArray[np.void], rows: NDArray[np.integer]
) -> NDArray[np.void]:
    """Rows of two arrays that lie end to end."""
    later = rows >= len(first)
    if not later.any():
        return first.take(rows)
    taken = np.empty(len(rows), first.dtype)
    taken[~later], taken[later] = first.take(rows[~later]), second.take(rows[later] - len(first))
    return taken
