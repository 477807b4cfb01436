"""From spikes to spoken syllables: their real spans, the tones heard in them and their F0."""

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
from asr.units import Units, toned
from lexicons.errors import ModelError
from lexicons.language import Language
from lexicons.words import Syllable, Word
from tone.classifier import FILE, HEARD, ToneModel
from tone.contours import contour
from tone.evidence import VOTES, Evidence
from tone.features import Context, pool
from tone.lone import LoneTones
from tone.maxent import MaxEnt, log_softmax
from tone.pitch import pitch_stream
from tone.rimes import onset_and_rime, rime_start
from tone.shapes import Shapes, Voice
from tone.spans import ABSENT, find_spans, in_sequence

CONTOUR, PROSODY, ENCODER = "contour", "prosody", "encoder"  # the network's streams
_LONE_SHARE = 0.5  # of a stretch's voiced frames, which its one syllable has if it stands alone
_SANDHI_PAUSE = 0.2  # seconds
_OTHER_RIMES = 0.002  # what a vote counts for if it is for another rime than the syllable's


@dataclass(frozen=True, slots=True)
class Thresholds:
    """On the probability that an accepted tone was said, in speech at a native's pace."""

    wrong: float = 0.035  # below this
    right: float = 0.3  # from this up. Between the two, a verdict is `unsure`
    slow: float = 0.25  # in place of `wrong` in slow speech, where nothing is reduced
    neutral_doubt: float = 2.5  # nats more that it takes to condemn a syllable that may be neutral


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
        self.shapes = Shapes.of(language)
        self._lone = LoneTones(language)
        self.thresholds = Thresholds()
        self._unit_phones = [set(symbol.split(" ")) for symbol in units.symbols]
        self._rime_units: dict[str, NDArray[np.float32]] = {}

    def evidence(
        self,
        stretch: Stretch,
        spikes: NDArray[np.integer],
        context: Context | None = None,
        syllables: Sequence[Syllable] = (),
    ) -> Evidence:
        """`spikes` is (syllables, 3, 2): steps of the previous, current and following syllable.

        Of `syllables`, only the toneless rimes are used.
        """
        features, acoustics = stretch.features, stretch.acoustics
        posteriors, rime_votes = np.exp(np.maximum(acoustics.log_probs, -40)), None
        if syllables:
            sums = np.array(
                [posteriors[first : last + 1].sum(axis=0) for first, last in spikes[:, 1]]
            )
            own = [self._units_of(syllable.phones[1]) for syllable in syllables]
            rime_votes = (sums * own) @ self.aligner.votes
        anchors = np.where(spikes == ABSENT, ABSENT, spikes * STEP_FRAMES + STEP_FRAMES // 2)
        streams = {
            CONTOUR: acoustics.contour_log_probs,
            PROSODY: acoustics.prosody,
            ENCODER: acoustics.states,
            VOTES: posteriors @ self.aligner.votes,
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
            rime_votes,
        )

    def _units_of(self, rime: str) -> NDArray[np.float32]:
        """How much each unit's vote counts in a syllable with this rime."""
        if rime not in self._rime_units:
            symbols = {toned(("", rime), one)[1] for one in self.language.contours}
            weights = [1 if symbols & phones else _OTHER_RIMES for phones in self._unit_phones]
            self._rime_units[rime] = np.array(weights, np.float32)
        return self._rime_units[rime]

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
        """`spikes` holds each syllable's first and last step. No text's tone bears on `heard`."""
        if not syllables:
            return []
        evidence = self.evidence(stretch, in_sequence(spikes), syllables=syllables)
        chances, spans = np.exp(self.classify(evidence, HEARD)), evidence.spans[:, 1]
        voiced = stretch.features.pitch.voiced
        if len(spans) == 1 and voiced[slice(*spans[0])].sum() >= _LONE_SHARE * voiced.sum():
            rime = _rime_of(syllables[0], stretch, spans[0], spikes[0, 1])
            by_pitch = np.exp(log_softmax(evidence.features(CONTOUR)))
            track, energy = stretch.features.pitch[rime], stretch.features.energy[rime]
            chances[0] = self._lone(chances[0], by_pitch[0], track, energy)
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

    def voice(self, spoken: Sequence[SpokenSyllable]) -> Voice | None:
        """The voice that said these syllables, or None if none of them was voiced."""
        return self.shapes.voice([syllable.contour for syllable in spoken], self.chances(spoken))

    def in_voice(self, spoken: list[SpokenSyllable], voice: Voice) -> list[SpokenSyllable]:
        """A recording's syllables heard again, now that the speaker's voice is known.

        Only a lone syllable changes: it was weighed over all likely voices, and now in this one.
        """
        if len(spoken) != 1:
            return spoken
        chances = self._lone.in_voice(self.chances(spoken)[0], spoken[0].contour, voice)
        return [self.hearing(spoken[0], chances)]

    def by_pitch(self, stretch: Stretch, spoken: list[SpokenSyllable]) -> list[dict[str, float]]:
        """Each tone's probability from the prosody branch, which can't guess from the word."""
        seconds = np.reshape([(one.start, one.end) for one in spoken], (-1, 2)) - stretch.start
        steps = (seconds / FRAME_SECONDS).round() / STEP_FRAMES
        chances = np.exp(log_softmax(pool(stretch.acoustics.contour_log_probs, steps)))
        return [self._heard(row)[1] for row in (chances @ self._to_labels).tolist()]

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


def _rime_of(syllable: Syllable, stretch: Stretch, span: Sequence[int], last_spike: int) -> slice:
    """The frames of a syllable's rime. The network emits a rime just after it starts."""
    first, stop = span
    onset, near = onset_and_rime(syllable.base)[0], last_spike * STEP_FRAMES - 1 - first
    track, energy = stretch.features.pitch[first:stop], stretch.features.energy[first:stop]
    return slice(first + rime_start(track, energy, onset, near), stop)


def _pitch_of(
    syllable: Syllable, stretch: Stretch, span: Sequence[int], last_spike: int
) -> dict[str, Any]:
    """The fields of `SpokenSyllable` that only `tones` fills, from the syllable's frames."""
    track, energy = stretch.features.pitch, stretch.features.energy
    whole, frames = track[slice(*span)], _rime_of(syllable, stretch, span, last_spike)
    hertz = np.where(whole.voiced, whole.hertz, 0).astype(float).round(1)
    onset, rime = onset_and_rime(syllable.base)
    return {
        "f0": tuple(value or None for value in hertz.tolist()),
        "onset": onset,
        "rime": rime,
        "rime_start": round(stretch.start + frames.start * FRAME_SECONDS, 2),
        "contour": contour(track[frames], energy[frames]),
    }
