"""Finding the recordings in a folder."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from lexicons.errors import ToneasrError

AUDIO_SUFFIXES = frozenset(
    """
    .3gp .aac .ac3 .aif .aifc .aiff .amr .ape .au .avi .caf .flac .flv .m4a .m4b .m4v .mka .mkv
    .mov .mp2 .mp3 .mp4 .mpeg .mpg .oga .ogg .ogv .opus .sph .ts .w64 .wav .wave .weba .webm .wma
    .wmv .wv
    """.split()  # noqa: SIM905
)


def _refuse(error: OSError) -> None:
    raise ToneasrError(f"{error.filename}: can't be listed: {error.strerror}") from error


def audio_in(folder: Path, unreadable: Callable[[OSError], None] = _refuse) -> list[Path]:
    files = visible_files(folder, unreadable)
    return [file for file in files if file.suffix.lower() in AUDIO_SUFFIXES]


def visible_files(folder: Path, unreadable: Callable[[OSError], None] = _refuse) -> Iterator[Path]:
    """Every file below `folder` in a fixed order, through links, without macOS's `._` twins."""
    seen = set()
    for parent, folders, names in os.walk(folder, onerror=unreadable, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))
