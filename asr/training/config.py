"""Settings of acoustic training: the `[acoustic]` table of a recipe."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from asr.features import FeatureConfig
from lexicons.errors import ToneasrError


@dataclass(frozen=True, slots=True)
class Shape:
    width: int
    blocks: int
    attend_every: int  # every nth block has self-attention
    kernel: int = 15  # of the depthwise convolutions, in steps
    channels: int = 32  # of the front end's first convolution
    macaron: bool = False  # a second feed-forward layer in front, as in a Conformer
    prosody_width: int = 128
    prosody_blocks: int = 4


PRESETS = {
    "tiny": Shape(96, 3, 4, kernel=7, channels=8, prosody_width=32, prosody_blocks=1),
    "head": Shape(256, 4, 4, prosody_width=160, prosody_blocks=6),  # above a pretrained encoder
    "small": Shape(224, 12, 4),
    "medium": Shape(320, 14, 2),
    "conformer": Shape(384, 16, 1, kernel=31, channels=64, macaron=True),
}


@dataclass(frozen=True, slots=True)
class AugmentConfig:
    """Each value is the share of examples that get the change, unless it says otherwise."""

    splice: float = 0.6  # runs of words from one speaker's clips, so no sentence is memorised
    tempo: float = 0.25  # the largest change, as a log ratio
    warp: float = 0.15  # the same, for pitch and vocal-tract length
    pitch_range: float = 0.3  # the same, for F0's excursions
    pitch_gaps: float = 0.3
    noise: float = 0.5
    babble: float = 0.1
    reverberation: float = 0.25
    equaliser: float = 0.8
    telephone: float = 0.15  # and other band limits
    gate: float = 0.05  # digital silence between words
    masks: float = 1.0  # the strength of SpecAugment
    non_speech: float = 0.03
    lone_syllables: float = 0.07  # the share of batches that hold only these
    haste: float = field(default=0.0, repr=False)  # the mean change in tempo, as a log ratio


@dataclass(frozen=True, slots=True)
class SceneConfig:
    """Copies of the training speech with real rooms and sounds, a second talker and codecs."""

    copies: int = 0
    sounds: tuple[Path, ...] = ()  # recordings of noise and music with no speech, or folders
    rooms: tuple[Path, ...] = ()  # impulse responses, or folders
    share: float = 0.4  # of the examples, that come from a copy
    # The shares of a copy's clips that get each change.
    sound: float = 0.6
    room: float = 0.45
    talker: float = 0.15
    codec: float = 0.35

    def __post_init__(self) -> None:
        if self.copies < 0:
            raise ToneasrError(f"copies must be 0 or more, not {self.copies}")
        if self.rooms and not self.copies:
            raise ToneasrError("rooms are heard only in copies: set copies = 1")
        for name in ("share", "sound", "room", "talker", "codec"):
            if not 0 <= getattr(self, name) <= 1:
                raise ToneasrError(f"{name} must be a share from 0 to 1, not {getattr(self, name)}")

    def files(self) -> list[Path]:
        return [file for path in self.sounds + self.rooms for file in recordings(path)]


def recordings(path: Path) -> list[Path]:
    """The file itself, or those in the folder."""
    from asr.audio.finding import audio_in

    if not path.exists():
        raise ToneasrError(f"{path}: no such file or folder")
    if not (files := audio_in(path) if path.is_dir() else [path]):
        raise ToneasrError(f"{path}: holds no recordings")
    return files


@dataclass(frozen=True, slots=True)
class AcousticConfig:
    features: FeatureConfig = field(default_factory=FeatureConfig)
    augment: AugmentConfig = field(default_factory=AugmentConfig)
    scenes: SceneConfig = field(default_factory=SceneConfig, repr=False)
    units: str = "toned"
    pieces: int = 500  # how many units, where they are learned
    preset: str = "small"
    fusion: str = "two-stream"
    encoder_mode: str = "frozen"  # or "cached" or "tuned"
    # The share of a tuned encoder's change that is exported, at its front and in its top layer.
    encoder_change: tuple[float, ...] = field(default=(1.0, 1.0), repr=False)
    loss: str = "ctc"  # or "graph": k2's, over each word's alternative readings
    init: str = ""  # a model folder to fine-tune, of this language or another
    teacher: str = ""  # a model folder to distil from
    steps: int = 20_000
    batch_seconds: float = 600.0  # over all processes
    learning_rate: float = 4e-3
    weight_decay: float = 0.1
    dropout: float = 0.1
    checkpoint_steps: int = 500
    averaged: int = 4  # the last checkpoints, whose mean is exported
    device: str = "auto"  # or "cpu" or "cuda"
    precision: str = "auto"  # or "float32", "bfloat16" or "float16"
    workers: int = -1  # processes that load batches; -1 chooses by device
    seed: int = 0

    def __post_init__(self) -> None:
        choices = {
            "preset": tuple(PRESETS),
            "encoder_mode": ("frozen", "cached", "tuned"),
            "loss": ("ctc", "graph"),
            "device": ("auto", "cpu", "cuda"),
            "precision": ("auto", "float32", "bfloat16", "float16"),
        }
        for name, allowed in choices.items():
            if (value := getattr(self, name)) not in allowed:
                raise ToneasrError(f'unknown {name} "{value}": choose from {", ".join(allowed)}')
        for name in ("steps", "batch_seconds", "learning_rate", "checkpoint_steps", "averaged"):
            if not getattr(self, name) > 0:
                raise ToneasrError(f"{name} must be above 0, not {getattr(self, name)}")
        if len(self.encoder_change) != 2 or not all(0 <= x <= 1 for x in self.encoder_change):
            raise ToneasrError("encoder_change must be two shares from 0 to 1, such as [0.5, 0.8]")
        if not 0 <= self.dropout < 1:
            raise ToneasrError(f"dropout must be from 0 to below 1, not {self.dropout}")

    def stamped(self) -> list[object]:
        """The settings that decide the trained weights, as parts of a stamp.

        Stored stamps hold this class's `repr`. So newer settings are kept out of that, and count
        only where they are used: a work folder from before they existed still resumes.
        """
        parts: list[object] = [replace(self, device="auto", precision="auto", workers=-1)]
        if self.augment.haste or self.scenes != SceneConfig():
            parts += [self.augment.haste, self.scenes]
        return parts
