"""Decoding many recordings on all cores, in order. A bad recording doesn't stop the others."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import itemgetter

from asr.audio import Audio, Recording
from asr.audio.cutting import Excerpt, cut, is_steady
from asr.decoding.joining import running_text
from asr.decoding.transcriber import DecodeOptions, Transcriber
from asr.decoding.trust import Doubts
from asr.result import Result
from asr.runtime.parallel import Workers
from asr.spoken import Stretch
from lexicons.errors import ModelError, ToneasrError

Analyse = Callable[[Excerpt], Stretch]
# A recording's place in the batch, then an excerpt of it and its empty result, or a failure.
_Job = tuple[int, Excerpt | None, Result | ToneasrError]
_Outcome = tuple[int, bool, Result | ToneasrError]  # the place, and whether the recording ends here


def decode_batch(
    audios: Iterable[Audio],
    channel: int | None,
    analyse: Analyse,
    transcriber: Transcriber,
    options: DecodeOptions,
    workers: Workers,
) -> Iterator[Iterator[Result]]:
    """Each recording's parts. Reading a bad recording's parts raises its error."""
    work = partial(_decode, analyse, transcriber, options)
    for _, outcomes in groupby(workers.map(work, _jobs(audios, channel)), itemgetter(0)):
        yield _parts(outcomes, Doubts(transcriber.larger_model))


def _jobs(audios: Iterable[Audio], channel: int | None) -> Iterator[_Job]:
    for place, audio in enumerate(audios):
        try:
            recording = Recording(audio, channel)
            for excerpt in cut(recording.blocks()):
                warnings = tuple(recording.warnings) if excerpt.last else ()
                yield place, excerpt, Result(recording.name, "", (), excerpt.end, warnings=warnings)
        except ToneasrError as error:
            yield place, None, error


def _decode(
    analyse: Analyse, transcriber: Transcriber, options: DecodeOptions, job: _Job
) -> _Outcome:
    place, excerpt, part = job
    last = excerpt is None or excerpt.last
    if excerpt is None or isinstance(part, ToneasrError) or is_steady(excerpt.samples):
        return place, last, part
    try:
        words, nbest = transcriber(analyse(excerpt), options, excerpt.at_pause)
    except ModelError:
        raise
    except ToneasrError as error:
        return place, last, ToneasrError(f"{part.audio}: {error}")
    text = running_text(words, transcriber.graph.language)
    return place, last, replace(part, text=text, words=words, nbest=nbest)


def _parts(outcomes: Iterable[_Outcome], doubts: Doubts) -> Iterator[Result]:
    for _, last, part in outcomes:
        if isinstance(part, ToneasrError):
            raise part
        doubts.add(part.words)
        yield replace(part, warnings=part.warnings + doubts.warnings()) if last else part
