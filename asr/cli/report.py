"""Where `tones --format html` goes: one report for all the recordings."""

from collections import deque
from collections.abc import Iterable, Sequence
from pathlib import Path

from typer import BadParameter

from asr.audio import claimed_seconds
from asr.cli.progress import Progress
from asr.cli.results import Outcome, check_folder, deliver, save_text
from asr.cli.targets import Input, output_paths, protect_existing, protect_inputs
from asr.outputs.report import Report, check_length


class ReportDestination:
    """Making one refuses whatever would lose a file or be too long, so do it first."""

    def __init__(
        self,
        names: Sequence[str],
        output_dir: Path | None,
        other_inputs: Iterable[Input],
        overwrite: bool,
        skip_existing: bool,
    ) -> None:
        if skip_existing:
            raise BadParameter("a report is one file, so --skip-existing can't resume it")
        self._names, self._target = names, None
        if output_dir is not None:
            check_folder(output_dir)
            named_for = names if len(names) == 1 else ["report"]
            [self._target] = output_paths(named_for, output_dir, ".html").values()
            protect_inputs([self._target], [*names, *other_inputs])
            protect_existing([self._target], overwrite)
        check_length(sum(claimed_seconds(path) for path in map(Path, names) if path.is_file()))

    def write(self, outcomes: Iterable[Outcome], report: Report, quiet: bool) -> bool:
        """`outcomes` fill `report` as they come. True if none failed."""
        progress = Progress(len(self._names), quiet)
        succeeded = deliver(self._names, outcomes, lambda _, parts: deque(parts, 0), progress)
        if self._target:
            save_text([report.html()], self._target)
        else:
            print(report.html(), end="")
        return succeeded
