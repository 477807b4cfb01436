"""From spikes to spoken syllables: their real spans, the tones heard in them and their F0."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asr.alignment.aligner import Aligner
from asr.features import Features
from asr.frames import FRAME_SECONDS, STEP_FRAMES, Acoustics
from asr.result import SpokenSyllable, SpokenWord
from asr.runtime.formats import loading
from asr.units import Units
from lexicons.errors import ModelError
from lexicons.language import Language
from lexicons.words import Syllable, Word
from tone.classifier import FILE, HEARD, ToneModel
from tone.contours import contour, rime_start
from tone.evidence import VOTES, Evidence
from tone.features import Context
from tone.maxent import MaxEnt, log_softmax
from tone.pitch import pitch_stream
from tone.shapes import STEP, Shapes, Voice
from tone.spans import ABSENT, find_spans, in_sequence

CONTOUR, PROSODY, ENCODER = "contour", "prosody", "encoder"  # the network's streams
_LONE_SHARE = 0.5  # of a stretch's voiced frames, which its one syllable has if it stands alone
_LONE_DOUBT = 0.1  # added to the classifier's probabilities, which are too sure of a lone syllable
_KNOWN_VOICE = 0.085  # the doubt that is left of a voice's level after four syllables
_SANDHI_PAUSE = 0.2  # seconds
_VOWEL = re.compile("[aeiouvüê]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Thresholds:
    """On the probability that an accepted tone was said. Between the two, a verdict is `unsure`."""

    wrong: float = 0.03
    right: float = 0.3


@dataclass(frozen=True, slots=True)
class Stretch:
    """One piece of a recording, analysed."""

    start: float  # seconds
    features: Features
    acoustics: Acoustics


class Listener:
    """Safe to share between threads. With no folder or no `tones.json`, the prosody branch alone
    says what is heard."""

    def __init__(self, folder: Path | None, language: Language, units: Units) -> None:
        self.language = language
        self.aligner = Aligner(language, units)
        self.heads: dict[str, MaxEnt] = {}
        self._folder = folder
        if folder is not None and (folder / FILE).exists():
            with loading(folder / FILE):
                self.heads = dict(ToneModel.load(folder, language).heads)
        labels = [language.tones.index(label) for label in language.contours.values()]
        self._to_labels = np.eye(len(language.tones))[labels]
        self.shapes = shapes_of(language, "shapes", "lone_shapes")
        self._lone = shapes_of(language, "lone_shapes")
        self.thresholds = Thresholds()
        self.tells_sounds = bool(self.heads)  # well enough to name a wrong onset or rime

    def evidence(
        self, stretch: Stretch, spikes: NDArray[np.integer], context: Context | None = None
    ) -> Evidence:
        """`spikes` is (syllables, 3, 2): steps of the previous, current and following syllable."""
        features, acoustics = stretch.features, stretch.acoustics
        anchors = np.where(spikes == ABSENT, ABSENT, spikes * STEP_FRAMES + STEP_FRAMES // 2)
        streams = {
            CONTOUR: acoustics.contour_log_probs,
            PROSODY: acoustics.prosody,
            ENCODER: acoustics.states,
            VOTES: np.exp(np.maximum(acoustics.log_probs, -40)) @ self.aligner.votes,
        }
        return Evidence(
            find_spans(anchors, acoustics.onset, acoustics.speech),
            pitch_stream(features.pitch),
            features.energy,
            streams,
            STEP_FRAMES,
            len(self.language.contours),
            len(self.language.roles),
            context,
        )

    def classify(self, evidence: Evidence, head: str) -> NDArray[np.floating]:
        """(syllables, contours) log-probabilities."""
        if head == HEARD and head not in self.heads:
            return log_softmax(evidence.features(CONTOUR))
        try:
            return evidence.log_probs(self.heads[head])
        except (KeyError, ValueError) as error:
            raise ModelError(
                f"{self._folder}: {FILE} wasn't fitted to this acoustic network. Train it again"
            ) from error

    def syllables(
        self,
        stretch: Stretch,
        syllables: Sequence[Syllable],
        spikes: NDArray[np.integer],
        f0: bool = False,
    ) -> list[SpokenSyllable]:
        """`spikes` holds each syllable's first and last step. Nothing else bears on `heard`."""
        if not syllables:
            return []
        evidence = self.evidence(stretch, in_sequence(spikes))
        chances, spans = np.exp(self.classify(evidence, HEARD)), evidence.spans[:, 1]
        voiced = stretch.features.pitch.voiced
        if len(spans) == 1 and voiced[slice(*spans[0])].sum() >= _LONE_SHARE * voiced.sum():
            points = _pitch_of(syllables[0], stretch, spans[0], spikes[0, 1])["contour"]
            chances[0] = _revised(chances[0], self._lone.log_likelihoods(points), _LONE_DOUBT)
        times = np.round(stretch.start + spans * FRAME_SECONDS, 2).tolist()
        rows = (chances @ self._to_labels).tolist()
        return [
            SpokenSyllable(
                syllable.text,
                syllable.base,
                start,
                end,
                syllable.citation,
                syllable.expected,
                *self._heard(row),
                **(_pitch_of(syllable, stretch, span, last) if f0 else {}),
            )
            for syllable, (start, end), span, last, row in zip(
                syllables, times, spans.tolist(), spikes[:, 1].tolist(), rows, strict=True
            )
        ]

    def in_voice(self, spoken: list[SpokenSyllable], voice: Voice) -> list[SpokenSyllable]:
        """A recording's syllables heard again, now that the speaker's voice is known.

        Only a lone syllable changes: it was weighed over all likely voices, and now in this one.
        """
        if len(spoken) > 1 or voice.doubt > _KNOWN_VOICE or not self._lone.shaped.any():
            return spoken
        known, unknown = (self._lone.log_likelihoods(spoken[0].contour, v) for v in (voice, None))
        gains = np.where(self._lone.shaped, known - np.nan_to_num(unknown, neginf=0), -np.inf)
        return [self.hearing(spoken[0], _revised(self.chances(spoken)[0], gains))]

    def hearing(self, syllable: SpokenSyllable, chances: NDArray[np.floating]) -> SpokenSyllable:
        """The syllable with the tone that these (contours,) probabilities say."""
        heard, probabilities = self._heard((chances @ self._to_labels).tolist())
        return replace(syllable, heard=heard, probabilities=probabilities)

    def chances(self, spoken: Sequence[SpokenSyllable]) -> NDArray[np.float64]:
        """(syllables, contours) probabilities. Contours with one label share its probability."""
        tones, shared = self.language.tones, self._to_labels @ self._to_labels.sum(axis=0)
        labelled = [[syllable.probabilities[tone] for tone in tones] for syllable in spoken]
        return np.asarray(np.reshape(labelled, (-1, len(tones))) @ self._to_labels.T / shared)

    def _heard(self, row: list[float]) -> tuple[str, dict[str, float]]:
        tones = self.language.tones
        return tones[row.index(max(row))], dict(zip(tones, row, strict=True))

    def words(
        self,
        stretch: Stretch,
        words: Sequence[Word],
        spikes: NDArray[np.integer],
        confidences: Sequence[float],
        f0: bool = False,
    ) -> list[SpokenWord]:
        written = [syllable for word in words for syllable in word.syllables]
        spoken = iter(self.syllables(stretch, written, spikes, f0))
        return [
            spoken_word(word, tuple(islice(spoken, len(word.syllables))), confidence)
            for word, confidence in zip(words, confidences, strict=True)
        ]


