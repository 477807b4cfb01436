"""Joining words into text, and the results of a recording's stretches into one."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import replace

from asr.result import Alternative, Result, SpokenWord
from lexicons.language import Language


def running_text(words: Iterable[SpokenWord], language: Language) -> str:
    """The words as the language joins them, with whatever punctuation they carry."""
    text: list[str] = []
    phrase: list[str] = []
    for word in words:
        phrase.append(word.text)
        if word.punctuation:
            text += language.join(phrase), word.punctuation
            phrase = []
    return ("".join(text) + (language.join(phrase) if phrase else "")).rstrip()


def joined(parts: Iterable[Result], language: Language, nbest: int | None = None) -> Result:
    """`nbest` defaults to the length of the longest list among the parts."""
    parts = list(parts)
    if len(parts) == 1:
        return parts[0]
    lists = [part.nbest for part in parts if part.nbest]
    words = tuple(word for part in parts for word in part.words)
    return replace(
        parts[-1],
        text=running_text(words, language),
        words=words,
        nbest=joined_nbest(lists, language, nbest or max(map(len, lists), default=0)),
        warnings=tuple(dict.fromkeys(warning for part in parts for warning in part.warnings)),
    )


def joined_nbest(
    lists: Sequence[Sequence[Alternative]], language: Language, count: int
) -> tuple[Alternative, ...]:
    """The best ways to take one alternative from each list."""
    if not lists:
        return ()
    # A way is its loss against the best, and where it departs from the best: (list, rank) pairs.
    ways: list[tuple[float, tuple[tuple[int, int], ...]]] = [(0.0, ())]
    for place, (best, *others) in enumerate(lists):
        departures = [
            (loss + best.score - other.score, (*changes, (place, rank)))
            for loss, changes in ways
            for rank, other in enumerate(others, 1)
        ]
        ways = heapq.nsmallest(count, ways + departures)
    top = sum(alternatives[0].score for alternatives in lists)
    result = []
    for loss, changes in ways:
        ranks = dict(changes)
        texts = (alternatives[ranks.get(place, 0)].text for place, alternatives in enumerate(lists))
        result.append(Alternative(language.join([text for text in texts if text]), top - loss))
    return tuple(result)
