"""Keeping up with a live source, and showing its results as they come."""

import json
import queue
import shutil
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby

import numpy as np

from asr.audio.decoders import Block, Warn
from asr.audio.mixing import to_mono_16k
from asr.decoding.live import LiveSession
from asr.outputs import WRITERS
from asr.outputs.json_lines import as_json
from asr.result import Result
from lexicons.language import Language

MOST_BLOCKS = 500  # waiting; past this a pipe's writer has to wait
MOST_SECONDS = 10  # taken at once, so that results keep coming from a fast source


class Backlog:
    """Reads blocks in a thread, so that the source never waits while we decode."""

    def __init__(self, blocks: Iterator[Block]) -> None:
        self.ended = False
        self.error: Exception | None = None
        self._waiting: queue.Queue[Block] = queue.Queue(MOST_BLOCKS)
        threading.Thread(target=self._read, args=(blocks,), daemon=True).start()

    def until(self, stop: threading.Event) -> Iterator[Block]:
        """Each block is all that has piled up. There is one more after `stop` is set."""
        stopped = False
        while not stopped and not (self.ended and self._waiting.empty()):
            stopped, seconds = stop.is_set(), 0.0
            taken: list[Block] = []
            with suppress(queue.Empty):
                while seconds < MOST_SECONDS:
                    taken.append(self._waiting.get(block=not taken, timeout=0.1))
                    seconds += taken[-1].seconds
            for (rate, _), run in groupby(taken, lambda one: (one.rate, one.samples.shape[1])):
                yield Block(np.concatenate([block.samples for block in run]), rate)

    def _read(self, blocks: Iterator[Block]) -> None:
        try:
            for block in blocks:
                self._waiting.put(block)
        except Exception as error:
            self.error = error
        self.ended = True


def live_results(
    session: LiveSession, backlog: Backlog, channel: int | None, warn: Warn
) -> Iterator[Result]:
    """Whether the source ends, fails or is stopped by Ctrl-C, its last words come out first."""
    with _stopping() as stop:
        for samples in to_mono_16k(backlog.until(stop), channel, warn):
            yield from session.feed(samples)
    yield from session.finish()
    if backlog.error and not stop.is_set():
        raise backlog.error


@contextmanager
def _stopping() -> Iterator[threading.Event]:
    """Ctrl-C sets the event, where it would break into the middle of a step."""
    stop = threading.Event()
    before = {n: signal.signal(n, lambda *_: stop.set()) for n in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def show(results: Iterable[Result], format: str, language: Language) -> None:
    chunks: Iterable[str]
    if format == "json":
        records = (as_json(result) | {"final": result.final} for result in results)
        chunks = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    elif format != "text":
        chunks = WRITERS[format](language)(result for result in results if result.final)
    elif sys.stdout.isatty():
        chunks = _rewriting(results)
    else:
        chunks = (result.text + "\n" for result in results if result.final and result.text)
    for chunk in chunks:
        print(chunk, end="", flush=True)


def _rewriting(results: Iterable[Result]) -> Iterator[str]:
    """A partial result is written over the last one. Only its end shows, if it is too wide."""
    from rich.cells import cell_len

    for result in results:
        text, width = result.text, shutil.get_terminal_size().columns - 1
        while not result.final and cell_len(text) > width:
            text = text[1:]
        yield f"\r{' ' * width}\r{text}" + ("\n" if result.final and text else "")
