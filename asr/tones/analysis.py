"""The tones of a recording: aligned to its text, or of freely recognised syllables."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

import numpy as np

from asr.alignment.aligner import Alignment, Phones
from asr.alignment.mismatch import Placed, judge, quote
from asr.frames import FRAME_SECONDS, STEP_FRAMES
from asr.result import Result, SpokenWord
from asr.spoken import Listener, Stretch, spoken_word
from lexicons.words import Entry, Syllable, Word

# A long recording is aligned a block at a time, and each block's end again with the next.
_BLOCK_STEPS = 1500
_OVERLAP_STEPS = 500
_LONGEST_OMISSION = 1000  # syllables of text in a row that the speaker may leave out
_PAUSE_SECONDS = 0.25  # sandhi doesn't cross a gap this long
_PHRASE_WORDS = 4  # before a pause, that are read again as its context


@dataclass(slots=True)
class _Progress:
    placed: dict[int, Placed] = field(default_factory=dict)  # by place in the text
    strays: list[float] = field(default_factory=list)  # times of spikes that the text lacks
    cursor: int = 0


class ToneAnalyser:
    """Safe to share between threads. It holds about a minute of audio at a time."""

    def __init__(self, listener: Listener) -> None:
        self._listener, self._aligner = listener, listener.aligner
        self._language = listener.language

    def __call__(
        self,
        name: str,
        stretches: Iterable[Stretch],
        duration: Callable[[], float] | float,
        text: str | None = None,
        lexicon: Sequence[Entry] = (),
    ) -> Result:
        """A `duration` that is a function is asked once the stretches have run out."""
        reading = self._language.read(text or "", lexicon) if text is not None else None
        written = [word for word in reading.words if word.syllables] if reading else []
        warnings, fit = [], None
        if reading and reading.unreadable:
            warnings.append(f"no reading for {quote(', '.join(reading.unreadable))}")
        if written:
            syllables = [syllable for word in written for syllable in word.syllables]
            progress = self._align(stretches, syllables)
            words = list(self._group(written, progress.placed, lexicon))
            fit, doubts = judge(syllables, progress.placed, progress.strays, self._language.join)
            warnings += doubts
        else:
            words = [word for stretch in stretches for word in self._recognise(stretch)]
            if text is not None:
                warnings.append("the transcript has no syllables, so these were recognised freely")
                fit = 0.0 if words else 1.0
        return Result(
            name,
            text.strip() if text and written else " ".join(word.text for word in words),
            tuple(words),
            duration() if callable(duration) else duration,
            warnings=tuple(warnings),
            fit=fit,
        )

    def _recognise(self, stretch: Stretch) -> Iterator[SpokenWord]:
        """Each syllable is a word, spelled in the tone that was heard."""
        found = self._aligner.recognise(self._aligner.toneless(stretch.acoustics.log_probs))
        spellings = [self._syllabary[self._aligner.inventory[number]] for number in found.found]
        any_tone = [next(iter(by_tone.values())) for by_tone in spellings]
        spoken = self._listener.syllables(stretch, any_tone, found.spikes, f0=True)
        for syllable, by_tone, confidence in zip(spoken, spellings, found.confidences, strict=True):
            tone = syllable.heard
            spelled = by_tone.get(tone, syllable)  # Tibetan spells the two registers differently
            text = spelled.text if tone in by_tone else spelled.base
            named = replace(syllable, text=text, base=spelled.base, citation=tone, expected=tone)
            yield spoken_word(Word(text, ()), (named,), confidence)

    @cached_property
    def _syllabary(self) -> dict[Phones, dict[str, Syllable]]:
        table: dict[Phones, dict[str, Syllable]] = {}
        for syllable in self._language.syllabary():
            table.setdefault(syllable.phones, {}).setdefault(syllable.expected, syllable)
        return table

    def _align(self, stretches: Iterable[Stretch], syllables: Sequence[Syllable]) -> _Progress:
        progress, long = _Progress(), False
        block: list[Stretch] = []
        for stretch in chain(stretches, [None]):
            edges = np.cumsum([0, *(len(held.acoustics.log_probs) for held in block)])
            if block and (stretch is None or edges[-1] >= _BLOCK_STEPS):
                long |= stretch is not None
                reach = progress.cursor + int(edges[-1]) // 2 + _LONGEST_OMISSION
                alignment = self._aligner.force(
                    self._aligner.toneless(np.vstack([held.acoustics.log_probs for held in block])),
                    [syllable.phones for syllable in syllables[progress.cursor : reach]],
                    long=long,
                    finish=stretch is None and reach >= len(syllables),
                )
                settled = len(block)
                if stretch is not None:
                    settled = max(int((edges[1:] <= edges[-1] - _OVERLAP_STEPS).sum()), 1)
                alignment = replace(alignment, found=alignment.found + progress.cursor)
                for held, edge in zip(block[:settled], edges, strict=False):
                    self._settle(held, int(edge), alignment, syllables, progress)
                del block[:settled]
            if stretch is not None:
                block.append(stretch)
        return progress

    def _settle(
        self,
        stretch: Stretch,
        edge: int,
        alignment: Alignment,
        syllables: Sequence[Syllable],
        progress: _Progress,
    ) -> None:
        """Record the syllables that end in `stretch`, which starts at step `edge` of the block."""
        steps = len(stretch.acoustics.log_probs)
        spikes, strays = alignment.spikes - edge, alignment.strays - edge
        here = np.flatnonzero((spikes[:, 1] >= 0) & (spikes[:, 1] < steps))
        places = alignment.found[here].tolist()
        written = [syllables[place] for place in places]
        spoken = self._listener.syllables(stretch, written, np.maximum(spikes[here], 0), f0=True)
        for place, row, syllable in zip(places, here, spoken, strict=True):
            progress.placed[place] = Placed(
                syllable, float(alignment.fits[row]), float(alignment.confidences[row])
            )
            progress.cursor = place + 1
        strays = strays[(strays >= 0) & (strays < steps)]
        progress.strays += (stretch.start + strays * STEP_FRAMES * FRAME_SECONDS).tolist()

    def _group(
        self, written: Sequence[Word], placed: Mapping[int, Placed], lexicon: Sequence[Entry]
    ) -> Iterator[SpokenWord]:
        """The words that were spoken, with no sandhi across the speaker's pauses."""
        end = 0
        for number, word in enumerate(written, 1):
            syllables, start, end = word.syllables, end, end + len(word.syllables)
            if not word.pause and end - 1 in placed and end in placed:
                gap = placed[end].syllable.start - placed[end - 1].syllable.end
                if gap >= _PAUSE_SECONDS and syllables[-1].expected != syllables[-1].citation:
                    phrase = written[max(number - _PHRASE_WORDS, 0) : number]
                    syllables = self._before_pause(phrase, lexicon)
            found = [(placed[i], s.expected) for i, s in enumerate(syllables, start) if i in placed]
            if found:
                spoken = tuple(replace(one.syllable, expected=tone) for one, tone in found)
                yield spoken_word(word, spoken, min(one.confidence for one, _ in found))

    def _before_pause(
        self, phrase: Sequence[Word], lexicon: Sequence[Entry]
    ) -> tuple[Syllable, ...]:
        """The last word's syllables when nothing follows, unless that would change its reading."""
        before = phrase[-1].syllables
        again = self._language.read(self._language.join([word.text for word in phrase]), lexicon)
        after = tuple(one for word in again.words for one in word.syllables)[-len(before) :]
        same = [(s.phones, s.citation) for s in before] == [(s.phones, s.citation) for s in after]
        return after if same else before
