"""Refusing stored files that are damaged, or newer than this release reads."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexicons.errors import ModelError, ToneasrError

_THE_MACHINES_FAULT = {
    errno.EACCES, errno.EDQUOT, errno.EFBIG, errno.EMFILE, errno.ENOMEM, errno.ENOSPC, errno.EROFS,
}  # fmt: skip


def check_format(path: Path, found: object, known: int) -> None:
    if not isinstance(found, int):
        raise ModelError(f"{path}: damaged (its format is {found!r}, not a whole number)")
    if found > known:
        raise ModelError(
            f"{path}: format {found} is newer than this toneasr reads ({known}). Upgrade toneasr"
        )


@contextmanager
def loading(path: Path) -> Iterator[None]:
    """Report any failure to load one part of a model as damage to that part."""
    try:
        yield
    except (ToneasrError, MemoryError):
        raise
    except FileNotFoundError as error:
        raise ModelError(f"{error.filename or path}: missing from the model") from error
    except Exception as error:  # NumPy, zipfile, JSON and ONNX Runtime share no base class
        if isinstance(error, OSError) and error.errno in _THE_MACHINES_FAULT:
            raise ModelError(
                f"{error.filename or 'loading the model'}: {error.strerror}"
            ) from error
        cause = f"no {error}" if isinstance(error, KeyError) else " ".join(str(error).split())
        if not path.exists():
            raise ModelError(f"{path}: missing from the model") from error
        raise ModelError(f"{path}: damaged ({cause[:200]}). Copy or train it again") from error
