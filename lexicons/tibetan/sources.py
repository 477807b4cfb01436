"""Reading what a prosodic lexicon is built from: word lists, verb stems and corpora."""

import re
from collections.abc import Iterator
from pathlib import Path

from lexicons.errors import ToneasrError
from lexicons.support.textfile import read_lines
from lexicons.tibetan.script import TSHEG, normalise
from lexicons.tibetan.spelling import parse

POS = frozenset(
    {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ"}
    | {"NOUN", "NUM", "PART", "PRON", "PROPN", "SCONJ", "VERB"}
)
_ENDINGS = frozenset({"འི", "འོ", "འམ", "འང", "འིས", "ར", "ས"})
_TIBETAN = re.compile("[\u0f40-\u0fbc]")


def _rows(path: Path, encoding: str | None) -> Iterator[list[str]]:
    for line in read_lines(path, encoding):
        if line.strip() and not line.lstrip().startswith("#"):
            yield [cell.strip(' "') for cell in re.split("[\t,;]", line.strip())]


def tagged_words(path: Path, encoding: str | None = None) -> Iterator[tuple[str, str]]:
    """A word a line, in script or Wylie, with its Universal POS tag if a later column has one."""
    column = 0
    for row in _rows(path, encoding):
        if named := [n for n, cell in enumerate(row) if cell.lower() in ("word", "form")]:
            column = named[0]  # a header
            continue
        romanised = row[column] if column < len(row) else ""
        word = next((cell for cell in row if _TIBETAN.search(cell)), romanised)
        head, _, tail = word.rpartition(" ")
        if tail in POS:  # spaces for a tab
            yield head.strip(), tail
        else:
            yield word, next((cell for cell in row if cell in POS), "")


def verb_stems(path: Path, encoding: str | None = None) -> Iterator[tuple[str, bool]]:
    """Each stem in rows of present, past, future and imperative, and whether it is the present."""
    for row in _rows(path, encoding):
        if row[0].lower() in ("present", "ད་ལྟ"):
            continue
        for column, cell in enumerate(row[:4]):
            if stem := re.sub("༼.*?༽", "", cell):  # old spellings stand in brackets
                yield stem, column == 0


def segmented_words(line: str) -> list[tuple[str, str]]:
    """Words that spaces separate, each as its stem and as it is written.

    A case ending may be marked off with a hyphen or stand as a word: nga-s and nga s are both
    the stem nga, written ngas.
    """
    words: list[tuple[str, str]] = []
    for token in line.split():
        for index, part in enumerate(token.split("-")):
            if words and part.rstrip(TSHEG) in _ENDINGS:
                stem, written = words[-1]
                host = written.rpartition(TSHEG)[2]
                syllable = parse(normalise(host.removesuffix("འ") + part.rstrip(TSHEG)))
                was = parse(normalise(host))
                if syllable and (index or (was and was.final in ("", "'", "'u"))):
                    written = written.removesuffix("འ") + part.rstrip(TSHEG)
                    words[-1] = (stem[: -len(host)] + (syllable.stem() or host), written)
                    continue
            if part := part.rstrip("་༌"):
                last = part.rpartition(TSHEG)[2]
                genitive = parse(normalise(last)) if last.endswith("འི") else None
                words.append((part[: -len(last)] + genitive.stem() if genitive else part, part))
    return words


def require_words(count: int, path: Path) -> None:
    if not count:
        raise ToneasrError(f"{path}: no Tibetan words were found")
