"""One split's cached features and syllable alignments, by the utterance's place in the split."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from asr.features import FeatureConfig, Features
from asr.training.data.tables import Table
from tone.pitch import PitchTrack

# Columns of a feature row. HERTZ is negative where unvoiced. The encoder's input follows the MFCC.
HERTZ, ENERGY, SPECTRUM = range(3)
# Columns of a syllable row: its place in `FeatureStore.kinds`, three frames, and a flag.
KIND, START, RIME, STOP, ENDS_WORD, CHOICE = range(6)  # `GraphLoss.cache` adds the last


def pack(features: Features) -> NDArray[np.float16]:
    hertz = np.where(features.pitch.voiced, features.pitch.hertz, -features.pitch.hertz)
    rows = [] if features.encoder_rows is None else [features.encoder_rows]
    return np.column_stack([hertz, features.energy, features.mfcc, *rows]).astype(np.float16)


def unpack(packed: NDArray[np.float16], config: FeatureConfig) -> Features:
    rows = packed.astype(np.float32)
    track = PitchTrack(np.abs(rows[:, HERTZ]), rows[:, HERTZ] > 0)
    mfcc, encoder_rows = np.hsplit(rows[:, SPECTRUM:], [config.cepstra])
    return Features(mfcc, track, rows[:, ENERGY], encoder_rows if encoder_rows.size else None)


class FeatureStore:
    """An utterance that could not be aligned has no syllable rows, and is not trained on."""

    def __init__(self, work: Path, split: str) -> None:
        self.frames = Table(work / "features" / split)
        self.syllables = Table(work / "alignment" / split)
        self.scenes: list[Table] = []  # `frames` again, as recorded elsewhere
        self.config = FeatureConfig.from_json(self.frames.info["features"])
        self.kinds: list[tuple[list[str], str]] = self.syllables.info["kinds"]  # phones, contour
        self.speakers = np.array(self.syllables.info["speakers"], np.int32)

    def __len__(self) -> int:
        return len(self.frames)

    def features(self, utterance: int) -> Features:
        return unpack(self.frames.read(utterance), self.config)
