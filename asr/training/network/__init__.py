"""The acoustic network: a CTC encoder with boundary heads, and a prosody branch beside it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from asr.features import band_centres, dct_matrix
from asr.frames import STEP_FRAMES
from asr.training.blocks import Stack, Subsampler, TrackFront
from asr.training.config import Shape
from asr.training.fusion import FUSIONS
from tone.pitch import PITCH_DIM

_FLOOR = -17.0  # a band's log power, relative to a loud frame's, below which all is silence
_CHANNEL_CEPSTRA = 12  # the smooth part of the mean spectrum, which is put down to the microphone
_CHANNEL_FRAMES = 100.0  # of speech, after which half of it is removed: less could be one vowel
_ENVELOPE_BANDS = 3.0  # the deviation of the blur that the prosody branch subtracts


@dataclass(frozen=True, slots=True)
class Design:
    """All that fixes the shapes of a network's weights; stored in `model.json`."""

    shape: Shape
    fusion: str
    bands: int
    contours: int
    encoded: int = 0  # the width of a pretrained encoder's output

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Design":
        return cls(**{**fields, "shape": Shape(**fields["shape"])})


class Outputs(NamedTuple):
    """As `Acoustics`, with a batch dimension, and the states halfway up the encoder."""

    log_probs: Tensor
    states: Tensor
    onset: Tensor
    speech: Tensor
    contour_log_probs: Tensor
    prosody: Tensor
    middle: Tensor


def dct(bands: int) -> Tensor:
    return torch.from_numpy(dct_matrix(bands))


def de_emphasis(bands: int) -> Tensor:
    """(bands, 1) weights that sum mel power to loudness; unweighted, sibilants outdo vowels."""
    return torch.tensor(1 / (1 + (band_centres(bands)[:, None] / 500) ** 2), dtype=torch.float32)


class UnitLayer(nn.Module):
    """A unit's score is its own plus its phones' and its contour's, so rare units share data."""

    parts: Tensor

    def __init__(self, width: int, symbols: Sequence[str]) -> None:
        super().__init__()
        split = [symbol.replace(":", " :").split() for symbol in symbols]
        names = sorted({part for parts in split if len(parts) > 1 for part in parts})
        table = torch.tensor([[float(name in parts) for parts in split] for name in names])
        table = torch.cat([torch.eye(len(symbols)), table.reshape(-1, len(symbols))])
        self.register_buffer("parts", table, persistent=False)
        self.weight = nn.Parameter(torch.zeros(width, len(table)))
        self.bias = nn.Parameter(torch.zeros(len(table)))

    def forward(self, states: Tensor) -> Tensor:
        return ((states @ self.weight + self.bias) @ self.parts).float().log_softmax(-1)


class Network(nn.Module):
    channel: Tensor
    harmonics: Tensor
    loudness: Tensor

    def __init__(self, design: Design, symbols: Sequence[str], dropout: float = 0.0) -> None:
        super().__init__()
        shape, bands = design.shape, design.bands
        smooth = dct(bands)[1:_CHANNEL_CEPSTRA]
        self.register_buffer("channel", smooth.T @ smooth, persistent=False)
        self.register_buffer("loudness", de_emphasis(bands), persistent=False)
        low = bands // 2  # up to 1.8 kHz, where harmonics are resolved
        distance = (torch.arange(bands)[:, None] - torch.arange(low)) / _ENVELOPE_BANDS
        ripple = torch.eye(bands, low) - (-0.5 * distance**2).softmax(0)
        self.register_buffer("harmonics", ripple, persistent=False)

        self.fusion = FUSIONS[design.fusion](bands, shape.channels, shape.width)
        self.encoded = nn.Linear(2 * design.encoded, shape.width) if design.encoded else None
        self.encoder = Stack(
            shape.width, shape.blocks, shape.kernel, shape.attend_every, shape.macaron, dropout
        )
        self.units = UnitLayer(shape.width, symbols)
        self.boundaries = nn.Linear(shape.width, 2 * STEP_FRAMES)

        width = shape.prosody_width
        self.ripple = Subsampler(1, low, shape.channels // 2, width)
        self.tracks = TrackFront(PITCH_DIM + 3, width)
        self.prosody = Stack(width, shape.prosody_blocks, 11, 4, False, 1.5 * dropout)
        self.contours = nn.Linear(width, design.contours)

    def forward(
        self,
        mels: Tensor,
        pitch: Tensor,
        encoded: Tensor | None = None,
        real: Tensor | None = None,
        keep: Tensor | None = None,
    ) -> Outputs:
        """`mels` is (batch, frames, bands) log power, in whole steps; `encoded` has half as many.

        `real` is false in padding, and `keep` is zero under SpecAugment's masks.
        """
        with torch.autocast(mels.device.type, enabled=False):
            spectrum, energy, ripple = self._normalised(mels, real)
        real_steps = None if real is None else real[:, ::STEP_FRAMES]
        if keep is None:
            states = self.fusion(spectrum, pitch)
        else:
            states = self.fusion(spectrum * keep, pitch * keep.amax(-1, keepdim=True))
        if self.encoded is not None and encoded is not None:
            states = states + self.encoded(encoded.reshape(mels.shape[0], -1, 2 * encoded.shape[2]))
        middle, states = self.encoder(states, real_steps)
        edges = self.boundaries(states).float().reshape(states.shape[0], -1, 2)

        tracks = torch.cat([pitch, energy, edges.detach().sigmoid()], dim=-1)
        _, prosody = self.prosody(self.tracks(tracks) + self.ripple(ripple[..., None]), real_steps)
        contours = self.contours(prosody).float().log_softmax(-1)
        onset, speech = edges.unbind(-1)
        return Outputs(self.units(states), states, onset, speech, contours, prosody, middle)

    def _normalised(self, mels: Tensor, real: Tensor | None) -> tuple[Tensor, Tensor, Tensor]:
        """The spectrum free of level and channel, its energy, and its harmonic ripple."""
        power = (mels - mels.amax((1, 2), keepdim=True)).exp()
        present = 1.0 if real is None else real[..., None]
        total = power @ self.loudness * present
        loud = (total * total).sum(1, keepdim=True) / total.sum(1, keepdim=True)
        spectrum = (power / loud + math.exp(_FLOOR)).log() + 7
        energy = (total / loud + 1e-5).log()
        weights = (energy + 5).sigmoid() * present
        mean = (spectrum * weights).sum(1, keepdim=True) / (
            weights.sum(1, keepdim=True) + _CHANNEL_FRAMES
        )
        levelled = (spectrum - mean @ self.channel) / 3
        return levelled * present, (energy / 3 + 1) * present, spectrum @ self.harmonics * present
