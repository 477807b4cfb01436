"""Compiling hot loops with Numba, and keeping them in our own cache between runs."""

import hashlib
import inspect
import logging
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.extending import is_jitted

from lexicons.support.cache import writable_cache

logger = logging.getLogger(__name__)

F = TypeVar("F", bound=Callable[..., Any])


def kernel_with(**options: Any) -> Callable[[F], F]:
    """A decorator like `kernel`, with more of `numba.njit`'s options."""

    def decorate(function: F) -> F:
        config: Any = numba.config
        folder, theirs = _folder(), config.CACHE_DIR
        if folder is not None:  # Numba reads this now, and other packages' kernels aren't ours
            config.CACHE_DIR = str(folder / _callees(function))
        try:
            compiled: F = numba.njit(cache=folder is not None, nogil=True, **options)(function)
        finally:
            config.CACHE_DIR = theirs
        return compiled

    return decorate


kernel = kernel_with()


@cache
def _folder() -> Path | None:
    event.register("numba:compile", _Announcer())
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return writable_cache(Path(chosen))
    return writable_cache()


def _callees(function: Callable[..., Any]) -> str:
    """A name that changes with the kernels that it imports. Numba watches only its own file."""
    kernels = (value.py_func for value in function.__globals__.values() if is_jitted(value))
    files = sorted({inspect.getfile(function), *map(inspect.getfile, kernels)})
    return "kernels/" + hashlib.sha256(b"".join(map(_source, files))).hexdigest()[:16]


@cache
def _source(file: str) -> bytes:
    return Path(file).read_bytes()


class _Announcer(event.Listener):
    announced = False

    def on_start(self, _: event.Event) -> None:
        if self.announced:
            return
        self.announced = True
        if _folder():
            logger.info("compiling the decoder for this machine; later runs start at once")
        else:
            logger.info("compiling the decoder; to keep it, point TONEASR_CACHE at free space")

    def on_end(self, _: event.Event) -> None: ...
