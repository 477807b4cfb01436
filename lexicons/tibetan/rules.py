"""Reading the rule files in `data/`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from lexicons.errors import ToneasrError
from lexicons.support.textfile import read_lines

DATA = Path(__file__).with_name("data")


@cache
def settings(name: str) -> dict[str, Any]:
    path = DATA / f"{name}.toml"
    try:
        return tomllib.loads("\n".join(read_lines(path)))
    except tomllib.TOMLDecodeError as error:
        raise ToneasrError(f"{path}: {error}") from None


def table(name: str) -> list[dict[str, str]]:
    """The rows of a tab-separated file, by the names in its header."""
    path = DATA / f"{name}.tsv"
    header: list[str] = []
    rows = []
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip() or line.startswith("#"):
            continue
        cells = [cell.strip() for cell in line.split("\t")]
        if not header:
            header = cells
        elif len(cells) == len(header):
            rows.append(dict(zip(header, cells, strict=True)))
        else:
            raise ToneasrError(f"{path}:{number}: expected the columns {', '.join(header)}")
    return rows
