"""Putting the times of `tones` back on its script, with every character of the script kept.

Each word takes the marks and spaces around it, so a line's words joined are the line:

    他说：“OK，2024年见。”      他 | 说： | “OK， | 2024 | 年 | 见。”
"""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise

from asr.result import Result, SpokenWord

_STOPS = frozenset("。！？!?.…།")
_OPENING = ("Ps", "Pi")  # Unicode's categories of opening brackets and quotation marks
# Merits of a break after a word, as `SpokenWord.phrase_break`.
_SENTENCE, _CLAUSE, _SPACE, _WITHIN_A_NAME = 1.5, 1.0, 0.2, -2.0
_UNSPOKEN_SENTENCE = 5  # syllables. A shorter one may just have been swallowed, and is kept
_SYLLABLE_SECONDS, _SYLLABLE_LETTERS = 0.35, 3  # to guess the length of what has no time


def timed_lines(result: Result) -> list[list[SpokenWord]]:
    """The words of each line that has any, less whole sentences that weren't spoken."""
    if not any(word.end > word.start for word in result.words):
        return []
    lines = [words for line in _lines(result) if (words := list(_without_unspoken(line)))]
    follows_on = [place > 0 for line in lines for place in range(len(line))]
    timed = _all_timed([word for line in lines for word in line], follows_on, result.duration)
    edges = accumulate(map(len, lines), initial=0)
    return [timed[first:stop] for first, stop in pairwise(edges)]


def syllable_count(word: SpokenWord) -> int:
    """A guess, where the word couldn't be read."""
    return len(word.syllables) or max(round(len(word.text) / _SYLLABLE_LETTERS), 1)


def _lines(result: Result) -> Iterator[list[SpokenWord]]:
    script, spans = result.text, list(_spans(result.text, result.words))
    edges = accumulate(map(len, script.splitlines(keepends=True)), initial=0)
    for first, stop in pairwise(edges):
        own = slice(bisect_left(spans, (first,)), bisect_left(spans, (stop,)))
        if not spans[own]:
            if text := script[first:stop].strip():
                yield [SpokenWord(text, 0.0, 0.0, 0.0, ())]
            continue
        cuts = [_cut(script, end, start) for (_, end), (start, _) in pairwise(spans[own])]
        slices = pairwise([first, *cuts, stop])
        yield [
            replace(word, text=script[start:cut], phrase_break=_merit(script, end, cut))
            for word, (_, end), (start, cut) in zip(
                result.words[own], spans[own], slices, strict=True
            )
        ]


def _spans(script: str, words: Sequence[SpokenWord]) -> Iterator[tuple[int, int]]:
    """Where each word is. It is sought a character at a time, as a reader may drop silent marks."""
    end = 0
    for word in words:
        places = []
        for character in word.text:
            if (found := script.find(character, end)) >= 0:
                places.append(found)
                end = found + 1
        yield (places[0], end) if places else (max(end - 1, 0), end)


def _cut(script: str, end: int, start: int) -> int:
    """Where the marks between two words part: after their last space, or else before an opening."""
    if spaces := [place for place in range(end, start) if script[place].isspace()]:
        start = spaces[-1] + 1
    while start > end and unicodedata.category(script[start - 1]) in _OPENING:
        start -= 1
    return start


def _merit(script: str, end: int, cut: int) -> float:
    """Of a break after a word that ends at `end`, and whose marks end at `cut`."""
    marks, around = script[end:cut], script[end - 1 : cut + 1]
    if around.isascii() and around[-1:].isalnum() and not any(map(str.isspace, marks)):
        return _WITHIN_A_NAME  # such as example.com
    if _STOPS.intersection(marks):
        return _SENTENCE
    if any(unicodedata.category(mark) == "Po" and mark not in "་༌·" for mark in marks):
        return _CLAUSE
    return _SPACE if marks.isspace() else 0.0


def _without_unspoken(line: Sequence[SpokenWord]) -> Iterator[SpokenWord]:
    ends = [place for place, word in enumerate(line[:-1], 1) if word.phrase_break == _SENTENCE]
    for first, stop in pairwise([0, *ends, len(line)]):
        syllables = [syllable for word in line[first:stop] for syllable in word.syllables]
        if len(syllables) < _UNSPOKEN_SENTENCE or any(syllable.heard for syllable in syllables):
            yield from line[first:stop]


def _all_timed(
    words: Sequence[SpokenWord], follows_on: Sequence[bool], duration: float
) -> list[SpokenWord]:
    """Words with no time share the gap that they are in, each beside the rest of its sentence."""
    timed = list(words)
    for has_time, group in groupby(range(len(words)), lambda n: words[n].end > words[n].start):
        if has_time:
            continue
        run = list(group)
        first, stop = run[0], run[-1] + 1
        time = words[first - 1].end if first else 0.0
        gap = max((words[stop].start if stop < len(words) else duration) - time, 0)
        wanted = [_SYLLABLE_SECONDS * syllable_count(words[place]) for place in run]
        share, spare = min(gap / sum(wanted), 1), max(gap - sum(wanted), 0)
        for place, seconds in zip(run, wanted, strict=True):
            begins = not follows_on[place] or words[place - 1].phrase_break == _SENTENCE
            if begins and stop < len(words):
                time, spare = time + spare, 0
            timed[place] = replace(words[place], start=time, end=time + share * seconds)
            time = timed[place].end
    return timed
