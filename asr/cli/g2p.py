"""`toneasr g2p`: text to words, syllables and tones."""

import json
import logging
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import Annotated, Literal

from typer import Argument, Option

from asr.cli.lines import lines_of
from asr.cli.options import EncodingOption, LexiconFormatOption, LexiconOption
from lexicons.language import code_by_script, get_language
from lexicons.support.columns import aligned
from lexicons.words import Entry, Reading, Word
from lexicons.writing import writing_of

logger = logging.getLogger(__name__)

_json = json.JSONEncoder(ensure_ascii=False).encode
_CACHED_WORDS = 1 << 14
_HEADER = ("word", "text", "syllable", "citation", "expected", "phones", "pos", "se")
_SYLLABLE_FIELDS = ("text", "base", "citation", "expected", "phones", "contour", "role", "also")
_FORMATS = "pinyin has tone marks, lines has a line for each sentence, and JSON one for each line."


def g2p(
    text: Annotated[
        list[str] | None,
        Argument(metavar="[TEXT]", help="Script or romanisation.  [default: lines on stdin]"),
    ] = None,
    lang: Annotated[
        str | None,
        Option(help="zh, bo or a plug-in's code.  [default: by the text's script, else zh]"),
    ] = None,
    format: Annotated[
        Literal["table", "pinyin", "lines", "json"], Option("--format", "-f", help=_FORMATS)
    ] = "table",
    lexicon: LexiconOption = None,
    lexicon_format: LexiconFormatOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Turn text into words and syllables, with their dictionary tones and those after sandhi."""
    from asr.outputs.pinyin import romanised_text
    from lexicons.files import as_entries

    @cache
    def entries(code: str) -> tuple[Entry, ...]:
        return tuple(as_entries(lexicon, get_language(code), lexicon_format, encoding))

    code = lang or "zh"
    if lang:
        entries(lang)  # a wrong language or lexicon is named before stdin is awaited
    for number, (line, label) in enumerate(lines_of(text, None if lexicon else encoding)):
        code = lang or code_by_script(line) or code
        language = get_language(code)
        reading = language.read(line, entries(code))
        warnings = _warnings(reading)
        for warning in warnings:
            logger.warning("%s%s", label, warning)
        if format == "json":
            words = ", ".join(map(_word, reading.words))
            fields = f'"text": {_json(line)}, "words": [{words}], "warnings": {_json(warnings)}'
            print(f"{{{fields}}}", flush=True)
        elif format == "pinyin":
            print(romanised_text(line, reading, language), flush=True)
        elif format == "lines":
            for sentence in _sentences(reading.words):
                written = language.join([word.text for word in sentence])
                print(written, writing_of(language).outline(sentence), sep="\t", flush=True)
        elif reading.words:
            print("\n" * bool(number) + _table(reading), flush=True)


def _sentences(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    start = 0
    for end, word in enumerate(words, 1):
        if word.pause or end == len(words):
            yield words[start:end]
            start = end


def _warnings(reading: Reading) -> list[str]:
    if not reading.unreadable:
        return []
    count = len(reading.unreadable)
    names = ", ".join(dict.fromkeys(reading.unreadable))
    return [f"no reading for {count} word{'s' * (count > 1)}: {names}"]


@lru_cache(maxsize=_CACHED_WORDS)
def _word(word: Word) -> str:
    """As JSON."""
    fields = {
        "text": word.text,
        "syllables": [
            {name: value for name in _SYLLABLE_FIELDS if (value := getattr(one, name))}
            for one in word.syllables
        ],
        "pos": word.pos,
        "class": "function" if word.function else "content",
        "pause": word.pause,
    }
    return _json(fields | {"se": list(word.se)} if word.se else fields)


def _table(reading: Reading) -> str:
    """A row for each syllable. What belongs to a word stands in its first row."""
    rows = [_HEADER, *chain.from_iterable(map(_rows, reading.words))]
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    return "\n".join(aligned(zip(*columns, strict=True)))


@lru_cache(maxsize=_CACHED_WORDS)
def _rows(word: Word) -> list[tuple[str, ...]]:
    cells = [
        (one.text, one.base, one.citation, one.expected, " ".join(one.phones))
        for one in word.syllables
    ]
    first, *rest = cells or [("", "?", "", "", "")]
    return [(word.text, *first, word.pos, "+".join(word.se)), *(("", *one, "", "") for one in rest)]
