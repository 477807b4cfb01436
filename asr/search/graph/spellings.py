"""The distinct unit sequences that a lexicon's syllables are spelled with."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr.lm.lexicon import starts
from asr.search.graph.tree import build_tree
from asr.units import Units
from lexicons.errors import ModelError

Sound = tuple[str, str]  # a syllable's phones joined by spaces, and its contour


class UnitTree(NamedTuple):
    """The spellings as a prefix tree over units."""

    units: NDArray[np.int32]  # (nodes,)
    children: NDArray[np.int32]  # (nodes + 1,)
    spellings: NDArray[np.int32]  # (nodes,) the spelling that ends here, or -1
    opens: NDArray[np.bool_]  # (units,) whether a syllable can start with the unit
    closes: NDArray[np.bool_]  # (units,) whether one can end with it


@dataclass(frozen=True, eq=False)
class Spellings:
    """Sounds that the units can't tell apart share a spelling, so they are searched once."""

    units: Units
    numbers: dict[tuple[int, ...], int] = field(default_factory=dict)

    def extended(self, sounds: Iterable[Sound]) -> tuple["Spellings", NDArray[np.int32]]:
        """These spellings and those of `sounds`, and the number of each sound's spelling."""
        numbers = dict(self.numbers)
        found = [numbers.setdefault(self._spell(*sound), len(numbers)) for sound in sounds]
        grown = len(numbers) > len(self.numbers)
        return Spellings(self.units, numbers) if grown else self, np.array(found, np.int32)

    @cached_property
    def sequences(self) -> Sequence[tuple[int, ...]]:
        return list(self.numbers)

    @cached_property
    def tree(self) -> UnitTree:
        lengths = np.array([len(units) for units in self.sequences], np.int32)
        flat, offsets = np.fromiter(chain.from_iterable(self.sequences), np.int32), starts(lengths)
        tree = build_tree(flat, offsets, lengths)
        spellings = np.full(len(tree.labels), -1, np.int32)
        spellings[tree.ends] = np.arange(len(lengths))
        opens, closes = np.zeros((2, len(self.units.symbols)), np.bool_)
        opens[flat[offsets]] = True
        closes[flat[offsets + lengths - 1]] = True
        return UnitTree(tree.labels, tree.children, spellings, opens, closes)

    def _spell(self, phones: str, contour: str) -> tuple[int, ...]:
        try:
            units = self.units.spell(phones.split(), contour)
        except (KeyError, ValueError):
            units = ()
        if not units or min(units) < 1 or max(units) >= len(self.units.symbols):
            raise ModelError(f'the model\'s units can\'t spell "{phones}" in the tone "{contour}"')
        return units
