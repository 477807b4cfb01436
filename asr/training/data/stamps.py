"""Stamps: digests of what a cached result was made from, so that a stale one is made again."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from lexicons.support.atomic import write_text


def stamp_of(parts: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(repr(part).encode())
    return digest.hexdigest()


def digest_of(files: Iterable[Path]) -> str:
    """Of what the files hold, in order. Their names and times make no difference."""
    digest = hashlib.sha256()
    for path in files:
        try:
            state = path.stat()
            digest.update(_digest(path, state.st_size, state.st_mtime_ns, state.st_ctime_ns))
        except OSError:  # whoever reads the file reports it
            digest.update(b"unreadable")
    return digest.hexdigest()


def revision(work: Path, name: str, files: Iterable[Path]) -> list[str]:
    """The part to add to a stamp so that it follows the contents of `files`.

    There is none while they hold what they did when `work` first saw the input called `name`. So
    a folder whose stamps were made from names and sizes alone keeps its caches and checkpoints.
    """
    digest, first = digest_of(files), work / "contents" / name
    if not first.exists():
        write_text(first, digest)
    return [] if first.read_bytes() == digest.encode() else [digest]


@cache
def _digest(path: Path, *state: int) -> bytes:
    """`state` is only a key: a run reads a file again if it has changed."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
