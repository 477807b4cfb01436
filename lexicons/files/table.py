"""Our own lexicon format, as people type it and as spreadsheets save it."""

import csv
import logging
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from lexicons.files.rows import Row, Title

logger = logging.getLogger(__name__)

_NAMES = {
    "word": "word words term text entry hotword 词 词语 词条 词汇 单词 热词",
    "pronunciation": "pronunciation pronounciation pron reading pinyin tones 拼音 读音 发音 注音",
    "weight": "weight boost 权重",
    "pos": "pos 词性",
    "word_class": "class",
    "se": "se",
    "": "syllables source frequency note notes comment 备注",  # known, and not ours to read
}
_FIELDS = {name: field for field, names in _NAMES.items() for name in names.split()}
_LABELS = ("word", "words", "term", "hotword", "词语", "词条", "热词")
_USUAL = ["word", "pronunciation", "weight"]
_TOP = 12  # lines in which a header is looked for
_TITLES = 3  # lines that can be a title where there is no header

# Not float(), which would take the syllable "nan".
_NUMERIC = re.compile(r":?[-+−－]?[.,．]*\d[\d.,．]*(?:[eE][-+]?\d+)?%?")
_SCORED = re.compile(r"([^\t,;:：]+?)(?:(?<!\d)[:：]\s*|\s+[:：]\s*|[:：]\s+)([-+]?[\d.]+),?")
_COMMENT = re.compile(r"(?:^|\s)[#＃](?!N/A|[A-Z/0]+[!?]).*")  # but not a spreadsheet's #REF!
_FIRST_SEPARATOR = re.compile(r'(?:"[^"]*"|[^\s,;，|])*\s*([,;，|])')
_PLAIN = re.compile(r"(\w+)\t([a-z][a-z1-5 ]*[a-z1-5])(?:\t([0-9.]*))?")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\x1a"))
_TONED = re.compile(r"[a-zA-Z:]+\d.*|.*[^\0-\x7f].*|[A-Z+]+")


def table_rows(lines: Sequence[str], name: str, separator: str = "") -> Iterator[Row]:
    """Columns go by a header's names if there is one, else they are word, reading and weight."""
    header_line, found, columns = _header(lines, name)
    separator = found or separator
    usual = columns == _USUAL[: len(columns)]
    titles = 0 if columns else _TITLES
    for number, line in enumerate(lines, 1):
        plain = _PLAIN.fullmatch(line) if usual and number > header_line else None
        if plain and plain[1] not in _FIELDS:  # most lines of most files
            titles = 0
            yield Row(number, plain[1], plain[2], plain[3] or "")
            continue
        if usual and (scored := scored_word(line)):
            titles = 0
            yield Row(number, scored[0], "", scored[1])
            continue
        try:
            cells = _cells(line, separator)
        except csv.Error as error:
            yield Row(number, line, fault=f"not valid CSV: {error}")
            continue
        if not any(cells) or number == header_line or _repeats(cells, columns):
            continue
        if usual or number < header_line:
            row = by_position(number, cells)
        else:
            row = _by_name(number, cells, columns)
        if number < header_line:
            yield row._replace(title=Title.LIKELY)
        elif titles and _is_prose(row, cells):
            titles -= 1
            yield row._replace(title=Title.POSSIBLE)
        else:
            titles = 0
            yield row


def scored_word(line: str) -> tuple[str, str] | None:
    """The word and weight of `word: 20`, as in other tools' hotword lists. 3:2 is no such line."""
    match = _SCORED.fullmatch(_COMMENT.sub("", line.translate(_INVISIBLE)).strip())
    if not match or re.search(r"\s[a-zü]+\d|[^\0-\x7f]\s+[a-z]", match[1]):  # it has a reading
        return None
    return unspaced(_unquoted(match[1])), match[2]


def unspaced(phrase: str) -> str:
    """Those lists often have a space between each two characters."""
    return re.sub(r"(?<=[^\0-\x7f]) | (?=[^\0-\x7f])", "", " ".join(phrase.split()))


def _is_prose(row: Row, cells: Sequence[str]) -> bool:
    """Whether a line is several words, and doesn't look like a word with its reading."""
    in_letters = unicodedata.normalize("NFKD", row.pronunciation)[:1].encode().isalpha()
    has_reading = in_letters and (
        not row.word.isascii() or re.search(r"[a-z]\d", row.pronunciation)
    )
    return (
        bool(re.search(r"[^\W\d][\s:：]+[^\W\d]", cells[0]))
        and not any(cells[1:])
        and not has_reading
    )


def _header(lines: Sequence[str], name: str) -> tuple[int, str, list[str]]:
    """The header's line number, separator and fields, or none of them."""
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip(" \t,;"))
    for place, (number, line) in enumerate(islice(filled, _TOP)):
        separator = next((one for one in "\t,;，|" if one in line), "")
        names = line.split(separator or None)
        fields = _fields(names)
        if "word" not in fields or line.lstrip().startswith("#"):
            continue
        # 单词 or "text" could be an entry, so one known name is a header only on the first line.
        is_label = _plain(names[fields.index("word")]) in _LABELS and not re.search(r"\d", line)
        if len(set(fields) - {""}) > 1 or (
            place == 0 and is_label and (separator or not names[1:])
        ):
            if unknown := [one for one in map(_plain, names) if one and one not in _FIELDS]:
                logger.warning("%s:%d: ignoring the columns %s", name, number, ", ".join(unknown))
            return number, separator, fields
    return 0, "", []


