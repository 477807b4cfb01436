"""Files of JSON objects: one a line, or all in one list."""

import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from asr.corpora.prepared import CorpusError
from lexicons.support.textfile import read_lines


def read_objects(path: Path, encoding: str | None) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object, after its place in the file."""
    lines = ((n, line) for n, line in enumerate(read_lines(path, encoding), 1) if line.strip())
    if (first := next(lines, None)) is None:
        return
    if first[1].lstrip().startswith("["):
        whole = "\n".join(line for _, line in chain([first], lines))
        items = ((f"{path}: item {n}", i) for n, i in enumerate(_parse(str(path), whole), 1))
    else:
        items = ((f"{path}:{n}", _parse(f"{path}:{n}", line)) for n, line in chain([first], lines))
    for where, item in items:
        if not isinstance(item, dict):
            raise CorpusError(f"{where}: not a JSON object")
        yield where, item


def _parse(where: str, text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise CorpusError(f"{where}: not JSON: {error}") from None
