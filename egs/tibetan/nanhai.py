"""The Nanhai corpus, split by document: the lexicon and the LM see only `train`."""

import zlib
from pathlib import Path

from lexicons.support.textfile import read_lines
from lexicons.tibetan.sources import segmented_words


def documents(data: Path, split: str, section: str = "") -> list[str]:
    """Word-segmented documents whose section begins with `section`."""
    found = []
    for line in list(read_lines(data / "bo/text/nanhai.tsv.xz"))[1:]:
        name, own_section, text = line.split("\t")
        own_split = {0: "test", 1: "test", 2: "dev"}.get(zlib.crc32(name.encode()) % 20, "train")
        if split in (own_split, "all") and own_section.startswith(section):
            found.append(text)
    return found


def running_text(document: str) -> str:
    """A document as it is normally written, with no marks between words."""
    return "་".join(written for _, written in segmented_words(document))
