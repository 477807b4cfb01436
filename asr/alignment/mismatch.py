"""Judging how well a transcript fits its audio, and saying where it doesn't. Tones play no part."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from asr.result import SpokenSyllable
from lexicons.words import Word

DOUBTFUL_FIT = 0.6

_POOR_SYLLABLE = 0.45
_POOR_RUN = 3  # syllables; fewer are as likely to be the model's fault
_STRAYS_A_SYLLABLE = 2
_STRAY_RUN = 6  # spikes
_STRAY_GAP = 0.6  # seconds between spikes of one run
_MOST_PLACES = 20  # that are named
_LONGEST_QUOTE = 40  # characters


@dataclass(frozen=True, slots=True)
class Placed:
    """A syllable of the transcript that was found in the audio."""

    syllable: SpokenSyllable
    fit: float
    confidence: float


def quote(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[:_LONGEST_QUOTE]}..."'


def judge(
    words: Sequence[Word],
    placed: Mapping[int, Placed],
    strays: Sequence[float],
    join: Callable[[Sequence[str]], str],
) -> tuple[float, list[str]]:
    """The fit from 0 to 1, and warnings. Unspoken text and unwritten speech count against it."""
    count = sum(len(word.syllables) for word in words)
    total = count + len(strays) / _STRAYS_A_SYLLABLE
    fit = sum(one.fit for one in placed.values()) / total
    if fit < DOUBTFUL_FIT and len(placed) == count:
        places = []
    else:
        places = [*_doubtful_text(words, placed, join), *_unwritten_speech(strays)]
    if len(places) > _MOST_PLACES:
        places[_MOST_PLACES:] = [f"{len(places) - _MOST_PLACES} more places are doubtful"]
    if fit < DOUBTFUL_FIT:
        places.insert(0, f"the transcript doesn't match the audio (fit {fit:.2f} out of 1)")
    return round(fit, 3), places


def _doubtful_text(
    words: Sequence[Word],
    placed: Mapping[int, Placed],
    join: Callable[[Sequence[str]], str],
) -> Iterator[str]:
    def poor(place: int) -> bool | None:
        return placed[place].fit < _POOR_SYLLABLE if place in placed else None

    def written(run: Sequence[int]) -> Iterator[str]:
        """Whole words as they were typed, such as 2024, and parts of words by their syllables."""
        for number, own in groupby(run, lambda place: owners[place][0]):
            texts, word = [owners[place][1].text for place in own], words[number]
            yield from [word.text] if len(texts) == len(word.syllables) else texts

    owners = [(number, one) for number, word in enumerate(words) for one in word.syllables]
    for is_poor, group in groupby(range(len(owners)), poor):
        run = list(group)
        if is_poor is None or (is_poor and len(run) >= _POOR_RUN):
            text = quote(join(list(written(run))))
            if is_poor:
                start, end = placed[run[0]].syllable.start, placed[run[-1]].syllable.end
                yield f"the audio at {start:.1f}-{end:.1f} s doesn't sound like {text}"
            else:
                yield f"no audio was found for {text}"


def _unwritten_speech(strays: Sequence[float]) -> Iterator[str]:
    for run in np.split(np.array(strays), np.flatnonzero(np.diff(strays) > _STRAY_GAP) + 1):
        if len(run) >= _STRAY_RUN:
            yield f"the speech at {run[0]:.1f}-{run[-1]:.1f} s isn't in the transcript"
