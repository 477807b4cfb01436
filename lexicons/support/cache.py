"""Where things that are slow to make are kept between runs."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

_ROOM = 32 << 20  # bytes that must be free


def cache_folder() -> Path:
    # Unlike `Path.home`, `expanduser` doesn't raise for a container's user who has no home.
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    return Path(os.environ.get("TONEASR_CACHE") or Path(caches, "toneasr"))


def writable_cache(wanted: Path | None = None) -> Path | None:
    """The cache or, if that is read-only or full, a private temporary folder. None if both are."""
    with suppress(OSError):
        if (folder := wanted or cache_folder()).parts[0] != "~" and _has_room(folder):
            return folder
    if hasattr(os, "getuid"):
        with suppress(OSError):
            folder = Path(tempfile.gettempdir(), f"toneasr-{os.getuid()}")
            folder.mkdir(0o700, exist_ok=True)
            found = folder.lstat()  # compiled code is kept here, so no one else may write to it
            if found.st_uid == os.getuid() and not found.st_mode & 0o077 and _has_room(folder):
                return folder
    return None


def _has_room(folder: Path) -> bool:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
        trial.truncate(_ROOM)  # raises past a limit on file size, and uses no space
        trial.write(b"\0")  # raises past a quota
    return shutil.disk_usage(folder).free > _ROOM
