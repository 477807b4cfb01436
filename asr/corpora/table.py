"""Tables of audio and text, as TSV or CSV, typed by hand or saved by a spreadsheet."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path

from asr.corpora.clips import Clip, Dropped, locate, parse_span, split_named
from asr.corpora.prepared import CorpusError
from lexicons.support.textfile import read_lines

# Each column's names. Where a table has several, the earliest here wins.
COLUMNS = {
    "audio": "audio audio_path audio_filepath audio_file path file file_name filename wav "
    "wav_filename wav_path 音频 文件 文件名 路径",
    "text": "text sentence transcript transcription reference ref hypothesis hyp 文本 句子",
    "speaker": "speaker speaker_id client_id spk 说话人",
    "split": "split",
    "start": "start begin",
    "end": "end stop",
    "id": "id utt_id utt utterance_id key 编号",
}
SEPARATORS = "\t,;|"
HEADER_ROWS = 30  # titles and comments may come before the header
TITLE_ROWS = 5  # or before the first row, where there is no header
FILE = re.compile(r".+?\.[A-Za-z][A-Za-z0-9]{1,3}")
SPACED = re.compile(rf"({FILE.pattern})\s+(.+)")  # a file name, then text
KEYED = re.compile(r'\s*(?:"[^"]*"|[^\s,;|]+)\s*?([,;|]|\s(?![,;|]))')  # an id, and its separator
LABELLED = re.compile(r"\S+ +[A-Za-z][\w-]* +[^\0-\x7f].*", re.ASCII)  # an id, a speaker, text
QUOTED = re.compile(r'"((?:[^"]|"")*)"')

Row = tuple[str, Mapping[str, str]]  # its file and line, and its cells by column


def table_files(folder: Path) -> list[Path]:
    """The tables in a folder that are named after a split, or else its `metadata` table."""
    tables = [path for path in sorted(folder.iterdir()) if path.suffix.lower() in (".tsv", ".csv")]
    return [path for path in tables if split_named(path.name)] or [
        path for path in tables if path.stem == "metadata"
    ]


def read_tables(path: Path, encoding: str | None = None) -> Iterator[Clip | Dropped]:
    """One table, or a folder with train, dev and test tables."""
    tables = table_files(path) if path.is_dir() else [path]
    if not tables:
        raise CorpusError(f"{path}: no table called train, dev, test or metadata (.tsv or .csv)")
    for table in tables:
        yield from read_table(table, encoding)


def read_table(
    path: Path, encoding: str | None = None, ids: bool = False
) -> Iterator[Clip | Dropped]:
    """Audio paths are relative to the table, its `clips` folder or the current folder.

    With `ids`, a row may name its utterance by any id in place of a file, as Kaldi's `text` does.
    """
    roots = [path.parent, path.parent / "clips", Path()]
    for row in read_rows(path, encoding, ids):
        if isinstance(row, Dropped):
            yield row
            continue
        where, cells = row
        try:
            yield _clip(where, cells, roots, split_named(path.name))
        except ValueError as error:
            yield Dropped(where, str(error))


def _clip(where: str, cells: Mapping[str, str], roots: list[Path], split: str) -> Clip:
    if not cells["audio"]:
        raise ValueError("no audio file is named")
    if (given := cells.get("split")) and not (split := split_named(given)):
        raise ValueError(f'split "{given}" is not train, dev or test')
    start, end = parse_span(cells.get("start", ""), cells.get("end", ""))
    name = cells["audio"].replace("\\", "/").lstrip("./") + (f"@{start}" if start else "")
    audio, speaker = locate(cells["audio"], roots), cells.get("speaker", "")
    return Clip(cells.get("id") or name, audio, cells["text"], where, speaker, split, start, end)


def read_rows(
    path: Path, encoding: str | None = None, ids: bool = False
) -> Iterator[Row | Dropped]:
    """Rows with at least `audio` and `text`. With no header, those are the only two columns."""
    lines = read_lines(path, encoding)
    top = list(islice(lines, HEADER_ROWS))
    skip, separator, header = _layout(path, top, ids)
    columns = _columns(header, ids)
    for number, cells in _cells(path, chain(top[skip:], lines), separator, skip, len(header)):
        where = f"{path}:{number}"
        if not any(cells) or cells == header or _is_comment(cells):
            continue
        if any(cells[len(header) :]):
            yield Dropped(where, f"more than {len(header)} columns: is a separator in the text?")
        else:
            cells += [""] * (len(header) - len(cells))
            yield where, {name: cells[index] for name, index in columns.items()}


def _layout(path: Path, top: list[str], ids: bool) -> tuple[int, str, list[str]]:
    """How many lines come before the first row, the separator, and the header."""
    for index, line in enumerate(top):
        for separator in SEPARATORS:
            cells = _split(line, separator)
            if {"audio", "text"} <= _columns(cells, ids).keys():
                return index + 1, separator, cells
        names = line.split()
        if "audio" in (columns := _columns(names, ids)) and columns.get("text") == len(names) - 1:
            return index + 1, "\t" if len(names) == 2 and not ids else " ", names
    for index, line in enumerate(top[:TITLE_ROWS]):
        for separator in SEPARATORS:
            cells = _split(line, separator)
            if len(cells) > 1 and any(named := [bool(FILE.fullmatch(c)) for c in cells[:2]]):
                if any(cells[2:]):
                    raise _needs_header(path)
                return index, separator, ["audio", "text"] if named[0] else ["text", "audio"]
    if ids:
        return _keyed_layout(path, top)
    raise CorpusError(f"{path}: found neither a header with audio and text nor two such columns")


def _keyed_layout(path: Path, top: list[str]) -> tuple[int, str, list[str]]:
    """Lines of an id and a text, with no header. What follows most of the ids is the separator."""
    marks = [match[1] if (match := KEYED.match(line)) else "" for line in top]
    counts = Counter(mark for mark in marks if mark)
    if not counts and any(map(str.strip, top)):
        raise CorpusError(f"{path}: each line needs a file name or id, then text")
    separator = max(counts, key=lambda mark: (counts[mark], mark in SEPARATORS), default=" ")
    rows = [line for line, mark in zip(top, marks, strict=True) if mark == separator]
    wider = [any(_split(row, separator)[2:]) for row in rows if separator in SEPARATORS]
    if (wider and all(wider)) or (len(rows) > 1 and all(map(LABELLED.fullmatch, rows))):
        raise _needs_header(path)
    # Lines above the first row are titles, unless they could be rows typed with a space for a tab.
    above = top[: marks.index(separator)] if rows else []
    titles = len(above) if all(line.isascii() or len(line.split()) == 1 for line in above) else 0
    if rows and "audio" in _columns((names := re.split(r"[\s,;|]+", rows[0].strip()))[:1], True):
        raise CorpusError(f"{path}: none of its columns ({', '.join(names)}) is called text")
    return titles, separator if separator.strip() else " ", ["audio", "text"]


def _needs_header(path: Path) -> CorpusError:
    return CorpusError(
        f"{path}: has more than two columns, so it needs a header row that "
        "names them: audio, text and optionally speaker"
    )


def _columns(header: Collection[str], ids: bool) -> dict[str, int]:
    folded = (unicodedata.normalize("NFKC", cell).strip("# ").lower() for cell in header)
    places = {re.sub(r"[\s-]+", "_", cell): index for index, cell in enumerate(folded)}
    found = {
        column: [places[name] for name in names.split() if name in places]
        for column, names in COLUMNS.items()
    }
    if ids:
        found["audio"] += found["id"]
    return {column: indexes[0] for column, indexes in found.items() if indexes}


def _cells(
    path: Path, lines: Iterable[str], separator: str, skipped: int, width: int
) -> Iterator[tuple[int, list[str]]]:
    if separator == " ":  # the last column, which is the text, may have spaces of its own
        for number, line in enumerate(lines, skipped + 1):
            tabbed = "\t" in line.strip()
            yield number, _split(line, "\t") if tabbed else line.strip().split(maxsplit=width - 1)
        return
    if separator in "\t|":
        for number, line in _rejoined(enumerate(lines, skipped + 1), separator):
            yield number, _split(line, separator)
        return
    rows = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    number = skipped + 1
    try:
        for cells in rows:
            if any(separator in cell.partition("\n")[2] for cell in cells):
                raise csv.Error("a quote is never closed, so it swallows the rows below")
            yield number, [cell.strip().replace("\n", " ") for cell in cells]
            number = skipped + rows.line_num + 1
    except csv.Error as error:
        raise CorpusError(f"{path}:{number}: {error}") from None


def _rejoined(lines: Iterable[tuple[int, str]], separator: str) -> Iterator[tuple[int, str]]:
    """Mend each row that a line break inside a quoted cell cut, but leave a stray quote alone."""
    held: list[tuple[int, str]] = []
    for number, line in lines:
        if held and (first := line.partition(separator)[0]).endswith('"') and first.count('"') % 2:
            number, line = held[0][0], " ".join([*(part for _, part in held), line])
            held = []
        elif held and separator not in line and not SPACED.fullmatch(line):
            held.append((number, line))
            continue
        yield from held
        last = line.rpartition(separator)[2]
        held = [(number, line)] if last.startswith('"') and last.count('"') % 2 else []
        if not held:
            yield number, line
    yield from held


def _split(line: str, separator: str) -> list[str]:
    """Quotes in a TSV are text, as in Common Voice, unless they wrap a whole cell."""
    cells = [cell.strip() for cell in line.split(separator)]
    if len(cells) == 1 and separator == "\t" and (match := SPACED.fullmatch(cells[0])):
        return list(match.groups())
    return [m[1].replace('""', '"').strip() if (m := QUOTED.fullmatch(c)) else c for c in cells]


def _is_comment(cells: list[str]) -> bool:
    return cells[0] == "#" or (cells[0].startswith(("#", "```")) and not any(cells[1:]))
