"""Text as a language model's words, and as the tokens that error rates count."""

import re
from collections.abc import Iterator

from lexicons.mandarin import latin
from lexicons.mandarin.dictionary import bundled
from lexicons.mandarin.script import HAN, fold
from lexicons.mandarin.text import SILENT, Kind, Run, runs

_SAID = re.compile(f"[{HAN}A-Za-z\0]+")
_NOT_PLAIN = re.compile("[0-9A-Za-z]")
_PIECE = re.compile(f"[{HAN}]+|[A-Za-z]+")
_SPACED_LETTERS = re.compile(r"(?<![A-Za-z])[A-Z](?: [A-Z](?![A-Za-z]))+")
_NUMBERED_PINYIN = re.compile(r"(?:[A-Z]?[a-zü:]+[0-5])+[a-z]*")


def segment(line: str) -> Iterator[list[str]]:
    """The clauses of a line. One ends at a pause, and at anything that the vocabulary lacks."""
    cut, known = bundled().costs.cut, bundled().characters
    spoken = fold(line)
    if _NOT_PLAIN.search(spoken):
        spoken = "".join(map(_in_vocabulary, runs(spoken)))
    for clause in _SAID.findall(SILENT.sub("", spoken)):
        if known.issuperset(clause):
            yield cut(clause)
            continue
        kept = "".join(one if one in known or one.isascii() else " " for one in clause)
        for pieces in map(_PIECE.findall, kept.split()):
            yield [word for one in pieces for word in ([one] if one.isascii() else cut(one))]


def _in_vocabulary(run: Run) -> str:
    """Letters as vocabulary words, with NUL between them; else a full stop."""
    if run.kind is not Kind.LETTERS:
        return run.spoken
    letters = run.spoken.rstrip("0123456789")
    words = latin.pieces(letters)
    return "\0".join(["", *words, plain(run.spoken[len(letters) :])]) if words else "。"


def plain(text: str) -> str:
    """`text` in simplified characters, with its numbers read out. All else stays."""
    folded, done = fold(text), 0
    pieces: list[str] = []
    for kind, start, end, spoken in runs(folded):
        if kind is Kind.NUMBER:
            pieces += folded[done:start], spoken
            done = end
    return "".join(pieces) + folded[done:]


def tokens(text: str) -> list[str]:
    """Each character is a token, and so is each word in letters, however it is spaced or cased.

    So "G P S" is GPS, "Wi-Fi" is wifi, and "MP3" is MP三.
    """
    found: list[str] = []
    for kind, _, _, spoken in runs(_SPACED_LETTERS.sub(_closed_up, fold(text))):
        if kind is Kind.HAN or kind is Kind.NUMBER:
            found += spoken.replace("〇", "零")
        elif kind is Kind.LETTERS and _NUMBERED_PINYIN.fullmatch(spoken):
            found.append(spoken.lower())
        elif kind is Kind.LETTERS:
            for part in re.findall("[0-9]+|[^0-9]+", spoken.lower().replace("-", "")):
                found += tokens(part) if part.isdigit() else [part]
    return found


def _closed_up(match: re.Match[str]) -> str:
    return match[0].replace(" ", "")
