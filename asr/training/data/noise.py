"""Synthetic sounds that aren't speech: mixed into training clips, and taught as having no words."""

import numpy as np
from numpy.typing import NDArray

from asr.frames import SAMPLE_RATE

Sound = NDArray[np.float64]


def non_speech(seed: int, seconds: float) -> NDArray[np.float32]:
    """Noise, music, beeps or knocks, over a background that may be digital silence."""
    rng = np.random.default_rng(seed)
    times = np.arange(int(seconds * SAMPLE_RATE)) / SAMPLE_RATE
    kinds = [_hiss, _hiss, _gusts, _knocks, _music, _music, _music, _whine]
    sound = kinds[seed % len(kinds)](rng, times)
    sound /= sound.std() + 1e-9
    if rng.random() < 0.7:
        sound += 10 ** rng.uniform(-3, -0.5) * _hiss(rng, times)
    return (0.05 * sound * (seed % 64 != 63)).astype(np.float32)


def _hiss(rng: np.random.Generator, times: Sound) -> Sound:
    """From white to brown, with resonances."""
    spectrum = np.fft.rfft(rng.standard_normal(len(times)))
    octaves = np.log2(np.fft.rfftfreq(len(times), 1 / SAMPLE_RATE) + 30)
    bumps = np.interp(octaves, np.linspace(5, 13, 12), rng.normal(0, rng.uniform(0, 1), 12))
    sound = np.fft.irfft(spectrum * 2 ** (bumps - rng.uniform(0, 1.1) * octaves), len(times))
    return sound / sound.std()


def _wander(rng: np.random.Generator, times: Sound) -> Sound:
    knots = np.linspace(0, times[-1], 2 + int(times[-1] * rng.uniform(0.5, 8)))
    return np.interp(times, knots, rng.standard_normal(len(knots)))


def _gusts(rng: np.random.Generator, times: Sound) -> Sound:
    return sum((_hiss(rng, times) * np.exp(_wander(rng, times)) for _ in range(2)), 0 * times)


def _knocks(rng: np.random.Generator, times: Sound) -> Sound:
    beat = times * rng.uniform(0.5, 6) + rng.choice([0, 0.5]) * _wander(rng, times)
    return _hiss(rng, times) * np.exp(-(beat % 1) * rng.uniform(4, 60))


def _timbre(rng: np.random.Generator, cycles: Sound, hertz: Sound) -> Sound:
    """A periodic wave with random harmonics, read from one stored period."""
    count = int(min(rng.choice([1, 3, 8, 30]), max(SAMPLE_RATE / 2 / hertz.max(), 1)))
    harmonics = rng.uniform(0.2, 1, count) / np.arange(1, count + 1) ** rng.uniform(0.5, 2)
    period = np.fft.irfft(np.concatenate([[0], harmonics]), 4096) * 2048
    return period[(cycles * 4096).astype(int) % 4096]


def _music(rng: np.random.Generator, times: Sound) -> Sound:
    sound = rng.choice([0, 0.7]) * _knocks(rng, times)
    tempo = rng.uniform(1, 4)
    for _ in range(rng.integers(1, 5)):
        beats = times * tempo * rng.choice([0.5, 1, 2])
        notes = rng.integers(-22, 10) + rng.choice([0, 2, 4, 5, 7, 9, 12], int(beats[-1]) + 1)
        vibrato = 1 + rng.choice([0, 0.01]) * np.sin(2 * np.pi * rng.uniform(4, 7) * times)
        hertz = 262 * 2 ** (notes[beats.astype(int)] / 12) * vibrato
        within = beats % 1
        envelope = np.exp(-within * rng.uniform(0, 5)) * np.minimum(within * rng.uniform(4, 90), 1)
        sound += envelope * _timbre(rng, np.cumsum(hertz) / SAMPLE_RATE, hertz)
    return sound


def _whine(rng: np.random.Generator, times: Sound) -> Sound:
    """Hum, a beep or a siren."""
    hertz = 50 * 2 ** (rng.uniform(0, 5) + rng.choice([0, 0, 0.3]) * _wander(rng, times))
    gate = (times * rng.uniform(0.3, 4)) % 1 < rng.choice([0.5, 1])
    return gate * _timbre(rng, np.cumsum(hertz) / SAMPLE_RATE, hertz)
