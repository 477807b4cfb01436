"""Progress on stderr: a bar on a terminal, and a log line now and then elsewhere."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from typing import TypeVar

T = TypeVar("T")
_LOG_SECONDS = 60
log = logging.getLogger(__name__)


def progress(items: Iterable[T], label: str, total: int, done: int = 0) -> Iterator[T]:
    if sys.stderr.isatty() and find_spec("rich"):
        from rich.console import Console
        from rich.progress import track

        yield from track(items, label, total=total, completed=done, console=Console(stderr=True))
        return
    logged = time.monotonic()
    for count, item in enumerate(items, done):
        if time.monotonic() > logged + _LOG_SECONDS:
            log.info("%s: %d of %d", label, count, total)
            logged = time.monotonic()
        yield item