def spoken_word(word: Word, syllables: tuple[SpokenSyllable, ...], confidence: float) -> SpokenWord:
    start, end = syllables[0].start, syllables[-1].end
    return SpokenWord(word.text, start, end, float(confidence), syllables, word.se)


def pause_between(before: SpokenWord | SpokenSyllable, after: SpokenWord | SpokenSyllable) -> bool:
    """Whether the speaker paused long enough to block sandhi."""
    return round(after.start - before.end, 2) >= _SANDHI_PAUSE


def onset_and_rime(base: str) -> tuple[str, str]:
    """A romanised syllable split at its first vowel letter: zh and ang, or bkr and a."""
    vowel = _VOWEL.search(base)
    return (base[: vowel.start()], base[vowel.start() :]) if vowel else ("", base)


def shapes_of(language: Language, *members: str) -> Shapes:
    """Each contour's shapes, from the first of these optional members that gives it any."""
    tables = [getattr(language, member, {}) for member in members]
    shapes = [next((t[c] for t in tables if c in t), ()) for c in language.contours]
    return Shapes(shapes, getattr(language, "tone_step", STEP))


def _pitch_of(
    syllable: Syllable, stretch: Stretch, span: Sequence[int], last_spike: int
) -> dict[str, Any]:
    """The fields of `SpokenSyllable` that only `tones` fills, from the syllable's frames."""
    first, stop = span
    track, energy = stretch.features.pitch[first:stop], stretch.features.energy[first:stop]
    onset, rime = onset_and_rime(syllable.base)
    # The network emits a rime just after it starts.
    split = rime_start(track, energy, last_spike * STEP_FRAMES - 1 - first if onset else None)
    hertz = np.where(track.voiced, track.hertz, 0).astype(float).round(1)
    return {
        "f0": tuple(value or None for value in hertz.tolist()),
        "onset": onset,
        "rime": rime,
        "rime_start": round(stretch.start + (first + split) * FRAME_SECONDS, 2),
        "contour": contour(track[split:], energy[split:]),
    }


def _revised(
    chances: NDArray[np.floating], log_likelihoods: NDArray[np.float64], doubt: float = 1e-12
) -> NDArray[np.floating]:
    """Bayes' rule among the contours that have a shape. The others keep their probability."""
    shaped, revised = np.isfinite(log_likelihoods), chances.copy()
    if log_likelihoods[shaped].any():
        logits = log_likelihoods[shaped] + np.log(chances[shaped] + doubt)
        revised[shaped] = chances[shaped].sum() * np.exp(log_softmax(logits))
    return revised
