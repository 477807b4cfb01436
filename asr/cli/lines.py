"""The text that a command works on: its arguments, or else the lines on stdin."""

import io
import logging
import sys
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from lexicons.errors import ToneasrError

logger = logging.getLogger(__name__)

LONGEST_LINE = 100_000  # characters


class Line(NamedTuple):
    text: str
    label: str  # what starts a message about it


def lines_of(arguments: list[str] | None, encoding: str | None) -> Iterator[Line]:
    if arguments and arguments != ["-"]:
        yield _checked(Line(" ".join(arguments), ""))
        return
    if sys.stdin.isatty():
        logger.info("reading lines from the keyboard; Ctrl-D ends")
    try:
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(encoding=encoding or "utf-8-sig", errors="strict", newline=None)
        for number, text in enumerate(iter(partial(sys.stdin.readline, LONGEST_LINE + 1), ""), 1):
            yield _checked(Line(text.removesuffix("\n"), f"line {number}: "))
    except (UnicodeError, LookupError):
        cause = f"stdin is not {encoding or 'UTF-8'} text: name its encoding with --encoding"
        raise ToneasrError(cause) from None


def _checked(line: Line) -> Line:
    if len(line.text) > LONGEST_LINE:
        raise ToneasrError(
            f"{line.label}a line can have at most {LONGEST_LINE:,} characters: split the text"
        )
    return line
