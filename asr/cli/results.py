"""Sending results to stdout or to files, and warnings, failures and progress to stderr."""

import logging
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from asr.cli.inputs import output_paths
from asr.cli.progress import Progress
from asr.outputs import WRITERS
from asr.result import Result
from lexicons.errors import ModelError, ToneasrError
from lexicons.language import Language
from lexicons.support.atomic import replacing

Outcome = Result | Iterable[Result] | ToneasrError  # whole, in parts as they come, or failed

logger = logging.getLogger(__name__)


def write_results(
    names: Sequence[str],
    outcomes: Iterable[Outcome],
    writer_name: str,
    language: Language,
    output_dir: Path | None,
    quiet: bool = False,
) -> bool:
    """Write each name's outcome. A failure is logged and the rest go on; true if there was none."""
    shared = output_dir is None and len(names) > 1
    writer = WRITERS[writer_name](language, shared)
    if shared and not writer.shareable:
        logger.warning("a %s file holds one recording: use --output-dir for several", writer_name)
    targets = {}
    if output_dir is not None:
        output_dir.mkdir(parents=True, exist_ok=True)
        targets = output_paths(names, output_dir, writer.suffix)
    # Text that streams to a terminal is progress enough, and a progress line would tear it.
    progress = Progress(
        len(names), quiet or (output_dir is None and _streams_to_terminal(writer_name))
    )
    succeeded = True
    try:
        for name, outcome in zip(names, outcomes, strict=True):
            try:
                chunks = writer(_watched(outcome, progress))
                _save(chunks, targets[name]) if targets else _print(chunks, progress)
            except ModelError:
                raise  # no other file would fare better
            except ToneasrError as error:
                progress.clear()
                logger.error("%s", error)
                succeeded = False
            progress.next_file()
    finally:
        progress.clear()
    return succeeded


def _streams_to_terminal(writer_name: str) -> bool:
    return writer_name == "text" and sys.stdout.isatty()


def _watched(outcome: Outcome, progress: Progress) -> Iterator[Result]:
    if isinstance(outcome, ToneasrError):
        raise outcome
    for part in [outcome] if isinstance(outcome, Result) else outcome:
        yield part
        for warning in part.warnings:
            progress.clear()
            logger.warning("%s: %s", part.audio, warning)
        progress.reached(part)


def _print(chunks: Iterable[str], progress: Progress) -> None:
    mid_line = False
    try:
        for chunk in filter(None, chunks):
            if sys.stdout.isatty():
                progress.clear()
            print(chunk, end="", flush=True)
            mid_line = not chunk.endswith("\n")
    except (ToneasrError, KeyboardInterrupt):
        if mid_line:
            print(flush=True)
        raise


def _save(chunks: Iterable[str], target: Path) -> None:
    try:
        with (
            replacing(target) as draft,
            draft.open("w", encoding="utf-8", errors="backslashreplace") as file,
        ):
            file.writelines(chunks)
    except OSError as error:
        raise ToneasrError(f"{target}: can't be written: {error.strerror}") from error
