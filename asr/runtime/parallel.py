"""Running one function over many items on all cores, in order and in bounded memory."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from lexicons.errors import ToneasrError

T = TypeVar("T")
R = TypeVar("R")

LONG_JOB = 12  # items, after which forking pays
AHEAD = 4  # items in flight for each worker

_inherited: Callable[[Any], Any]  # in a forked worker, the function to run


@dataclass(frozen=True, slots=True)
class Workers:
    """How a program lets us use its cores: the arguments of `ordered_map`."""

    count: int | None = None
    fork: bool | None = False

    def __post_init__(self) -> None:
        if self.count is not None and self.count < 1:
            raise ToneasrError(f"threads is {self.count}, but must be at least 1")

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        return ordered_map(function, items, self.count, self.fork)


def available_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # a container's quota, if it has one
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, -(-quota // period))
    return cores


def ordered_map(
    function: Callable[[T], R],
    items: Iterable[T],
    workers: int | None = None,
    fork: bool | None = False,
) -> Iterator[R]:
    """Like `map`, reading only a few items ahead.

    Threads are safe in any program, but share the GIL. With `fork`, on Linux, workers are
    processes that inherit `function` and its model, and only items and results are pickled. That
    is safe only in a program that runs no other threads. If `fork` is None, a job starts on
    threads, and goes on in processes if it proves long and the program is such a one.
    """
    workers = workers or available_cores()
    items = iter(items)
    if sys.platform != "linux":
        fork = False
    elif fork is None:
        yield from ordered_map(function, islice(items, LONG_JOB), workers)
        fork = threading.active_count() == 1 and not multiprocessing.current_process().daemon
    elif fork:  # whatever the first call loads or compiles, the workers then share
        yield from map(function, islice(items, 1))
    first = list(islice(items, workers))
    if len(first) <= 1:
        yield from map(function, chain(first, items))
        return
    workers = len(first)
    pool: Executor
    if fork:
        pool, function = _forked(workers, function), _run_inherited
    else:
        pool = ThreadPoolExecutor(workers)
    pending: deque[Future[R]] = deque()
    try:
        for item in chain(first, items):
            pending.append(pool.submit(function, item))
            while pending and (pending[0].done() or len(pending) >= AHEAD * workers):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _forked(workers: int, function: Callable[[Any], Any]) -> Executor:
    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(workers, context, _start_worker, (function,))
    # Workers must never free what they inherit: an FFmpeg object would wait for its threads, which
    # only the parent has.
    gc.freeze()
    try:
        pool.submit(int)  # the first job forks them all
    finally:
        gc.unfreeze()
    return pool


def _start_worker(function: Callable[[Any], Any]) -> None:
    global _inherited
    _inherited = function
    if os.environ.get("OPENBLAS_NUM_THREADS") != "1":  # each core has a worker already
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C does
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_inherited(item: Any) -> Any:
    return _inherited(item)
