"""Turning AUDIO arguments into file names."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path

from asr.audio import STDIN, audio_in
from lexicons.errors import ToneasrError


def audio_files(arguments: Sequence[str]) -> list[str]:
    """Each folder gives way to the recordings under it. Bad names fail later, in their turn."""
    if arguments.count(STDIN) > 1:
        raise ToneasrError("standard input (-) can be read only once")
    return [name for given in arguments for path in _matches(given) for name in _recordings(path)]


def _matches(argument: str) -> list[str]:
    """Windows' shells leave `*.wav` for the program to expand."""
    if os.path.lexists(argument):
        return [argument]
    return sorted(glob.glob(argument.replace("[", "[[]"))) or [argument]  # noqa: PTH207


def _recordings(argument: str) -> list[str]:
    if argument == STDIN or not os.path.isdir(argument):  # noqa: PTH112 - "" is no folder
        return [argument]
    unreadable: list[OSError] = []
    found = audio_in(Path(argument), unreadable.append)
    return [*map(str, found), *(str(error.filename) for error in unreadable)] or [argument]
