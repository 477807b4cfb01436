"""Marking each syllable of a text as right, wrong, unsure or missing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from asr.alignment.mismatch import Placed
from asr.result import SpokenSyllable
from asr.spoken import Thresholds, onset_and_rime, shapes_of
from asr.tones.reasons import fault_of, reason_for
from lexicons.language import Language
from lexicons.words import Syllable, Word
from tone.shapes import Voice, levels_of

RIGHT, WRONG, UNSURE, MISSING = "right", "wrong", "unsure", "missing"

_ANOTHER_TEXT = 0.35  # a fit below which the audio says something else, so no tone is settled


class Examiner:
    def __init__(self, language: Language, thresholds: Thresholds) -> None:
        self._language, self._thresholds = language, thresholds
        self._advice: Mapping[str, str] = getattr(language, "tone_advice", {})
        self._by_role: Mapping[tuple[str, str], str] = getattr(language, "role_shapes", {})
        self._running = shapes_of(language, "shapes", "lone_shapes")
        self._final = shapes_of(language, "lone_shapes", "shapes")

    def mark(
        self, words: Sequence[Word], placed: Mapping[int, Placed], voice: Voice | None, fit: float
    ) -> Iterator[SpokenSyllable]:
        """Every syllable of the words. If the text fixes no tone at all, none gets a verdict."""
        written = [
            (syllable, place == len(word.syllables) and (word.pause or word is words[-1]))
            for word in words
            for place, syllable in enumerate(word.syllables, 1)
        ]
        tones = set(self._language.tones)
        has_tones = any(tones - {one.expected, *one.also} for one, _ in written)
        time = 0.0
        for place, (syllable, final) in enumerate(written):
            said = placed[place].syllable if place in placed else _unspoken(syllable, time)
            said, time = replace(said, expected=syllable.expected), said.end
            yield self._marked(said, syllable, final, voice, fit) if has_tones else said

    def _marked(
        self, said: SpokenSyllable, written: Syllable, final: bool, voice: Voice | None, fit: float
    ) -> SpokenSyllable:
        accepted = tuple(dict.fromkeys([written.expected, *written.also]))
        said = replace(said, accepted=accepted, verdict=self._verdict(said, accepted, fit))
        if voice and said.heard:
            shapes = self._final if final else self._running
            target = shapes.target(list(self._language.contours).index(written.contour))
            if digits := self._by_role.get((written.role, written.contour)):
                target = levels_of(digits)
            if target is not None:
                said = replace(said, target=tuple(voice.hertz(target).round(1).tolist()))
        if said.verdict == WRONG:
            said = replace(said, fault=fault_of(said, voice, self._language.neutral))
        if fit < _ANOTHER_TEXT:
            said = replace(said, heard_onset=None, heard_rime=None)
        return replace(said, reason=reason_for(said, self._advice))

    def _verdict(self, said: SpokenSyllable, accepted: Sequence[str], fit: float) -> str:
        if not said.heard:
            return MISSING
        chance = sum(said.probabilities[tone] for tone in accepted)
        if fit < _ANOTHER_TEXT:
            return UNSURE
        if said.heard in accepted or chance >= self._thresholds.right:
            return RIGHT
        return WRONG if chance < self._thresholds.wrong else UNSURE


def _unspoken(syllable: Syllable, time: float) -> SpokenSyllable:
    onset, rime = onset_and_rime(syllable.base)
    text, base, tones = syllable.text, syllable.base, (syllable.citation, syllable.expected)
    return SpokenSyllable(text, base, time, time, *tones, "", {}, onset=onset, rime=rime)
