"""Augmentation of log mel spectra, on the training device.

A pretrained encoder's own mel bands ride along as further columns and get the same changes.
"""

import math
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from asr.frames import FRAME_SECONDS
from asr.training.config import AugmentConfig
from asr.training.data.batches import WARPS
from asr.training.network import de_emphasis

_NATS_A_DECIBEL = math.log(10) / 10
_EQUALISER_TERMS = 6


class Augmenter:
    def __init__(
        self, config: AugmentConfig, banks: Sequence[NDArray[np.float64]], noise: Tensor
    ) -> None:
        """`banks` has each filter bank's centres in hertz; `noise` is (frames, bands) log power."""
        self._config, self._bands, self._device = config, len(banks[0]), noise.device
        self._loudness = de_emphasis(self._bands).to(noise)
        self.columns = noise.shape[1]
        self._noise = (noise - 20).exp()  # any scale will do, and this one's squares fit float32
        self._octaves = torch.tensor(np.log2(np.concatenate(banks)), dtype=torch.float32).to(noise)
        ratios = np.exp(np.linspace(-config.warp, config.warp, WARPS))
        warps = [torch.block_diag(*(_warp(bank, ratio) for bank in banks)) for ratio in ratios]
        self._warps = torch.stack(warps).to(noise)
        terms = torch.arange(1, _EQUALISER_TERMS + 1).to(noise)[:, None]
        mel_axis = torch.log1p(2**self._octaves / 700) / math.log1p(8000 / 700)
        self._equalisers = torch.cos(terms * math.pi * mel_axis) / terms.sqrt()

    def __call__(self, mels: Tensor, warp: Tensor, real: Tensor, speech: Tensor) -> Tensor:
        config, count = self._config, len(mels)
        power = (mels @ self._warps[warp] - 20).exp() * real[..., None]
        power = power + self._tail(power) * self._some(count, config.reverberation)
        frames = torch.arange(mels.shape[1], device=self._device)
        starts = torch.randint(len(self._noise), (count, 1), device=self._device)
        noise = self._noise[(starts + frames) % len(self._noise)]
        babble = (power.roll(1, 0) + power.roll(2, 0)).flip(1)
        level = self._level(power)
        for sound, share, lowest in ((noise, config.noise, 5), (babble, config.babble, 12)):
            below = (-self._uniform(count, lowest, 40) * _NATS_A_DECIBEL).exp()
            power = power + sound * (level / self._level(sound) * below * self._some(count, share))
        near_speech = functional.max_pool1d(speech[:, None].float(), 9, 1, 4).transpose(1, 2)
        power = power * (1 - self._some(count, config.gate) * (1 - near_speech))
        return (power + 1e-20).log() + (20 + self._response(count))

    def masks(self, count: int, frames: int) -> Tensor:
        """SpecAugment, (count, frames, bands). Time masks are shorter than a syllable."""
        strength = self._config.masks
        in_time = self._unmasked(count, frames, round(frames * strength / 70), 14)
        in_bands = self._unmasked(count, self._bands, 2, strength * self._bands / 5)
        return (in_time[:, :, None] & in_bands[:, None]).float()

    def _unmasked(self, count: int, size: int, masks: int, widest: float) -> Tensor:
        centres, widths = torch.rand(2, count, masks, 1, device=self._device)
        places = torch.arange(size, device=self._device)
        return ((places - centres * size).abs() >= widths * widest / 2).all(1)

    def _tail(self, power: Tensor) -> Tensor:
        """A room's late reflections, which decay exponentially."""
        decay = (-60 * _NATS_A_DECIBEL * FRAME_SECONDS / self._uniform(len(power), 0.15, 0.8)).exp()
        tail = functional.pad(power, (0, 0, 2, -2))
        for delay in (1, 2, 4, 8, 16, 32):  # each pass doubles the length of the response
            tail[:, delay:] += tail[:, :-delay] * decay**delay
        share = (self._uniform(len(power), -15, 0) * _NATS_A_DECIBEL).exp() * (1 - decay)
        return tail * share * (0.5 * torch.randn_like(tail)).exp()

    def _response(self, count: int) -> Tensor:
        """A microphone's and a line's log gain in each band."""
        config = self._config
        curve = torch.randn(count, 1, _EQUALISER_TERMS, device=self._device) @ self._equalisers
        limited = self._some(count, config.telephone)
        narrow = self._some(count, 0.6)
        top = narrow * self._uniform(count, 3300, 4000) + (1 - narrow) * self._uniform(
            count, 4e3, 8e3
        )
        above = (self._octaves - top.log2()).clamp(min=0) * self._uniform(count, 40, 250)
        below = (self._uniform(count, 40, 350).log2() - self._octaves).clamp(min=0)
        cut = above.clamp(max=self._uniform(count, 8, 25)) + below * self._uniform(count, 2, 9)
        return 0.7 * curve * self._some(count, config.equaliser) - cut * limited

    def _level(self, power: Tensor) -> Tensor:
        """A typical loud frame's power."""
        total = power[..., : self._bands] @ self._loudness
        return (total * total).sum(1, keepdim=True) / (total.sum(1, keepdim=True) + 1e-12) + 1e-6

    def _uniform(self, count: int, low: float, high: float) -> Tensor:
        return torch.empty(count, 1, 1, device=self._device).uniform_(low, high)

    def _some(self, count: int, share: float) -> Tensor:
        return torch.empty(count, 1, 1, device=self._device).bernoulli_(share)


def _warp(centres: NDArray[np.float64], ratio: float) -> Tensor:
    """Moves every frequency up by `ratio`, by Lanczos interpolation, so harmonics stay sharp."""
    bands = np.arange(len(centres))
    distance = bands[:, None] - np.interp(centres / ratio, centres, bands)
    weights = np.sinc(distance) * np.sinc(distance / 2) * (np.abs(distance) < 2)
    return torch.from_numpy(weights / weights.sum(axis=0))
