"""The spectral and pitch streams of a stretch of audio, on one 10 ms grid."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from asr.frames import FRAME_SAMPLES, SAMPLE_RATE
from asr.pretrained.config import EncoderConfig
from lexicons.support.plugins import Registry
from tone.pitch import PitchTrack
from tone.trackers import TRACKERS, frame_count

if TYPE_CHECKING:
    import kaldi_native_fbank as knf

LOWEST_HERTZ, HIGHEST_HERTZ = 40.0, 7_800.0  # the edges of the mel filter bank
OWN_ENCODER = "./encoder"
_PRE_EMPHASIS = 0.97
_LEVEL = 0.1  # RMS that the loud frames of every stretch are brought to
_SILENT = 1e-7  # RMS below the last bit of 24-bit audio


@dataclass(frozen=True, slots=True)
class FeatureConfig:
    spectral: str = "mfcc"
    cepstra: int = 80  # one a mel band, so that the harmonics that carry tone survive
    window_ms: float = 32.0  # long enough to resolve a low voice's harmonics
    tracker: str = "world"
    encoder: EncoderConfig | None = None  # a pretrained second spectral stream

    @classmethod
    def from_json(cls, fields: Mapping[str, Any], model: Path = Path()) -> "FeatureConfig":
        """`model` is the folder that a fine-tuned encoder lies in."""
        encoder = fields.get("encoder") and EncoderConfig(**fields["encoder"])
        if encoder and encoder.name == OWN_ENCODER:
            encoder = replace(encoder, name=str(model / OWN_ENCODER))
        return cls(**{**fields, "encoder": encoder})


@dataclass(frozen=True, slots=True)
class Features:
    mfcc: NDArray[np.float32]  # (frames, cepstra)
    pitch: PitchTrack
    energy: NDArray[np.float32]  # (frames,), natural log of power; about 0 in loud frames
    encoder_rows: NDArray[np.float32] | None = None  # (frames, n), the pretrained encoder's input


def band_centres(bands: int) -> NDArray[np.float64]:
    """In hertz, on Kaldi's mel scale."""
    low, high = np.log1p(np.array([LOWEST_HERTZ, HIGHEST_HERTZ]) / 700)
    return 700 * np.expm1(np.linspace(low, high, bands + 2)[1:-1])


def mfcc_options(config: FeatureConfig) -> "knf.MfccOptions":
    """The whole orthonormal DCT of the log mel spectrum, which the network can invert."""
    import kaldi_native_fbank as knf

    options = knf.MfccOptions()
    options.frame_opts.dither, options.frame_opts.snip_edges = 0, False
    options.frame_opts.frame_length_ms = config.window_ms
    options.mel_opts.low_freq, options.mel_opts.high_freq = LOWEST_HERTZ, HIGHEST_HERTZ
    options.mel_opts.num_bins = options.num_ceps = config.cepstra
    options.use_energy, options.cepstral_lifter = False, 0
    return options


def dct_matrix(bands: int) -> NDArray[np.float32]:
    """(cepstra, bands), orthonormal: MFCC times this is the log mel spectrum."""
    rows = np.cos(np.outer(np.arange(bands), np.arange(bands) + 0.5) * np.pi / bands)
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


@cache
def _mfcc_tables(config: FeatureConfig) -> list[NDArray[np.float32]]:
    import kaldi_native_fbank as knf

    options = mfcc_options(config)
    window = np.array(knf.FeatureWindowFunction(options.frame_opts).window) * 32768
    banks = knf.MelBanks(options.mel_opts, options.frame_opts).get_matrix()
    tables = window, banks.T, dct_matrix(config.cepstra).T
    return [np.array(table, np.float32, order="C") for table in tables]


def mfcc(samples: NDArray[np.float32], config: FeatureConfig) -> NDArray[np.float32]:
    """kaldi-native-fbank's MFCC from its own window and filters, but for all frames at once.

    That is three times as fast as its frame loop, and releases the GIL.
    """
    window, banks, dct = _mfcc_tables(config)
    size, count = len(window), frame_count(len(samples), SAMPLE_RATE)
    padded = np.pad(samples, (size // 2 - FRAME_SAMPLES // 2, size), "symmetric")
    # Kaldi treats a frame's first sample apart, but its window is zero there.
    emphasised = padded - _PRE_EMPHASIS * np.roll(padded, 1)
    raw, frames = (
        sliding_window_view(x, size)[::FRAME_SAMPLES][:count] for x in (padded, emphasised)
    )
    frames = (frames - (1 - _PRE_EMPHASIS) * raw.mean(axis=1, keepdims=True)) * window
    power = np.abs(np.fft.rfft(frames, 2 * len(banks) - 2)) ** 2
    return np.log(np.maximum(power @ banks, np.finfo(np.float32).eps)) @ dct


SpectralStream = Callable[[NDArray[np.float32], FeatureConfig], NDArray[np.float32]]
SPECTRAL_STREAMS: Registry[SpectralStream] = Registry(
    "spectral_stream", {"mfcc": "asr.features:mfcc"}
)


def extract(samples: NDArray[np.float32], config: FeatureConfig) -> Features:
    """Features of 16 kHz mono samples. Their level and DC offset make no difference."""
    frames = frame_count(len(samples), SAMPLE_RATE)
    if not frames:
        nothing = np.zeros(0, np.float32)
        spectrum = np.zeros((0, config.cepstra), np.float32)
        return Features(spectrum, PitchTrack(nothing, nothing > 0), nothing)
    samples = np.asarray(samples - samples.mean(), np.float32)
    blocks = np.pad(samples, (0, FRAME_SAMPLES))[: frames * FRAME_SAMPLES].reshape(frames, -1)
    power = np.einsum("ij,ij->i", blocks, blocks, dtype=np.float64) / FRAME_SAMPLES
    power = np.convolve(power, [0.25, 0.5, 0.25])[1:-1] + _SILENT**2
    loud = float(power @ power / power.sum())
    samples *= _LEVEL / loud**0.5
    rows = None
    if config.encoder is not None:
        from asr.pretrained.rows import encoder_rows

        rows = encoder_rows(samples, config.encoder)
    return Features(
        SPECTRAL_STREAMS[config.spectral](samples, config),
        TRACKERS[config.tracker](samples, SAMPLE_RATE),
        np.log(power / loud + 1e-7).astype(np.float32),
        rows,
    )
