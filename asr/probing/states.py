"""Running an encoder over aligned syllables, for the probes in `tone.probe`."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from asr.pretrained.config import EncoderConfig
from asr.pretrained.encoder import load_encoder
from asr.pretrained.rows import encoder_rows
from asr.probing.codebook import load_quantiser
from asr.probing.sampling import AlignedClip
from asr.runtime.progress import progress
from lexicons.errors import ToneasrError
from lexicons.language import Language
from lexicons.words import Syllable
from tone import probe
from tone.probe import Labels, LayerScores, VowelCodes

FEWEST_SYLLABLES = 30
_VOWEL_AT = 0.65  # of the way through a syllable, which is past nearly every onset


@dataclass(frozen=True, slots=True)
class ProbeReport:
    encoder: str
    syllables: dict[str, int]  # of each tone that occurs
    speakers: int
    held_out: str  # what the classifiers are tested on: "speakers", or "clips" if those are few
    layers: list[LayerScores]
    vowels: list[VowelCodes] | None  # None where the encoder has no quantiser


def probe_encoder(
    config: EncoderConfig, clips: Iterable[AlignedClip], language: Language
) -> ProbeReport:
    encoder = load_encoder(config)
    quantiser = load_quantiser(config, encoder)
    states: list[NDArray[np.float32]] = []
    syllables: list[Syllable] = []
    codes, speakers, numbers = [], [], []
    for number, clip in enumerate(clips):
        rows = torch.from_numpy(encoder_rows(clip.samples, config))
        steps = np.column_stack([clip.spans[:, 0] // 2, (clip.spans[:, 1] + 1) // 2])
        states.append(probe.pooled(encoder(rows[None])[0].numpy(), steps))
        if quantiser:
            vowels = (steps @ [1 - _VOWEL_AT, _VOWEL_AT]).astype(int)
            codes.append(quantiser.codes(rows)[vowels])
        syllables += clip.syllables
        speakers += [clip.speaker] * len(steps)
        numbers += [number] * len(steps)
    if len(syllables) < FEWEST_SYLLABLES or len(states) < probe.FOLDS:
        raise ToneasrError(
            f"a probe needs at least {FEWEST_SYLLABLES} aligned syllables in {probe.FOLDS} clips, "
            f"and got {len(syllables)} in {len(states)}"
        )
    by_speaker = len(set(speakers)) >= probe.FOLDS
    rimes, rime_numbers = np.unique([s.phones[1] for s in syllables], return_inverse=True)
    labels = Labels(
        np.array([language.tones.index(syllable.expected) for syllable in syllables]),
        rime_numbers,
        probe.assign_folds(speakers if by_speaker else numbers),
        language.tones,
        language.tones.index(language.neutral),
    )
    layers = zip(config.layers, np.hsplit(np.vstack(states), len(config.layers)), strict=True)
    scores = [
        probe.probe_layer(layer, pooled, labels)
        for layer, pooled in progress(layers, "fitting layers", len(config.layers))
    ]
    compared = None
    if quantiser:
        compared = probe.compare_codes(
            np.vstack(codes), quantiser.codebooks, labels, rimes.tolist()
        )
    counts = zip(language.tones, np.bincount(labels.tones).tolist(), strict=False)
    return ProbeReport(
        config.name,
        {tone: count for tone, count in counts if count},
        len(set(speakers)),
        "speakers" if by_speaker else "clips",
        scores,
        compared,
    )
