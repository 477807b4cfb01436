"""Cutting a transcript or a script into subtitles that can be read in the time they are up."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, pairwise
from typing import NamedTuple

from asr.decoding.joining import running_text
from asr.outputs.script import syllable_count, timed_lines
from asr.result import Result, SpokenWord
from lexicons.language import Language
from lexicons.writing import writing_of

SHORTEST_CUE = 1.0  # seconds. A briefer cue stays up for this long, if there is room
_FLASH = 0.2  # with less room than this, it becomes a second line of its neighbour

Words = Sequence[SpokenWord]


class Cue(NamedTuple):
    start: float
    end: float
    text: str


@dataclass(frozen=True, slots=True)
class _Room:
    """What one line may hold."""

    write: Callable[[Words], str]
    syllables: int
    characters: int | None  # if given, it is the limit in place of `syllables`
    seconds: float = 7.0
    silence: float = 1.0

    @property
    def most(self) -> int:
        return self.characters or self.syllables

    def size(self, words: Words) -> int:
        if self.characters is None:
            return sum(map(syllable_count, words))
        return sum(unicodedata.category(one) != "Mn" for one in self.write(words))

    def holds(self, words: Words) -> bool:
        return len(words) == 1 or (
            words[-1].end - words[0].start <= self.seconds
            and self.size(words) <= self.most
            and all(after.start - word.end <= self.silence for word, after in pairwise(words))
        )


def cues(parts: Iterable[Result], language: Language, line_length: int | None) -> Iterator[Cue]:
    """`line_length` counts characters, but not the vowel signs and letters stacked on others."""
    syllables = writing_of(language).line_syllables
    for part in parts:
        if part.fit is None:
            room = _Room(partial(_as_transcript, language), syllables, line_length)
            lines = list(_split(part.words, room)) if part.words else []
        else:
            room = _Room(_as_script, syllables, line_length)
            # The writer of a script chose its lines, so only one that is far too long is split.
            ample = replace(room, syllables=2 * syllables, seconds=12.0, silence=3.0)
            lines = [
                words
                for line in timed_lines(part)
                for words in ([line] if ample.holds(line) else _split(line, room))
            ]
        found = [Cue(line[0].start, line[-1].end, room.write(line)) for line in lines]
        yield from _without_flashes(_lingering(found, part.duration))


def _as_transcript(language: Language, words: Words) -> str:
    return " ".join(running_text(words, language).split())


def _as_script(words: Words) -> str:
    return "".join(word.text for word in words).strip()


def _split(words: Words, room: _Room) -> Iterator[Words]:
    """Split at the likeliest breaks until each line fits."""
    if room.holds(words):
        yield words
        return
    sizes, half = list(accumulate(room.size([word]) for word in words)), room.most / 2

    def merit(place: int) -> float:
        word = words[place]
        balance = min(sizes[place], sizes[-1] - sizes[place], half) / half
        gap = words[place + 1].start - word.end
        return (word.phrase_break or 0) + bool(word.punctuation) / 2 + gap + balance / 2

    # A paragraph is split away from its ends, so that it isn't peeled a line at a time.
    margin = len(words) // 4 if len(words) > 100 else 0
    split = max(range(margin, len(words) - 1 - margin), key=merit) + 1
    yield from _split(words[:split], room)
    yield from _split(words[split:], room)


def _lingering(found: Sequence[Cue], duration: float) -> Iterator[Cue]:
    limits = [*(cue.start for cue in found[1:]), duration]
    for cue, limit in zip(found, limits, strict=False):
        yield cue._replace(end=max(cue.end, min(cue.start + SHORTEST_CUE, limit)))


def _without_flashes(found: Iterable[Cue]) -> list[Cue]:
    kept: list[Cue] = []
    for cue in found:
        if kept and min(one.end - one.start for one in (kept[-1], cue)) < _FLASH:
            kept[-1] = Cue(kept[-1].start, cue.end, f"{kept[-1].text}\n{cue.text}")
        else:
            kept.append(cue)
    return kept
