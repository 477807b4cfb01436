"""What a class gets wrong most often: tones, pairs of tones, and other sounds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from asr.outputs.syllables import in_context, syllables_of
from asr.outputs.totals import is_free
from asr.result import Result, SpokenSyllable
from asr.tones.verdicts import RIGHT, WRONG

_MOST_LISTED, _MOST_EXAMPLES = 6, 5


class Mistake(NamedTuple):
    kind: tuple[str, str]
    times: int
    chances: int  # how often it could have been made
    examples: list[str]  # the commonest first


class _Try(NamedTuple):
    wanted: object  # tries that wanted the same thing are chances for the same mistakes
    mistake: tuple[str, str] | None
    text: str


def confusions(results: Iterable[Result]) -> list[Mistake]:
    """Each kind is the tone expected and the tone heard."""
    return _commonest(
        _Try(one.expected, (one.expected, one.heard) if one.verdict == WRONG else None, one.text)
        for result in results
        for one in syllables_of(result)
        if _settled(one)
    )


def tone_pairs(results: Iterable[Result]) -> list[Mistake]:
    """Each kind is the tones expected of two neighbours, of which one or both were wrong."""

    def tries(result: Result) -> Iterator[_Try]:
        for first, second, _ in in_context(result):
            if first and _settled(first) and _settled(second):
                pair = first.expected, second.expected
                wrong = WRONG in (first.verdict, second.verdict)
                yield _Try(pair, pair if wrong else None, f"{first.text} {second.text}")

    return _commonest(one for result in results for one in tries(result))


def sounds(results: Iterable[Result]) -> list[Mistake]:
    """Each kind is the onset or rime written and the one heard."""
    return _commonest(
        _Try(written, None if heard is None else (written, heard), one.text)
        for result in results
        for one in syllables_of(result)
        for written, heard in [(one.onset, one.heard_onset), (one.rime, one.heard_rime)]
        if one.heard
    )


def _settled(syllable: SpokenSyllable) -> bool:
    return syllable.verdict in (RIGHT, WRONG) and not is_free(syllable)


def _commonest(tries: Iterable[_Try]) -> list[Mistake]:
    chances: Counter[object] = Counter()
    made: dict[tuple[str, str], list[_Try]] = defaultdict(list)
    for one in tries:
        chances[one.wanted] += 1
        if one.mistake:
            made[one.mistake].append(one)
    found = [
        Mistake(kind, len(some), chances[some[0].wanted], _examples(some))
        for kind, some in made.items()
    ]
    return sorted(found, key=lambda one: (-one.times, one.chances))[:_MOST_LISTED]


def _examples(tries: Sequence[_Try]) -> list[str]:
    return [text for text, _ in Counter(one.text for one in tries).most_common(_MOST_EXAMPLES)]
