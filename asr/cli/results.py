"""Sending results to stdout or to files, and warnings, failures and progress to stderr."""

import logging
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from typer import BadParameter

from asr.cli.progress import Progress
from asr.cli.targets import Input, output_paths, protect_existing, protect_inputs, short_names
from asr.outputs import WRITERS
from asr.outputs.ctm import CtmWriter, recording_ids
from asr.result import Result
from lexicons.errors import ModelError, ToneasrError
from lexicons.language import Language
from lexicons.support.atomic import replacing

T = TypeVar("T")
Outcome = Result | Iterable[Result] | ToneasrError  # whole, in parts as they come, or failed

logger = logging.getLogger(__name__)


class Destination:
    """Where a batch's results go. Making one refuses whatever would lose a file, so do it first."""

    def __init__(
        self,
        names: Sequence[str],
        writer_name: str,
        output_dir: Path | None,
        other_inputs: Iterable[Input] = (),
        overwrite: bool = False,
        skip_existing: bool = False,
    ) -> None:
        if overwrite and skip_existing:
            raise BadParameter("give only one of --overwrite and --skip-existing")
        if skip_existing and output_dir is None:
            raise BadParameter("--skip-existing needs --output-dir")
        self._writer_name, self._kind = writer_name, WRITERS[writer_name]
        self._shared = output_dir is None and len(names) > 1
        self._places = list(range(len(names)))
        self._targets = output_paths(names, output_dir, self._kind.suffix) if output_dir else {}
        protect_inputs(self._targets.values(), [*names, *other_inputs])
        if skip_existing:
            self._places = [n for n in self._places if not self._targets[names[n]].exists()]
            logger.info("%d of %d are done already", len(names) - len(self._places), len(names))
        else:
            protect_existing(self._targets.values(), overwrite, resumable=True)
        self._settings: dict[str, Any] = {}
        if self._kind is CtmWriter:  # NIST's tools need distinct ids, in order
            ids = self._settings["ids"] = recording_ids(short_names(names))
            self._places.sort(key=lambda place: ids[names[place]])
        self.names = self.to_do(names)

    def to_do(self, jobs: Sequence[T]) -> list[T]:
        """Of one job for each name given, those that are still wanted, in the order wanted."""
        return [jobs[place] for place in self._places]

    def write(self, outcomes: Iterable[Outcome], language: Language, quiet: bool = False) -> bool:
        """Write an outcome for each of `names`. Failures are logged; true if there was none."""
        writer = self._kind(language, self._shared, **self._settings)
        if self._shared and not writer.shareable:
            logger.warning(
                "a %s file holds one recording: use --output-dir for several", self._writer_name
            )
        # Text that streams to a terminal is progress enough, and a progress line would tear it.
        streams = not self._targets and _streams_to_terminal(self._writer_name)
        progress, succeeded = Progress(len(self.names), quiet or streams), True
        try:
            for name, outcome in zip(self.names, outcomes, strict=True):
                try:
                    chunks = writer(_watched(outcome, progress))
                    if self._targets:
                        _save(chunks, self._targets[name])
                    else:
                        _print(chunks, progress)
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


def write_results(
    names: Sequence[str],
    outcomes: Iterable[Outcome],
    writer_name: str,
    language: Language,
    output_dir: Path | None,
    quiet: bool = False,
) -> bool:
    """Until `tones` makes its own `Destination`."""
    return Destination(names, writer_name, output_dir).write(outcomes, language, quiet)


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
