"""The CTC model's output units, and how a syllable is spelled in them."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from lexicons.language import Language
from lexicons.support.plugins import Registry
from lexicons.words import Syllable

BLANK = "<blank>"


class Units(Protocol):
    """A symbol is a phone, a rime and contour such as `ao:3`, or several joined by spaces."""

    symbols: Sequence[str]  # the blank first

    def __init__(self, symbols: Sequence[str]) -> None: ...

    @classmethod
    def learn(cls, language: Language, syllables: Iterable[Syllable], size: int) -> "Units":
        """Units for every syllable of `language`. `size` and the sample guide learned units."""

    def spell(self, phones: Sequence[str], contour: str) -> tuple[int, ...]:
        """One syllable's unit numbers. No unit spans two syllables."""


def toned(phones: Sequence[str], contour: str) -> list[str]:
    onset, rime, *coda = phones
    return [onset, f"{rime}:{contour}", *coda]


def toned_inventory(language: Language) -> list[str]:
    rimes = [f"{rime}:{contour}" for rime in language.rimes for contour in language.contours]
    return [BLANK, *language.onsets, *rimes, *language.codas]


class TonedUnits:
    """Onsets, and every rime in every contour."""

    def __init__(self, symbols: Sequence[str]) -> None:
        self.symbols = symbols
        self._numbers = {symbol: number for number, symbol in enumerate(symbols)}

    @classmethod
    def learn(cls, language: Language, syllables: Iterable[Syllable], size: int) -> Units:
        return cls(toned_inventory(language))

    def spell(self, phones: Sequence[str], contour: str) -> tuple[int, ...]:
        return tuple(self._numbers[symbol] for symbol in toned(phones, contour))


class TonelessUnits(TonedUnits):
    """Onsets and rimes, with no tone."""

    @classmethod
    def learn(cls, language: Language, syllables: Iterable[Syllable], size: int) -> Units:
        return cls([BLANK, *language.onsets, *language.rimes, *language.codas])

    def spell(self, phones: Sequence[str], contour: str) -> tuple[int, ...]:
        return tuple(self._numbers[phone] for phone in phones)


UNITS: Registry[type[Units]] = Registry(
    "units",
    {
        "toned": "asr.units:TonedUnits",
        "toneless": "asr.units:TonelessUnits",
        "pieces": "asr.units.pieces:PieceUnits",
    },
)
