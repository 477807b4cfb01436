"""Real traditional text: the meetings in github.com/audreyt/transcript (CC0), split by file."""

import zlib
from collections.abc import Iterator
from pathlib import Path

from opencc import OpenCC

from lexicons.mandarin.script import ALL_HAN
from lexicons.support.textfile import read_lines

SPLITS = {"test": range(1), "dev": range(1, 2), "train": range(2, 12)}  # of twenty shares


def pairs(folder: Path, split: str) -> Iterator[tuple[str, str]]:
    """Each paragraph in simplified characters, by OpenCC, and as it was written."""
    simplify = OpenCC("tw2s").convert
    for path in sorted(folder.glob("*.md")):
        if zlib.crc32(path.name.encode()) % 20 in SPLITS[split]:
            for line in read_lines(path):
                is_speech = not line.startswith("#") and ALL_HAN.search(line)
                if is_speech and len(simple := simplify(line)) == len(line) and simple != line:
                    yield simple, line
