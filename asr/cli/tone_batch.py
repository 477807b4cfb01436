"""One run of `tones` over its recordings, and what it makes beside their results."""

import logging
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import soundfile
from typer import BadParameter

from asr.audio import STDIN, Audio, Recording
from asr.cli.targets import Input, protect_existing, protect_inputs, short_names
from asr.cli.transcripts import Job
from asr.frames import SAMPLE_RATE
from asr.model.folder import ModelFolder
from asr.outputs.report import Report
from asr.outputs.saving import saving
from asr.recognizer import Recognizer
from asr.result import Result
from asr.tones.correction import corrected
from lexicons.errors import ToneasrError
from lexicons.language import code_by_script

_MOST_LISTED = 10
_SAMPLE_CHARACTERS = 200  # of a text, that show whether a language can read it

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Extras:
    """The names that the user gave to outputs other than the results."""

    plot: Path | None = None
    corrected: Path | None = None
    contours: Path | None = None

    def __post_init__(self) -> None:
        for picture in filter(None, [self.plot, self.contours]):
            from asr.outputs.figures import check_target  # Matplotlib is slow to import

            check_target(picture)
        if self.plot and self.plot == self.contours:
            raise BadParameter("--plot and --contours need different names")
        if (sound := self.corrected) and (sound.suffix.lower() != ".wav" or sound.is_dir()):
            raise ToneasrError(f"{sound}: corrected audio needs a file name that ends in .wav")


class ToneBatch:
    def __init__(self, jobs: Sequence[Job], extras: Extras, channel: int | None) -> None:
        self.succeeded = True
        self._jobs, self._extras, self._channel = jobs, extras, channel
        self._plots = _one_each([job.audio for job in jobs], extras.plot)
        self._corrections = _one_each([job.audio for job in jobs], extras.corrected)
        self._doubtful: list[tuple[float, str]] = []

    def check(
        self, inputs: Sequence[Input], to_files: bool, overwrite: bool, skip_existing: bool
    ) -> None:
        """Refuse, before any work, what can't be made or would lose a file."""
        extras, texts = self._extras, {job.audio: job.text for job in self._jobs}
        for name, text, _ in self._jobs:
            if (to_files or extras.plot or extras.corrected) and text != texts[name]:
                raise ToneasrError(f"{name}: it has two transcripts, but can have one output file")
        if extras.corrected and self._jobs and all(text is None for text in texts.values()):
            raise BadParameter("--corrected needs a text, to know which tones are wrong")
        if extras.contours and skip_existing:
            raise BadParameter("--contours needs every recording, so it can't be resumed")
        each = [*self._plots.values(), *self._corrections.values()]
        protect_inputs([*each, extras.contours], [*texts, *inputs])
        if skip_existing:
            self._plots, self._corrections = _unmade(self._plots), _unmade(self._corrections)
        elif len(texts) > 1:  # a lone recording's have the names that the user typed
            protect_existing(each, overwrite)

    def run(
        self, recognizer: Recognizer, wanted: Sequence[int], report: Report | None = None
    ) -> Iterator[Result | ToneasrError]:
        """An outcome for the job at each place in `wanted`."""
        jobs = [self._jobs[place] for place in wanted]
        # Clips that are done already are heard again, since they tell of their speaker's range.
        speakers, places = {job.speaker for job in jobs} - {""}, set(wanted)
        others = [j for n, j in enumerate(self._jobs) if j.speaker in speakers and n not in places]
        again = bool(report or self._plots or self._corrections)
        sources = [self._source(job.audio, again) for job in jobs + others]
        outcomes = recognizer.tones_many(
            [
                (source, job.text, job.speaker)
                for source, job in zip(sources, jobs + others, strict=True)
            ],
            channel=self._channel,
        )
        means = None
        if self._extras.contours:
            from asr.outputs.mean_contours import MeanContours

            means = MeanContours(recognizer.language)
        for source, outcome in zip(sources[: len(jobs)], outcomes, strict=False):
            recording = Recording(source, self._channel)
            if isinstance(outcome, Result):
                if outcome.fit is not None and outcome.warnings:
                    self._doubtful.append((outcome.fit, recording.name))
                self._save_extras(outcome, recording)
                if means:
                    means.add(outcome)
                if report:
                    report.add(outcome, recording)
            elif report:
                report.failed(recording.name, str(outcome))
            yield outcome
        if means and self._extras.contours:
            means.save(self._extras.contours)

    def log_worst_fits(self) -> None:
        if self._doubtful and len(self._jobs) > 1:
            worst = sorted(self._doubtful)[:_MOST_LISTED]
            logger.warning(
                "%d of %d transcripts are doubtful. The worst fits, out of 1:\n%s",
                len(self._doubtful),
                len(self._jobs),
                "\n".join(f"  {fit:.2f}  {name}" for fit, name in worst),
            )

    def _source(self, name: str, again: bool) -> Audio:
        """A pipe can be read only once, so it is kept in memory if it will be needed `again`."""
        if not again or not (name == STDIN or Path(name).is_fifo()):
            return name
        recording = Recording(sys.stdin.buffer if name == STDIN else Path(name).read_bytes())
        recording.name = name
        return recording

    def _save_extras(self, result: Result, recording: Recording) -> None:
        try:
            if target := self._plots.get(recording.name):
                from asr.outputs.plot import LONGEST_SECONDS, save_plot

                save_plot(result, recording.read(end=LONGEST_SECONDS + 1), target)
            if target := self._corrections.get(recording.name):
                samples = corrected(recording.read(), SAMPLE_RATE, result).clip(-1, 1)
                with saving(target) as draft, draft.open("wb") as file:
                    soundfile.write(file, samples, SAMPLE_RATE, format="WAV")
        except ToneasrError as error:
            logger.error("%s", error)
            self.succeeded = False


def language_of(jobs: Sequence[Job], model: str) -> str | None:
    """The language of the texts' script, unless the model's own can read them."""
    texts = [job.text[:_SAMPLE_CHARACTERS] for job in jobs if job.text]
    code = code_by_script("\n".join(texts))
    if code is None or code == (own := ModelFolder.open(model).language).code:
        return None
    sample = next(text for text in texts if code_by_script(text) == code)
    return code if code_by_script("".join(own.read(sample).unreadable)) == code else None


def _one_each(names: Sequence[str], given: Path | None) -> dict[str, Path]:
    """Several recordings with `f0.png` give `f0-a.png` and `f0-ben-b.png`, all in its folder."""
    if given is None or len(set(names)) == 1:
        return dict.fromkeys(names, given) if given else {}
    paths: dict[str, Path] = {}
    owners: dict[str, Path] = {}
    for name, short in short_names(names).items():
        stem = "-".join([given.stem, *short.parts])
        while owners.setdefault(stem.casefold(), short) != short:
            stem += "_"
        paths[name] = given.parent / f"{stem}{given.suffix}"
    return paths


def _unmade(paths: dict[str, Path]) -> dict[str, Path]:
    return {name: path for name, path in paths.items() if not path.exists()}
