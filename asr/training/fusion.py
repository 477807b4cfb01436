"""Ways to join the spectral and pitch streams in front of the encoder."""

import torch
from torch import Tensor, nn

from asr.training.blocks import Subsampler, TrackFront
from lexicons.support.plugins import Registry
from tone.pitch import PITCH_DIM, VOICING


class Fusion(nn.Module):
    """From (batch, frames, bands) and the pitch stream to (batch, steps, width). Ignores pitch."""

    planes = 1

    def __init__(self, bands: int, channels: int, width: int) -> None:
        super().__init__()
        self.spectral = Subsampler(self.planes, bands, channels, width)

    def forward(self, spectrum: Tensor, pitch: Tensor) -> Tensor:
        return self.spectral(spectrum[..., None])


class SingleStream(Fusion):
    """Pitch appended to every band, under one front end."""

    planes = 1 + PITCH_DIM

    def forward(self, spectrum: Tensor, pitch: Tensor) -> Tensor:
        repeated = pitch[:, :, None].expand(-1, -1, spectrum.shape[2], -1)
        return self.spectral(torch.cat([spectrum[..., None], repeated], dim=-1))


class TwoStream(Fusion):
    """A front end for each stream."""

    def __init__(self, bands: int, channels: int, width: int) -> None:
        super().__init__(bands, channels, width)
        self.pitch = TrackFront(PITCH_DIM, width)

    def forward(self, spectrum: Tensor, pitch: Tensor) -> Tensor:
        return super().forward(spectrum, pitch) + self.pitch(pitch)


class MultiSpace(TwoStream):
    """Two streams, where an unvoiced frame is one discrete state with no interpolated F0."""

    def forward(self, spectrum: Tensor, pitch: Tensor) -> Tensor:
        voiced = pitch[..., VOICING : VOICING + 1]
        return super().forward(spectrum, pitch * voiced)


FUSIONS: Registry[type[Fusion]] = Registry(
    "fusion",
    {
        "spectral": "asr.training.fusion:Fusion",
        "single-stream": "asr.training.fusion:SingleStream",
        "two-stream": "asr.training.fusion:TwoStream",
        "multi-space": "asr.training.fusion:MultiSpace",
    },
)
