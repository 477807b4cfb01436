"""One pool of threads for all requests, with live audio first in the queue.

A request does its work in short steps, so that clients take turns and one that has left costs no
more. Recognisers share out a long recording through the same pool, over every free core.
"""

import asyncio
import threading
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any, Generic, TypeVar

from asr.runtime.parallel import Workers

T = TypeVar("T")
R = TypeVar("R")

AHEAD = 2  # items of one `map` in the queue, for each thread

# Set once the client for whom the current work is done has its answer or has left.
CLIENT_GONE: ContextVar[threading.Event | None] = ContextVar("CLIENT_GONE", default=None)


class Abandoned(Exception):
    """Unwinds work that nobody is waiting for."""


class _Task(Generic[R]):
    """Run by whichever thread comes to it first."""

    def __init__(self, function: Callable[[], R]) -> None:
        self.future: Future[R] = Future()
        self._unclaimed = [(copy_context(), function)]

    def run(self) -> None:
        try:
            context, function = self._unclaimed.pop()
        except IndexError:
            return
        if not self.future.set_running_or_notify_cancel():
            return
        try:
            if (gone := context.get(CLIENT_GONE)) and gone.is_set():
                raise Abandoned
            self.future.set_result(context.run(function))
        except BaseException as error:
            self.future.set_exception(error)


class Pool:
    def __init__(self, threads: int) -> None:
        self._ahead = AHEAD * threads
        self._executor = ThreadPoolExecutor(threads, "toneasr")
        self._urgent: deque[_Task[Any]] = deque()

    async def run(self, function: Callable[..., R], *arguments: Any, urgent: bool = False) -> R:
        return await asyncio.wrap_future(self._submit(partial(function, *arguments), urgent).future)

    async def steps(self, items: Iterator[T]) -> AsyncIterator[T]:
        """The items of a slow iterator, each made in a turn of its own."""
        while made := await self.run(lambda: list(islice(items, 1))):
            yield made[0]

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """For the pool's own threads. The caller works too while it waits, so none can deadlock."""
        tasks = (self._submit(partial(function, item)) for item in items)
        pending = deque(islice(tasks, self._ahead))
        while pending:
            for task in pending:
                if pending[0].future.done():
                    break
                self._run_urgent()
                task.run()
            yield pending.popleft().future.result()
            pending.extend(islice(tasks, 1))

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)

    def _submit(self, function: Callable[[], R], urgent: bool = False) -> _Task[R]:
        task = _Task(function)
        if urgent:
            self._urgent.append(task)
        self._executor.submit(self._turn, task)
        return task

    def _turn(self, task: _Task[Any]) -> None:
        self._run_urgent()
        task.run()

    def _run_urgent(self) -> None:
        """Only those that wait now, so that other work still gets its turn."""
        for _ in range(len(self._urgent)):
            try:
                self._urgent.popleft().run()
            except IndexError:  # another thread took the last
                return


@dataclass(frozen=True, slots=True)
class PooledWorkers(Workers):
    """Makes a recogniser work in the pool, where it would start threads of its own."""

    pool: Pool = field(kw_only=True)

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        return self.pool.map(function, items)
