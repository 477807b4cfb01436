"""SubRip and WebVTT subtitles, one readable line a cue."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, count, pairwise

from asr.decoding.joining import running_text
from asr.result import Result, SpokenWord
from lexicons.language import Language
from lexicons.writing import writing_of

LONGEST_CUE = 7.0  # seconds
SHORTEST_CUE = 1.0  # a briefer cue stays up for this long, if there is room
LONGEST_SILENCE = 1.0  # within a cue


def lines(words: Sequence[SpokenWord], most: int) -> Iterator[Sequence[SpokenWord]]:
    """Split at the likeliest breaks until each line has at most `most` syllables."""
    counts = list(accumulate(max(1, len(word.syllables)) for word in words))
    gaps = [after.start - word.end for word, after in pairwise(words)]
    fits = counts[-1] <= most and words[-1].end - words[0].start <= LONGEST_CUE
    if not gaps or (fits and max(gaps) <= LONGEST_SILENCE):
        yield words
        return

    def merit(place: int) -> float:
        word = words[place]
        balance = min(counts[place], counts[-1] - counts[place], most / 2) / (most / 2)
        return (word.phrase_break or 0) + bool(word.punctuation) / 2 + gaps[place] + balance / 2

    split = max(range(len(gaps)), key=merit) + 1
    yield from lines(words[:split], most)
    yield from lines(words[split:], most)


def cues(parts: Iterable[Result], language: Language) -> Iterator[tuple[float, float, str]]:
    """Each cue's start, end and text."""
    for part in parts:
        if not part.words:
            continue
        found = list(lines(part.words, writing_of(language).line_syllables))
        limits = [line[0].start for line in found[1:]] + [part.duration]
        for line, limit in zip(found, limits, strict=True):
            start = line[0].start
            end = max(line[-1].end, min(start + SHORTEST_CUE, limit))
            yield start, end, " ".join(running_text(line, language).split())


def _clock(seconds: float, point: str) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{milliseconds:03}"


class SrtWriter:
    suffix = ".srt"
    shareable = False

    def __init__(self, language: Language, shared: bool = False) -> None:
        self._language = language

    def __call__(self, parts: Iterable[Result]) -> Iterator[str]:
        for number, (start, end, text) in zip(count(1), cues(parts, self._language)):
            # SubRip has no escapes. An invisible word joiner keeps text from reading as markup.
            text = re.sub(r"<|\{|--(?=>)|&(?=#?\w+;)", "\\g<0>\u2060", text)
            yield f"{number}\n{_clock(start, ',')} --> {_clock(end, ',')}\n{text}\n\n"


class VttWriter(SrtWriter):
    suffix = ".vtt"

    def __call__(self, parts: Iterable[Result]) -> Iterator[str]:
        header = "WEBVTT\n\n"  # held back, so that a file that can't be read prints nothing
        for start, end, text in cues(parts, self._language):
            text = html.escape(text, quote=False)
            yield f"{header}{_clock(start, '.')} --> {_clock(end, '.')}\n{text}\n\n"
            header = ""
        yield header
