"""Sending results to stdout or to files, and warnings, failures and progress to stderr."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from typer import BadParameter

from asr.cli.progress import Progress
from asr.cli.targets import Input, output_paths, protect_existing, protect_inputs, short_names
from asr.outputs import WRITERS
from asr.outputs.ctm import CtmWriter, recording_ids
from asr.outputs.saving import saving
from asr.outputs.syllables import spoken_only
from asr.result import Result
from lexicons.errors import ModelError, ToneasrError
from lexicons.language import Language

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
        line_length: int | None = None,
    ) -> None:
        if overwrite and skip_existing:
            raise BadParameter("give only one of --overwrite and --skip-existing")
        if skip_existing and output_dir is None:
            raise BadParameter("--skip-existing needs --output-dir")
        self._writer_name, self._kind = writer_name, WRITERS[writer_name]
        check_line_length(writer_name, line_length)
        if output_dir is not None:
            check_folder(output_dir)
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
        if line_length is not None:
            self._settings["line_length"] = line_length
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
        progress = Progress(len(self.names), quiet or streams)

        def write(name: str, parts: Iterator[Result]) -> None:
            if not getattr(writer, "shows_missing", False):
                parts = map(spoken_only, parts)
            if self._targets:
                save_text(writer(parts), self._targets[name])
            else:
                _print(writer(parts), progress)

        return deliver(self.names, outcomes, write, progress)


def deliver(
    names: Sequence[str],
    outcomes: Iterable[Outcome],
    take: Callable[[str, Iterator[Result]], object],
    progress: Progress,
) -> bool:
    """Give `take` each recording's parts. A failure is logged and the rest go on; true if none."""
    succeeded = True
    try:
        for name, outcome in zip(names, outcomes, strict=True):
            try:
                take(name, _watched(outcome, progress))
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


def check_line_length(writer_name: str, line_length: int | None) -> None:
    if line_length is not None and writer_name not in ("srt", "vtt"):
        raise BadParameter("--line-length needs --format srt or vtt")


def check_folder(folder: Path) -> None:
    """It is made only when there is something to write, but a file in its way is refused now."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise ToneasrError(f"{nearest}: it is a file, so it can't hold the outputs")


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


def save_text(chunks: Iterable[str], target: Path) -> None:
    with (
        saving(target) as draft,
        draft.open("w", encoding="utf-8", errors="backslashreplace") as file,
    ):
        file.writelines(chunks)
