"""Running `tones` over recordings, on all cores, with each speaker's heard as one voice."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

from asr.audio import Audio, Recording
from asr.audio.cutting import Excerpt, cut
from asr.result import Result, SpokenSyllable
from asr.runtime.parallel import Workers
from asr.spoken import Stretch
from asr.tones.analysis import Hearing, Speaker, ToneAnalyser
from lexicons.errors import ToneasrError, caught
from lexicons.words import Entry

# A recording and its text, and perhaps its speaker.
Job: TypeAlias = "tuple[Audio, str | None] | tuple[Audio, str | None, str]"


def hear_recording(
    recording: Recording,
    text: str | None,
    analyse: Callable[[Excerpt], Stretch],
    analyser: ToneAnalyser,
    lexicon: Sequence[Entry],
    workers: Workers,
) -> Hearing:
    stretches = workers.map(analyse, cut(recording.blocks()))
    hearing = analyser.hear(recording.name, stretches, lambda: recording.seconds, text, lexicon)
    warnings = (*recording.warnings, *hearing.result.warnings)
    return replace(hearing, result=replace(hearing.result, warnings=warnings))


def tones_batch(
    jobs: Iterable[Job],
    channel: int | None,
    analyse: Callable[[Excerpt], Stretch],
    analyser: ToneAnalyser,
    lexicon: Sequence[Entry],
    workers: Workers,
) -> Iterator[Result | ToneasrError]:
    """A result for each job, in order, or the error that it gave."""
    jobs = list(jobs)
    # Recordings share out the cores if there are several, and a lone one's stretches if not.
    inner = workers if len(jobs) == 1 else Workers(1)

    def work(place: int) -> Hearing:
        audio, text, *_ = jobs[place]
        return hear_recording(Recording(audio, channel), text, analyse, analyser, lexicon, inner)

    if any(isinstance(job[0], str) and job[0] == "-" for job in jobs):
        workers = replace(workers, fork=False)  # a forked worker has no standard input
    names = [(job[2] or "") if len(job) > 2 else "" for job in jobs]
    # Forked workers inherit the jobs, so an open file or a large array needn't be pickled.
    hearings = workers.map(lambda place: caught(work, place), range(len(jobs)))
    return _concluded(hearings, names, analyser)


def _concluded(
    hearings: Iterable[Hearing | ToneasrError], names: Sequence[str], analyser: ToneAnalyser
) -> Iterator[Result | ToneasrError]:
    """A recording waits until its speaker's last one has been heard."""
    last_of = {name: place for place, name in enumerate(names)}
    spoken: dict[str, list[SpokenSyllable]] = defaultdict(list)
    speakers: dict[str, Speaker | None] = {"": None}
    waiting: deque[tuple[Hearing | ToneasrError, str]] = deque()
    for place, (hearing, name) in enumerate(zip(hearings, names, strict=True)):
        waiting.append((hearing, name))
        if name and isinstance(hearing, Hearing):
            spoken[name] += hearing.spoken
        if name and place == last_of[name]:
            speakers[name] = analyser.speaker(name, spoken.pop(name, []))
        while waiting and waiting[0][1] in speakers:
            ready, name = waiting.popleft()
            yield analyser.conclude(ready, speakers[name]) if isinstance(ready, Hearing) else ready
