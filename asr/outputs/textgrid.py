"""A Praat TextGrid with tiers for words, syllables and tones."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from praatio.utilities.constants import INTERVAL_TIER, Interval
from praatio.utilities.textgrid_io import getTextgridAsStr

from asr.frames import FRAME_SECONDS
from asr.result import Result, SpokenSyllable, SpokenWord
from lexicons.language import Language

_ALWAYS = ("words", "syllables", "tones", "expected")
_WHERE_KNOWN = ("onset-rime", "verdicts", "se")


class TextGridWriter:
    suffix = ".TextGrid"
    shareable = False
    shows_missing = True  # it has no place for them, but needs them to count out SE units

    def __init__(self, language: Language, shared: bool = False) -> None:
        self._se_widths: Mapping[str, int] = getattr(language, "se_widths", {})

    def __call__(self, parts: Iterable[Result]) -> Iterator[str]:
        tiers: dict[str, list[Interval]] = defaultdict(list)
        end = FRAME_SECONDS  # Praat refuses a grid of no length
        for part in parts:
            end = max(end, part.duration, *(word.end for word in part.words))
            for word in part.words:
                for tier, interval in self._intervals(word):
                    if interval.label and interval.end > interval.start:
                        tiers[tier].append(interval)
        extent = {"xmin": 0, "xmax": end}
        filled = [
            {"class": INTERVAL_TIER, "name": name, **extent, "entries": tiers[name]}
            for name in (*_ALWAYS, *filter(tiers.get, _WHERE_KNOWN))
        ]
        yield getTextgridAsStr({**extent, "tiers": filled}, "long_textgrid", True)

    def _intervals(self, word: SpokenWord) -> Iterator[tuple[str, Interval]]:
        yield "words", Interval(word.start, word.end, word.text)
        for syllable in word.syllables:
            yield from _syllable_intervals(syllable)
        syllables = iter(word.syllables)
        for kind in word.se:
            unit = islice(syllables, self._se_widths.get(kind, 1))
            if spoken := [syllable for syllable in unit if syllable.heard]:
                yield "se", Interval(spoken[0].start, spoken[-1].end, kind)


def _syllable_intervals(syllable: SpokenSyllable) -> Iterator[tuple[str, Interval]]:
    span = syllable.start, syllable.end
    yield "syllables", Interval(*span, syllable.base)
    yield "tones", Interval(*span, syllable.heard)
    yield "expected", Interval(*span, syllable.expected)
    yield "verdicts", Interval(*span, syllable.verdict)
    if syllable.rime_start is not None:
        yield "onset-rime", Interval(syllable.start, syllable.rime_start, syllable.onset)
        yield "onset-rime", Interval(syllable.rime_start, syllable.end, syllable.rime)
