"""The tones of a recording: aligned to its text, or of freely recognised syllables.

It takes two passes. `hear` needs the audio. `conclude` needs the speaker's voice, which may be
known only once their other recordings have been heard.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, islice

import numpy as np

from asr.alignment.aligner import Phones
from asr.alignment.following import follow
from asr.alignment.mismatch import judge, quote
from asr.frames import FRAME_SECONDS, STEP_FRAMES
from asr.result import PitchRange, Result, SpokenSyllable, SpokenWord
from asr.spoken import Listener, Stretch, spoken_word
from asr.tones.expectations import as_phrased
from asr.tones.sounds import with_other_sounds
from asr.tones.verdicts import Examiner, Found
from lexicons.words import Entry, Syllable, Word
from tone.rimes import onset_and_rime
from tone.shapes import Voice


@dataclass(frozen=True, slots=True)
class Hearing:
    """One recording after the first pass."""

    result: Result  # with no words yet
    words: Sequence[Word]  # the text's, as the speaker phrased them; none if there is no text
    placed: dict[int, Found]  # by place among the syllables

    @property
    def spoken(self) -> list[SpokenSyllable]:
        return [one.syllable for one in self.placed.values()]


@dataclass(frozen=True, slots=True)
class Speaker:
    name: str = ""
    voice: Voice | None = None  # None if nothing that they said was voiced
    pitch_range: PitchRange | None = None


class ToneAnalyser:
    """Safe to share between threads."""

    def __init__(self, listener: Listener) -> None:
        self._listener, self._aligner = listener, listener.aligner
        self.language = listener.language
        self._examiner = Examiner(listener)

    def hear(
        self,
        name: str,
        stretches: Iterable[Stretch],
        duration: Callable[[], float] | float,
        text: str | None = None,
        lexicon: Sequence[Entry] = (),
    ) -> Hearing:
        """A `duration` that is a function is asked once the stretches have run out."""
        reading = self.language.read(text or "", lexicon)
        syllables = [syllable for word in reading.words for syllable in word.syllables]
        words: list[Word] = []
        warnings, fit = [], None
        if reading.unreadable:
            warnings.append(f"no reading for {quote(', '.join(reading.unreadable))}")
        if syllables:
            placed, strays = self._place(stretches, reading.words)
            words = as_phrased(reading.words, placed, self.language, lexicon)
            fit, doubts = judge(reading.words, placed, strays, self.language.join)
            warnings += doubts
        else:
            placed = dict(enumerate(one for part in stretches for one in self._recognise(part)))
            if text is not None:
                warnings.append("the transcript has no syllables, so these were recognised freely")
                fit = 0.0 if placed else 1.0
        seconds = duration() if callable(duration) else duration
        result = Result(name, (text or "").strip(), (), seconds, warnings=tuple(warnings), fit=fit)
        return Hearing(result, words, placed)

    def conclude(self, hearing: Hearing, speaker: Speaker | None = None) -> Result:
        """With no `speaker`, the voice is found from this recording alone."""
        speaker = speaker or self.speaker("", hearing.spoken)
        voice = speaker.voice
        heard = self._listener.in_voice(hearing.spoken, voice) if voice else hearing.spoken
        placed = {
            place: replace(one, syllable=syllable)
            for (place, one), syllable in zip(hearing.placed.items(), heard, strict=True)
        }
        result = replace(hearing.result, speaker=speaker.name, pitch_range=speaker.pitch_range)
        if not hearing.words:
            words = tuple(map(self._spelled_as_heard, placed.values()))
            return replace(result, text=" ".join(word.text for word in words), words=words)
        marked = self._examiner.mark(hearing.words, placed, voice)
        return replace(result, words=tuple(_grouped(hearing.words, marked, placed)))

    def speaker(self, name: str, spoken: Sequence[SpokenSyllable]) -> Speaker:
        """The voice that said these syllables, and its range in hertz. The text plays no part."""
        voice = self._listener.voice(spoken)
        if voice is None:
            return Speaker(name)
        median = np.median([hertz for one in spoken for hertz in one.contour if hertz])
        low, high = voice.hertz(np.array([1, 5]))
        hertz = min(low, median), median, max(high, median)
        return Speaker(name, voice, PitchRange(*(round(float(value), 1) for value in hertz)))

    def _place(
        self, stretches: Iterable[Stretch], words: Sequence[Word]
    ) -> tuple[dict[int, Found], list[float]]:
        """The syllables that were spoken, and the times of spikes that the text lacks."""
        syllables = [syllable for word in words for syllable in word.syllables]
        ends = accumulate(len(word.syllables) for word in words)
        breaks = [end for end, word in zip(ends, words, strict=True) if word.pause]
        phones = [syllable.phones for syllable in syllables]
        placed: dict[int, Found] = {}
        strays: list[float] = []
        for stretch, found in follow(self._aligner, stretches, phones, breaks):
            written = [syllables[place] for place in found.found]
            spoken = self._listener.syllables(stretch, written, found.spikes, f0=True)
            by_pitch: Sequence[dict[str, float] | None] = [None] * len(spoken)
            if self._listener.heads:  # so the network was trained on this language
                spoken = with_other_sounds(spoken, found, stretch, self._aligner, self._base_of)
                by_pitch = self._listener.by_pitch(stretch, spoken)
            rows = map(Found, spoken, found.fits.tolist(), found.confidences.tolist(), by_pitch)
            placed.update(zip(found.found.tolist(), rows, strict=True))
            strays += (stretch.start + found.strays * STEP_FRAMES * FRAME_SECONDS).tolist()
        return placed, strays

    def _recognise(self, stretch: Stretch) -> Iterator[Found]:
        found = self._aligner.recognise(self._aligner.toneless(stretch.acoustics.log_probs))
        any_tone = [self._in_any_tone[self._aligner.inventory[number]] for number in found.found]
        spoken = self._listener.syllables(stretch, any_tone, found.spikes, f0=True)
        return map(Found, spoken, found.fits.tolist(), found.confidences.tolist())

    def _spelled_as_heard(self, placed: Found) -> SpokenWord:
        """A freely recognised syllable as a word. Tibetan spells the two registers differently."""
        said, tone = placed.syllable, placed.syllable.heard
        spelled = self._spellings[said.text].get(tone)
        text, base = (spelled.text, spelled.base) if spelled else (said.base, said.base)
        onset, rime = onset_and_rime(base)
        named = replace(
            said, text=text, base=base, citation=tone, expected=tone, onset=onset, rime=rime
        )
        return spoken_word(Word(text, ()), (named,), placed.confidence)

    def _base_of(self, phones: Phones) -> str:
        return self._in_any_tone[phones].base

    @cached_property
    def _syllabary(self) -> dict[Phones, dict[str, Syllable]]:
        table: dict[Phones, dict[str, Syllable]] = {}
        for syllable in self.language.syllabary():
            table.setdefault(syllable.phones, {}).setdefault(syllable.expected, syllable)
        return table

    @cached_property
    def _in_any_tone(self) -> dict[Phones, Syllable]:
        return {phones: next(iter(some.values())) for phones, some in self._syllabary.items()}

    @cached_property
    def _spellings(self) -> dict[str, dict[str, Syllable]]:
        """From the text of a syllable of `_in_any_tone` to the same sounds in each tone."""
        return {one.text: self._syllabary[phones] for phones, one in self._in_any_tone.items()}


def _grouped(
    words: Sequence[Word], syllables: Iterable[SpokenSyllable], placed: dict[int, Found]
) -> Iterator[SpokenWord]:
    """Every word of the text. One that is unspoken or unreadable has an empty span."""
    numbered, time = enumerate(syllables), 0.0
    for word in words:
        own = dict(islice(numbered, len(word.syllables)))
        found = [placed[place] for place in own if place in placed]
        start, time = (found[0].syllable.start, found[-1].syllable.end) if found else (time, time)
        confidence = min((one.confidence for one in found), default=0.0)
        yield SpokenWord(word.text, start, time, confidence, tuple(own.values()), word.se)
