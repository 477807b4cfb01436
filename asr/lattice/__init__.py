"""The word lattice that every search returns, and the weights that rank its paths."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexicons.errors import ModelError
from lexicons.words import Word

NO_WORD = -1  # the `word` of an arc into the last node. It has no syllables, and scores the ending

ARC = np.dtype(
    [
        ("source", "i4"),
        ("target", "i4"),
        ("word", "i4"),  # a number in `Lattice.words`: one reading in one tone pattern
        ("offset", "i4"),  # its syllables are `Lattice.syllables[offset : offset + length]`
        ("length", "i4"),
        ("acoustic", "f4"),  # the scores are unweighted natural logs
        ("lm", "f4"),
        ("lexicon", "f4"),  # of this reading and tone pattern, given the word
        ("boost", "f4"),  # how strongly a user's lexicon asks for the word; else 0
        ("tone", "f4"),  # 0 until a rescorer fills it
        ("decoder", "f4"),  # 0 unless a pretrained decoder has scored it
        ("proofreader", "f4"),  # the same, for a pretrained model of text
    ]
)
SYLLABLE = np.dtype(
    [
        ("first", "i4"),  # the first step of its first unit
        ("last", "i4"),  # the last step of its last unit
        ("text", "u4"),  # a hash of the syllable as written
        ("contour", "i2"),  # its place in `Language.contours`
        ("role", "i2"),  # its place in `Language.roles`, or -1
    ]
)


@dataclass(frozen=True, slots=True)
class Weights:
    """What each score counts for, beside an acoustic weight of 1."""

    lm: float = 0.9
    lexicon: float = 0.6
    tone: float = 0.0
    word: float = 0.0  # added for each word
    syllable: float = 3.5  # added for each syllable
    boost: float = 4.0
    sharpness: float = 0.5  # scales path scores into posteriors, and changes no ranking
    rarity: float = 0.0  # how far rare units are favoured, before the search
    decoder: float = 0.0
    proofreader: float = 0.0
    wariness: float = 0.0  # how far unclear sound lowers a word's confidence

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> "Weights":
        names = [field.name for field in fields(cls)]
        for name, value in values.items():
            if name not in names:
                raise ModelError(f'unknown weight "{name}": choose from {", ".join(names)}')
            if not isinstance(value, int | float) or not -1000 <= value <= 1000:
                raise ModelError(f'the weight "{name}" is {value!r}, not a number within ±1000')
        return cls(**{name: float(value) for name, value in values.items()})


class Words(Protocol):
    """What the numbers on arcs stand for."""

    def text(self, number: int) -> str: ...

    def word(self, number: int) -> Word:
        """The word as its dictionary has it, before sandhi with its neighbours."""


@dataclass(frozen=True, slots=True)
class Lattice:
    """Paths from node 0 to the last node. There is at least one, though it may have no words.

    Arcs are sorted by source, and every target is greater than its source.
    """

    arcs: NDArray[np.void]  # of ARC
    syllables: NDArray[np.void]  # of SYLLABLE; arcs may share them
    words: Words

    @property
    def nodes(self) -> int:
        return int(self.arcs["source"][-1]) + 2

    def parts(self, weights: Weights) -> dict[str, NDArray[np.float32]]:
        """Each weighted score of every arc."""
        arcs = self.arcs
        length = arcs["length"].astype(np.float32)
        return {
            "acoustic": arcs["acoustic"],
            "lm": weights.lm * arcs["lm"],
            "lexicon": weights.lexicon * arcs["lexicon"],
            "boost": weights.boost * arcs["boost"],
            "tone": weights.tone * arcs["tone"],
            "decoder": weights.decoder * arcs["decoder"],
            "proofreader": weights.proofreader * arcs["proofreader"],
            "length": weights.syllable * length + weights.word * np.sign(length),
        }

    def scores(self, weights: Weights) -> NDArray[np.float64]:
        return np.sum(list(self.parts(weights).values()), 0, np.float64)

    def with_tone(self, tone: ArrayLike) -> "Lattice":
        arcs = self.arcs.copy()
        arcs["tone"] = tone
        return Lattice(arcs, self.syllables, self.words)

    def syllables_of(self, arcs: NDArray[np.integer]) -> NDArray[np.void]:
        """The syllables of these arcs, end to end."""
        return self.syllables.take(ranges(self.arcs["offset"][arcs], self.arcs["length"][arcs]))


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """One path through a lattice."""

    lattice: Lattice
    arcs: NDArray[np.intp]  # one a word, then the ending
    score: float

    @property
    def texts(self) -> list[str]:
        return [self.lattice.words.text(number) for number in self._numbers]

    @property
    def words(self) -> list[Word]:
        return [self.lattice.words.word(number) for number in self._numbers]

    @property
    def syllables(self) -> NDArray[np.void]:
        return self.lattice.syllables_of(self.arcs)

    def parts(self, weights: Weights) -> dict[str, float]:
        """Each weighted score, summed along the path."""
        parts = self.lattice.parts(weights).items()
        return {name: float(scores[self.arcs].sum()) for name, scores in parts}

    @property
    def _numbers(self) -> list[int]:
        return list(self.lattice.arcs["word"][self.arcs[:-1]].tolist())


def ranges(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> NDArray[np.intp]:
    """`range(start, start + length)` for each pair, end to end."""
    ends = np.cumsum(lengths, dtype=np.intp)
    return np.repeat(starts - ends + lengths, lengths) + np.arange(ends[-1] if len(ends) else 0)
