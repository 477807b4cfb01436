"""From spikes to spoken syllables: their real spans, the tones heard in them and their F0."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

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
from tone.evidence import VOTES, Evidence
from tone.features import Context
from tone.lone import LoneTones
from tone.maxent import MaxEnt, log_softmax
from tone.pitch import PitchTrack, pitch_stream
from tone.spans import ABSENT, find_spans, in_sequence

CONTOUR, PROSODY, ENCODER = "contour", "prosody", "encoder"  # the network's streams
_LONE_SHARE = 0.5  # of a stretch's voiced frames, which its one syllable has if it stands alone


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
        shapes = getattr(language, "lone_shapes", {})
        self._lone = LoneTones([shapes.get(contour, ()) for contour in language.contours])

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
        tones, track = self.language.tones, stretch.features.pitch
        own = slice(*spans[0])
        if len(spans) == 1 and track.voiced[own].sum() >= _LONE_SHARE * track.voiced.sum():
            frames = PitchTrack(track.hertz[own], track.voiced[own])
            chances[0] = self._lone(chances[0], frames, stretch.features.energy[own])
        probabilities = chances @ self._to_labels
        times = np.round(stretch.start + spans * FRAME_SECONDS, 2).tolist()
        hertz: list[float | None] = []
        if f0:
            measured = np.where(track.voiced, track.hertz, 0).astype(float).round(1)
            hertz = [value or None for value in measured.tolist()]
        return [
            SpokenSyllable(
                syllable.text,
                syllable.base,
                start,
                end,
                syllable.citation,
                syllable.expected,
                tones[row.index(max(row))],
                dict(zip(tones, row, strict=True)),
                tuple(hertz[first:stop]),
            )
            for syllable, (start, end), (first, stop), row in zip(
                syllables, times, spans.tolist(), probabilities.tolist(), strict=True
            )
        ]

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
