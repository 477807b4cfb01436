"""Precision, recall and F1 of SE boundaries against a labelled file."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, zip_longest
from pathlib import Path

from lexicons.errors import ToneasrError
from lexicons.support.textfile import read_lines
from lexicons.tibetan.language import Tibetan
from lexicons.tibetan.scanning import all_tokens, clauses
from lexicons.tibetan.units import WIDTHS


@dataclass(frozen=True, slots=True)
class BoundaryScore:
    sentences: int
    reference: int  # boundaries in the labels
    found: int
    correct: int

    @classmethod
    def of(cls, pairs: Iterable[tuple[set[int], set[int]]]) -> "BoundaryScore":
        """From each sentence's labelled and found boundaries."""
        counts = [(1, len(true), len(found), len(true & found)) for true, found in pairs]
        return cls(*map(sum, zip((0, 0, 0, 0), *counts, strict=True)))

    @property
    def precision(self) -> float:
        return self.correct / self.found if self.found else float(not self.reference)

    @property
    def recall(self) -> float:
        return self.correct / self.reference if self.reference else float(not self.found)

    @property
    def f1(self) -> float:
        total = self.reference + self.found
        return 2 * self.correct / total if total else 1.0


def score_boundaries(
    reference: Path, hypothesis: Path | None = None, encoding: str | None = None
) -> BoundaryScore:
    """Files have a sentence a line, with | between units. Without `hypothesis`, ours are scored.

    Boundaries at punctuation and at a sentence's ends are given, so they are not counted.
    """
    labelled = _sentences(reference, encoding)
    if not any("|" in line for _, line in labelled):
        raise ToneasrError(f"{reference}: no SE boundaries were found: write | between units")
    others = _sentences(hypothesis, encoding) if hypothesis else []
    if hypothesis and len(others) != len(labelled):
        raise ToneasrError(
            f"{hypothesis} has {len(others)} sentences but {reference} has {len(labelled)}"
        )
    language = Tibetan()
    pairs = []
    for (where, line), other in zip_longest(labelled, others):
        text = _unmarked(line)
        if other is None:
            found = _our_boundaries(language, text)
        elif _keys(_unmarked(other[1])) == _keys(text):
            found = _marked(other[1])
        else:
            raise ToneasrError(f"{other[0]}: the syllables differ from those at {where}")
        given = {0, *accumulate(len(tokens) for tokens, _ in clauses(text))}
        pairs.append((_marked(line) - given, found - given))
    return BoundaryScore.of(pairs)


def _sentences(path: Path, encoding: str | None) -> list[tuple[str, str]]:
    lines = [
        (f"{path}:{number}", line.replace("｜", "|").strip().split("\t")[-1])
        for number, line in enumerate(read_lines(path, encoding), 1)
        if line.strip() and not line.lstrip().startswith("#")
    ]
    for where, line in lines:
        if not any(token.spelling for token in all_tokens(_unmarked(line))):
            raise ToneasrError(f"{where}: no Tibetan syllables")
    return lines


def _unmarked(line: str) -> str:
    return "་".join(unit.strip() for unit in line.split("|"))


def _keys(text: str) -> list[str]:
    return [token.key for token in all_tokens(text)]


def _marked(line: str) -> set[int]:
    wylie = not any("\u0f40" <= character <= "\u0fbc" for character in line)
    return set(accumulate(len(all_tokens(unit, wylie)) for unit in line.split("|")))


def _our_boundaries(language: Tibetan, text: str) -> set[int]:
    widths = []
    for word in language.read(text).words:
        # A number is one token, however many syllables it is read as.
        spelled = word.syllables and not word.text[0].isdecimal()
        widths += [WIDTHS[kind] for kind in word.se] if spelled else [1]
    return set(accumulate(widths))
