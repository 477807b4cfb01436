"""Places where the syllables that were heard and those of a text surely agree.

Three syllables in a row that are in both make a match. The anchors are the longest chain of
matches that goes forward in both, so a gap of any length in either is simply stepped over:

    heard   a b c d x y z e f g h
    text    a b c d e f g h
    anchors (1, 1) (2, 2) (8, 5) (9, 6)       the middles of abc, bcd, efg and fgh
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

Match = tuple[int, int]  # a place among the syllables heard, and one in the text

_MOST_MATCHES = 16  # for one place that was heard, so that a refrain doesn't cost its square
# A match by chance has no neighbour within this many syllables that is as far on in the text.
_NEAR, _DRIFT = 30, 2


def anchors(heard: Sequence[Hashable], text: Sequence[Hashable]) -> list[Match]:
    chain = _longest_chain(_matches(heard, text))
    backed = (pair for pair in pairwise(chain) if _in_step(*pair))
    return list(dict.fromkeys(match for pair in backed for match in pair))


def _triples(syllables: Sequence[Hashable]) -> Iterator[tuple[int, Hashable]]:
    return enumerate(zip(syllables, syllables[1:], syllables[2:], strict=False), 1)


def _matches(heard: Sequence[Hashable], text: Sequence[Hashable]) -> Iterator[Match]:
    """In order of hearing, and backwards in the text, so that a chain takes one for each place."""
    places = defaultdict(list)
    for place, triple in _triples(text):
        places[triple].append(place)
    for number, triple in _triples(heard):
        found = places.get(triple, [])
        nearest = bisect_left(found, number * len(text) // len(heard))
        first = max(min(nearest - _MOST_MATCHES // 2, len(found) - _MOST_MATCHES), 0)
        yield from ((number, place) for place in reversed(found[first : first + _MOST_MATCHES]))


def _longest_chain(matches: Iterator[Match]) -> list[Match]:
    """The longest run of them that rises in the text, by patience sorting."""
    ends: list[Match] = []  # the earliest end of a chain of each length
    before: dict[Match, Match | None] = {}
    for match in matches:
        length = bisect_left(ends, match[1], key=lambda end: end[1])
        before[match] = ends[length - 1] if length else None
        # Of two hearings of the same words, keep the one that its chain reaches first.
        if length == len(ends) or match[1] < ends[length][1]:
            ends[length : length + 1] = [match]
    chain = []
    link = ends[-1] if ends else None
    while link is not None:
        chain.append(link)
        link = before[link]
    return chain[::-1]


def _in_step(first: Match, second: Match) -> bool:
    heard, written = second[0] - first[0], second[1] - first[1]
    return heard <= _NEAR and abs(heard - written) <= _DRIFT
