"""Marking each syllable of a text as right, wrong, unsure or missing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import log
from statistics import median

import numpy as np

from asr.alignment.mismatch import Placed
from asr.result import SpokenSyllable
from asr.spoken import Listener
from asr.tones.reasons import fault_of, reason_for
from asr.tones.targets import Targets
from lexicons.words import Syllable, Word
from tone.rimes import onset_and_rime
from tone.shapes import Voice

RIGHT, WRONG, UNSURE, MISSING = "right", "wrong", "unsure", "missing"

_PITCH_SHARE = 0.3  # of the evidence that is taken from pitch alone, lest the word hide a mistake
_PITCH_VETO = 0.02  # a tone that the pitch alone finds less likely than this is never right
_PACES = 0.24, 0.32  # seconds a syllable, from which speech begins to be slow, and is
_REACH = 8  # syllables each side that set the pace and the fit
_REDUCED = 0.2  # seconds; inside a word, a syllable this short may lose its tone
_ANOTHER_TEXT = 0.35  # a fit below which the audio says something else, so no tone is settled


@dataclass(frozen=True, slots=True)
class Found(Placed):
    by_pitch: Mapping[str, float] | None = None  # each tone's probability from pitch alone


class Examiner:
    def __init__(self, listener: Listener) -> None:
        self._language, self._thresholds = listener.language, listener.thresholds
        self._advice: Mapping[str, str] = getattr(listener.language, "tone_advice", {})
        self._targets = Targets(listener)

    def mark(
        self, words: Sequence[Word], placed: Mapping[int, Found], voice: Voice | None
    ) -> Iterator[SpokenSyllable]:
        """Every syllable of the words. If the text fixes no tone at all, none gets a verdict."""
        text = [(word, *pair) for word in words for pair in enumerate(word.syllables)]
        tones = set(self._language.tones)
        has_tones = any(tones - {written.expected, *written.also} for *_, written in text)
        spoken = [one.syllable for one in placed.values()]
        surroundings = zip(
            _around([one.end - one.start for one in spoken]),
            _around([one.fit for one in placed.values()]),
            self._targets.voices(spoken, voice),
            strict=True,
        )
        time = 0.0
        for place, (word, position, written) in enumerate(text):
            found = placed.get(place)
            said = found.syllable if found else _unspoken(written, time)
            said, time = replace(said, expected=written.expected), said.end
            if has_tones:
                said = replace(said, accepted=self._accepted(said, written, position))
            if has_tones and found:
                pace, fit, voice = next(surroundings)
                final = position == len(word.syllables) - 1 and (word.pause or word is words[-1])
                said = replace(said, target=self._targets(written, final, voice))
                verdict = self._verdict(said, written, found.by_pitch, pace)
                said = self._explained(said, verdict, voice, fit)
            elif has_tones:
                said = replace(said, verdict=MISSING, reason="it wasn't spoken")
            yield said

    def _accepted(self, said: SpokenSyllable, written: Syllable, position: int) -> tuple[str, ...]:
        reduced = position > 0 and 0 < said.end - said.start < _REDUCED
        tones = [written.expected, *written.also, *[self._language.neutral] * reduced]
        return tuple(dict.fromkeys(tones))

    def _verdict(
        self,
        said: SpokenSyllable,
        written: Syllable,
        by_pitch: Mapping[str, float] | None,
        pace: float,
    ) -> str:
        def odds(probabilities: Mapping[str, float]) -> float:
            return _log_odds(sum(probabilities[tone] for tone in said.accepted))

        limits, evidence = self._thresholds, odds(said.probabilities)
        pitch = odds(by_pitch or said.probabilities)
        evidence += _PITCH_SHARE * (pitch - evidence)
        if said.heard in said.accepted:
            agreed = evidence >= _log_odds(limits.right) and pitch >= _log_odds(_PITCH_VETO)
            return RIGHT if agreed else UNSURE
        if self._language.neutral in (written.expected, *written.also):
            evidence += limits.neutral_doubt
        sure = np.interp(pace, _PACES, [_log_odds(limits.wrong), _log_odds(limits.slow)])
        return WRONG if evidence < sure else UNSURE

    def _explained(
        self, said: SpokenSyllable, verdict: str, voice: Voice | None, fit: float
    ) -> SpokenSyllable:
        if fit < _ANOTHER_TEXT:
            return replace(said, verdict=UNSURE, heard_onset=None, heard_rime=None)
        fault = fault_of(said, voice, self._language.neutral) if verdict == WRONG else ""
        said = replace(said, verdict=verdict, fault=fault)
        return replace(said, reason=reason_for(said, self._advice))


def _log_odds(probability: float) -> float:
    return log(probability + 1e-9) - log(max(1 - probability, 0) + 1e-9)


def _around(values: Sequence[float]) -> Iterator[float]:
    """The median of the values around each one."""
    for place in range(len(values)):
        yield median(values[max(place - _REACH, 0) : place + _REACH + 1])


def _unspoken(syllable: Syllable, time: float) -> SpokenSyllable:
    onset, rime = onset_and_rime(syllable.base)
    text, base, tones = syllable.text, syllable.base, (syllable.citation, syllable.expected)
    return SpokenSyllable(text, base, time, time, *tones, "", {}, onset=onset, rime=rime)