def _repeats(cells: Sequence[str], columns: list[str]) -> bool:
    """Files that were joined have the header again."""
    return (
        len(columns) > 1 and not any(map(str.isdigit, "".join(cells))) and _fields(cells) == columns
    )


def _plain(cell: str) -> str:
    return _unquoted(unicodedata.normalize("NFKC", cell).translate(_INVISIBLE).strip()).lower()


def _fields(cells: Sequence[str]) -> list[str]:
    names = [_plain(cell) for cell in (cells[0].split() if len(cells) == 1 else cells)]
    while names and not names[-1]:
        names.pop()
    return [_FIELDS.get(name, "") for name in names]


def _cells(line: str, separator: str) -> list[str]:
    """One cell holds the whole line if nothing but spaces divides it."""
    line = line.translate(_INVISIBLE)
    if re.match(r'\s*"#|sep=.$', line):
        return []
    line = _COMMENT.sub("", line)
    if "\t" in line.strip() or (separator == "\t" and "\t" in line):
        separator = "\t"
    elif not separator and (first := _FIRST_SEPARATOR.match(line.strip())):
        separator = first[1]
    if '"' not in line:
        return [cell.strip() for cell in (line.split(separator) if separator else [line])]
    if separator not in ("", "\t"):
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        return [cell.strip() for cell in cells]
    return [_unquoted(cell.strip()) for cell in line.split("\t")]


def _unquoted(cell: str) -> str:
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', cell)
    return quoted[1].replace('""', '"').strip() if quoted else cell


def by_position(number: int, cells: Sequence[str]) -> Row:
    word, *rest = [cell for cell in cells if cell]
    is_indented = not (_NUMERIC.fullmatch(word) or re.fullmatch(r"([a-z]+\d ?)+", word))
    if not cells[0] and not is_indented and (not rest or _NUMERIC.fullmatch(rest[0])):
        return Row(number, "", fault="the word is missing")
    if not rest or not word[0].isascii():
        word, *spaced = _at_spaces(word)
        rest = [" ".join(spaced), *rest] if spaced else rest
    if rest:
        word = word.rstrip(":：") or word  # as in "word: reading"
    if len(rest) == 2 and not _NUMERIC.fullmatch(rest[0]):
        return Row(number, word, rest[0], rest[1])
    if (
        len(cells) == 3
        and rest == [cells[2]]
        and cells[0]
        and cells[2].isalpha()
        and cells[2].isascii()
    ):
        return Row(number, word, "", cells[2])  # "nan" in the weight's column
    tokens = " ".join(rest).split()
    weight = tokens.pop() if tokens and _NUMERIC.fullmatch(tokens[-1]) else ""
    return Row(number, word, " ".join(tokens), weight, weight_placed=len(cells) > 2)


def _at_spaces(text: str) -> list[str]:
    """The word, then the other tokens. A word in letters can have spaces of its own."""
    wide = re.split(r"\s{2,}|\u3000", text)
    if len(wide) > 1 and wide[0].isascii():
        return [wide[0], *" ".join(wide[1:]).split()]
    tokens = text.split()
    if not tokens[0].isascii() or (not tokens[0].islower() and " ".join(tokens[1:]).islower()):
        return tokens
    last = len(tokens) - (len(tokens) > 1 and bool(_NUMERIC.fullmatch(tokens[-1])))
    end = next((at for at in range(1, last) if _TONED.fullmatch(tokens[at])), last)
    return [" ".join(tokens[:end]), *tokens[end:]]


def _by_name(number: int, cells: list[str], columns: Sequence[str]) -> Row:
    if len(cells) == 1 and len(cells[0].split()) > 1:
        spaced = _spaced_cells(cells[0], columns)
        if spaced is None:
            return Row(number, cells[0], fault="can't tell its columns apart: put tabs between")
        cells = spaced
    if any(cells[len(columns) :]):
        return Row(number, cells[0], fault=f"more than the header's {len(columns)} columns")
    named: dict[str, Any] = {
        field: cell for field, cell in zip(columns, cells, strict=False) if field and cell
    }
    if "word" not in named:
        return Row(number, "", fault="the word is missing")
    return Row(number, "")._replace(**named)


def _spaced_cells(line: str, columns: Sequence[str]) -> list[str] | None:
    """Cells with spaces between them, where only the pronunciation has spaces of its own."""
    if len(wide := re.split(r"\u3000| {2,}", line)) == len(columns):
        return [cell.strip() for cell in wide]
    tokens = line.split()
    spare = len(tokens) - len(columns)
    if spare < 0 or (spare and "pronunciation" not in columns):
        return None
    at = columns.index("pronunciation") if spare else 0
    return [*tokens[:at], " ".join(tokens[at : at + spare + 1]), *tokens[at + spare + 1 :]]


def line_row(number: int, line: str) -> Row:
    """One entry that a caller gave as a string."""
    if scored := scored_word(line):
        return Row(number, scored[0], "", scored[1])
    cells = [cell.strip() for cell in line.split("\t")]
    return (
        by_position(number, cells) if any(cells) else Row(number, "", fault="the word is missing")
    )
