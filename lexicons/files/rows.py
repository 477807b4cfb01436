"""One line of a lexicon, split into fields but not yet checked."""

from enum import Enum
from typing import NamedTuple


class Title(Enum):
    POSSIBLE = 1  # prose at the top: a title if it is no valid entry
    LIKELY = 2  # above the header: a title unless it is a valid entry with a reading


class Row(NamedTuple):
    line: int
    word: str
    pronunciation: str = ""
    weight: str = ""
    pos: str = ""
    word_class: str = ""
    se: str = ""
    fault: str = ""  # why the line couldn't be split
    title: Title | None = None
    weight_placed: bool = True  # by its column; else it was only the last number on the line
