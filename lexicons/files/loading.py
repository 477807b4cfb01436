"""Checking a lexicon's rows and turning them into entries."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from lexicons.errors import ReadingError, ToneasrError
from lexicons.files.formats import choose_format
from lexicons.files.rows import Row, Title
from lexicons.language import Language
from lexicons.support.textfile import read_lines
from lexicons.words import Entry, Word

logger = logging.getLogger(__name__)

MOST_LINES = 1_000_000
LONGEST_LINE = 2_000  # characters
HIGHEST_WEIGHT = 100
_SKIPS_SHOWN = 5
_RESERVED = re.compile(r"<(eps|epsilon|unk|/?s|blk|blank|sil|sos/eos|\w*noise)>|#\d+|!sil", re.I)
_JIEBA_HINT = "; for a jieba dictionary, use --lexicon-format jieba"


@dataclass(frozen=True, slots=True)
class Problem:
    source: str
    line: int
    cause: str

    def __str__(self) -> str:
        cause = "".join(one if one.isprintable() else ascii(one)[1:-1] for one in self.cause)
        return f"{self.source}:{self.line}: {cause}"


class LexiconError(ToneasrError):
    """A lexicon has bad lines. The message lists them all."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__("\n".join(map(str, self.problems)))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return LexiconError, (self.problems,)


@dataclass(slots=True)
class Loaded:
    """What one source holds, good and bad."""

    source: str
    readings: dict[str, list[Entry]] = field(default_factory=dict)  # by word
    lines: dict[str, int] = field(default_factory=dict)  # where each word first is
    guessed: set[str] = field(default_factory=set)  # words with no reading given
    problems: list[Problem] = field(default_factory=list)
    skips_bad_lines: bool = False

    def entries(self) -> list[Entry]:
        """Raises `LexiconError` for bad lines, or warns of them in another tool's dictionary."""
        bad = len(self.problems)
        if bad and not (self.skips_bad_lines and bad < len(self.readings)):
            raise LexiconError(self.problems)
        for problem in self.problems[:_SKIPS_SHOWN]:
            logger.warning("%s; left out", problem)
        if bad > _SKIPS_SHOWN:
            logger.warning("%s: %d lines left out; `lexicon check` lists them", self.source, bad)
        return [entry for entries in self.readings.values() for entry in entries]

    def add(self, row: Row, words: list[Word], weight: float) -> None:
        """Merge repeats, keep variants, and let a given reading replace a guessed one."""
        text, guessed = words[0].text, not row.pronunciation
        known = self.readings.get(text)
        if known is None or (not guessed and text in self.guessed):
            weight = weight if row.weight or not known else known[0].weight
            self.readings[text] = [Entry(word, weight) for word in words]
            self.lines[text] = row.line
            (self.guessed.add if guessed else self.guessed.discard)(text)
            return
        for place, old in enumerate(known):
            if row.weight and (guessed or any(w.syllables == old.word.syllables for w in words)):
                known[place] = Entry(old.word, max(weight, old.weight))
        if not guessed:
            said = {old.word.syllables for old in known}
            known += [Entry(word, weight) for word in words if word.syllables not in said]


def load_file(
    path: Path, language: Language, format: str | None = None, encoding: str | None = None
) -> Loaded:
    return load_lines(str(path), read_lines(path, encoding), language, format)


def load_lines(
    source: str, lines: Iterable[str], language: Language, format: str | None = None
) -> Loaded:
    lines = list(islice(lines, MOST_LINES + 1))
    if len(lines) > MOST_LINES:
        raise ToneasrError(f"{source}: a lexicon can have at most {MOST_LINES:,} lines")
    # Only CC-CEDICT's senses are longer, and they aren't read.
    chosen = choose_format(format, lines := [line[: LONGEST_LINE + 1] for line in lines])
    loaded = load_rows(source, chosen.rows(lines, source), language)
    loaded.skips_bad_lines = chosen.skips_bad_lines
    if not loaded.readings and not loaded.problems:
        logger.warning("%s: the lexicon has no entries", source)
    return loaded


def load_rows(source: str, rows: Iterator[Row], language: Language) -> Loaded:
    loaded = Loaded(source)
    for row in rows:
        try:
            if row.title is Title.LIKELY and not row.pronunciation:
                raise ReadingError("a title")
            if row.weight == language.neutral == "0" and not row.weight_placed:  # Tibetan's tone
                row = row._replace(pronunciation=f"{row.pronunciation} 0".strip(), weight="")
            words = _words(row, language)
            loaded.add(row, words, _weight(row.weight) if row.weight else 1.0)
        except ReadingError as error:
            if row.title:
                logger.warning("%s:%d: skipped as a title", source, row.line)
            else:
                loaded.problems.append(Problem(source, row.line, str(error)))
    return loaded


def _words(row: Row, language: Language) -> list[Word]:
    _, text, pronunciation, _, pos, word_class, se, fault, *_ = row
    if fault:
        raise ReadingError(fault)
    if len(text) + len(pronunciation) > LONGEST_LINE // 2:
        raise ReadingError(f"a word and its reading can have {LONGEST_LINE // 2} characters")
    if not text.isalpha():
        _check_name(text)
    try:
        words = language.pronounce(text, f"{pronunciation} {se}".strip() if se else pronunciation)
    except ReadingError as error:
        is_jieba = re.fullmatch(r"\d+ [a-z]+", pronunciation)
        raise ReadingError(f"{error}{_JIEBA_HINT if is_jieba else ''}") from None
    if not pos and not word_class:
        return words
    if word_class.lower() not in ("", "content", "function"):
        raise ReadingError(f'class "{word_class}" is neither content nor function')
    function = word_class.lower() == "function"
    return [
        replace(word, pos=pos or word.pos, function=function if word_class else word.function)
        for word in words
    ]


def _check_name(text: str) -> None:
    if _RESERVED.fullmatch(text):
        raise ReadingError(f'"{text}" is a reserved name')
    if any(unicodedata.category(one) in ("Cc", "Cs", "Zl", "Zp") for one in text):
        raise ReadingError(f'"{text}" has a control character in it')
    if "\ufffd" in text:
        raise ReadingError(f'"{text}" has lost characters: it was saved in the wrong encoding')


def _weight(typed: str) -> float:
    try:
        weight = float(unicodedata.normalize("NFKC", typed).removeprefix(":").replace("−", "-"))
    except ValueError:
        hint = ": write decimals with a point" if "," in typed else ""
        raise ReadingError(f'weight "{typed}" is not a number{hint}') from None
    if not 0 < weight <= HIGHEST_WEIGHT:
        hint = _JIEBA_HINT if typed.isdigit() and weight else ""
        raise ReadingError(f'weight "{typed}" must be above 0 and at most {HIGHEST_WEIGHT}{hint}')
    return weight
