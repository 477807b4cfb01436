"""Running `tones` over recordings, on all cores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from asr.audio import Audio, Recording
from asr.audio.cutting import Excerpt, cut
from asr.result import Result
from asr.runtime.parallel import Workers
from asr.spoken import Stretch
from asr.tones.analysis import ToneAnalyser
from lexicons.errors import ToneasrError, caught
from lexicons.words import Entry


def tones_batch(
    jobs: Iterable[tuple[Audio, str | None]],
    channel: int | None,
    analyse: Callable[[Excerpt], Stretch],
    analyser: ToneAnalyser,
    lexicon: Sequence[Entry],
    workers: Workers,
) -> Iterator[Result | ToneasrError]:
    """A result for each recording and its text, in order, or the error that it gave."""
    jobs = list(jobs)
    # Recordings share out the cores if there are several, and a lone one's stretches if not.
    inner = workers if len(jobs) == 1 else Workers(1)

    def work(audio: Audio, text: str | None) -> Result:
        recording = Recording(audio, channel)
        stretches = inner.map(analyse, cut(recording.blocks()))
        result = analyser(recording.name, stretches, lambda: recording.seconds, text, lexicon)
        return replace(result, warnings=(*recording.warnings, *result.warnings))

    if any(isinstance(audio, str) and audio == "-" for audio, _ in jobs):
        workers = replace(workers, fork=False)  # a forked worker has no standard input
    return workers.map(lambda job: caught(work, *job), jobs)
