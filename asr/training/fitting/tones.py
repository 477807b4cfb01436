"""Fitting a model's tone classifiers on speech that its acoustic network never trained on."""

import logging
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from asr.audio import read_audio
from asr.corpora import Utterance
from asr.features import extract
from asr.model.folder import ModelFolder
from asr.model.network import AcousticModel
from asr.runtime.parallel import ordered_map
from asr.spoken import CONTOUR, ENCODER, PROSODY, Listener, Stretch
from lexicons.errors import ToneasrError
from lexicons.language import Language
from lexicons.words import Word
from tone.classifier import CONTEXTUAL, HEARD, PLAIN, PRIOR, ToneModel
from tone.evidence import CONTEXT, MEASURED, RIME_VOTES, VOTES
from tone.features import Context
from tone.maxent import MaxEnt, fit_maxent
from tone.spans import ABSENT, in_sequence

# Each group's L2 penalty on standardised weights. The wide groups need the most.
PENALTIES = {
    MEASURED: 30.0,
    CONTEXT: 30.0,
    CONTOUR: 3.0,
    VOTES: 3.0,
    RIME_VOTES: 15.0,
    PROSODY: 300.0,
    ENCODER: 1000.0,
}
_POOR_FIT = 0.3  # an utterance below this is taken not to say its text
_FOLDS = 5  # one is kept back for the reported figures

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class ToneConfig:
    heard: tuple[str, ...] = (MEASURED, CONTOUR, PROSODY, RIME_VOTES)  # of the label-free head
    # The first pass has already counted the encoder's opinion, so rescoring gains more without it.
    contextual: tuple[str, ...] = (MEASURED, CONTEXT, CONTOUR, PROSODY)
    label_noise: float = 0.04  # the share of expected tones that speakers are taken to miss
    most_syllables: int = 100_000

    def __post_init__(self) -> None:
        for group in (*self.heard, *self.contextual):
            if group not in PENALTIES:
                raise ToneasrError(
                    f'unknown tone features "{group}": choose from {", ".join(PENALTIES)}'
                )
        if CONTEXT in self.heard:
            raise ToneasrError(
                f'the heard tone must not see "{CONTEXT}", which comes from the text'
            )
        if RIME_VOTES in self.contextual:
            raise ToneasrError(f'only the heard tone can use "{RIME_VOTES}"')
        if not 0 <= self.label_noise < 0.5:
            raise ToneasrError(f"label_noise is {self.label_noise}, not from 0 to below 0.5")


@dataclass(frozen=True, slots=True)
class Examples:
    groups: Mapping[str, NDArray[np.float32]]  # each (syllables, features)
    contours: NDArray[np.intp]
    folds: NDArray[np.intp]

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(
            {name: np.vstack([part.groups[name] for part in parts]) for name in parts[0].groups},
            np.concatenate([part.contours for part in parts]),
            np.concatenate([part.folds for part in parts]),
        )

    def __getitem__(self, rows: NDArray[np.bool_]) -> "Examples":
        groups = {name: values[rows] for name, values in self.groups.items()}
        return Examples(groups, self.contours[rows], self.folds[rows])


def fit_tones(
    model_folder: Path | str, utterances: Iterable[Utterance], config: ToneConfig | None = None
) -> dict[str, float]:
    """Write `tones.json`. Returns each head's accuracy on syllables kept back from a trial fit."""
    config, model = config or ToneConfig(), ModelFolder.open(model_folder)
    language = model.language
    examples = _collect(model, utterances, config.most_syllables)
    ToneModel(fit_heads(examples, language, config)).save(model.path, language)
    figures = {"syllables": float(len(examples.contours))}
    kept_back = examples.folds == 0
    if kept_back.any() and not kept_back.all():
        test = examples[kept_back]
        heads = fit_heads(examples[~kept_back], language, config)
        for name in (HEARD, CONTEXTUAL, PLAIN):
            best = heads[name].log_probs(test.groups).argmax(axis=1)
            figures[f"{name}_accuracy"] = float(np.mean(best == test.contours))
    return figures


def fit_heads(examples: Examples, language: Language, config: ToneConfig) -> dict[str, MaxEnt]:
    def fit(groups: Sequence[str], noise: float = 0.0) -> MaxEnt:
        penalties = {name: PENALTIES[name] for name in groups}
        classes = len(language.contours)
        return fit_maxent(examples.groups, examples.contours, classes, penalties, noise=noise)

    return {
        PLAIN: fit([MEASURED, CONTEXT]),
        PRIOR: fit([CONTEXT]),
        HEARD: fit(config.heard, config.label_noise),
        CONTEXTUAL: fit(list(dict.fromkeys([CONTEXT, *config.contextual]))),
    }


def examples_of(
    listener: Listener, stretch: Stretch, words: Sequence[Word], name: str
) -> Examples | None:
    """One utterance's syllables, found just as `tones` finds them; None if they aren't there."""
    language, aligner = listener.language, listener.aligner
    syllables = [syllable for word in words for syllable in word.syllables]
    posteriors = aligner.toneless(stretch.acoustics.log_probs)
    alignment = aligner.force(posteriors, [syllable.phones for syllable in syllables])
    if not syllables or len(alignment.found) < len(syllables) or alignment.fits.mean() < _POOR_FIT:
        return None
    numbers = dict(zip(language.contours, count()))
    roles = dict(zip(language.roles, count()))
    contours = np.array([ABSENT, *(numbers[syllable.contour] for syllable in syllables), ABSENT])
    context = Context(
        previous=contours[:-2],
        following=contours[2:],
        position=np.concatenate([np.arange(len(word.syllables)) for word in words]),
        length=np.array([len(word.syllables) for word in words for _ in word.syllables]),
        role=np.array([roles.get(syllable.role, ABSENT) for syllable in syllables]),
    )
    evidence = listener.evidence(stretch, in_sequence(alignment.spikes), context, syllables)
    groups = {group: evidence.features(group) for group in PENALTIES}
    return Examples(
        groups, contours[1:-1], np.full(len(syllables), zlib.crc32(name.encode()) % _FOLDS)
    )


def _collect(model: ModelFolder, utterances: Iterable[Utterance], most: int) -> Examples:
    settings = model.info.features
    network = AcousticModel(model.path, settings)
    listener = Listener(None, model.language, model.units())

    def analyse(utterance: Utterance) -> Examples | None:
        features = extract(read_audio(utterance.audio, utterance.start, utterance.end), settings)
        stretch = Stretch(0.0, features, network(features))
        return examples_of(listener, stretch, utterance.words, utterance.id)

    found = list(ordered_map(analyse, _thinned(utterances, most)))
    parts = [part for part in found if part is not None]
    if not parts:
        raise ToneasrError(
            "the tone classifier has nothing to learn from: "
            f"none of the {len(found)} held-out clips could be aligned with its text"
        )
    logger.info("fitting the tone classifier on %d of %d held-out clips", len(parts), len(found))
    return Examples.joined(parts)


def _thinned(utterances: Iterable[Utterance], most: int) -> list[Utterance]:
    """Evenly spaced utterances with at most `most` syllables, so that every speaker counts."""
    kept: list[Utterance] = []
    stride, total = 1, 0
    for place, utterance in enumerate(utterances):
        if place % stride == 0:
            kept.append(utterance)
            total += len(utterance.syllables)
        if total > most and len(kept) > 1:
            kept, stride = kept[::2], 2 * stride
            total = sum(len(one.syllables) for one in kept)
    return kept
