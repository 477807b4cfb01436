"""Clean speech as it might have been recorded: in a room, among sounds and people, over a line.

This works on the waveform, so the pitch tracker makes the mistakes that it will make in use. A
clip keeps its length and timing, so its alignment and its teacher's states still hold.
"""

import io
from collections.abc import Callable
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray
from scipy.signal import fftconvolve

from asr.audio import read_audio
from asr.corpora.durations import audio_seconds
from asr.frames import FRAME_SAMPLES, SAMPLE_RATE
from asr.training.config import SceneConfig, recordings
from lexicons.errors import ToneasrError

Samples = NDArray[np.float32]

# Ranges of decibels below the speech.
_SOUND_BELOW, _TALKER_BELOW, _ECHO_BELOW = (3, 25), (8, 22), (-2, 14)
_DIRECT = SAMPLE_RATE // 400  # samples each side of a room response's peak that are not echo
_LONGEST_ECHO = SAMPLE_RATE  # samples
_CODECS = (  # a rate, and libsndfile's format, subtype and compression level
    (8_000, "WAV", "ULAW", None),  # a landline
    (8_000, "WAV", "GSM610", None),  # a mobile call
    (8_000, "OGG", "OPUS", 0.99),  # an internet call or a voice message, at about 8 kbit/s
    (16_000, "OGG", "VORBIS", 1.0),  # a video, at the lowest quality
)


class Scenes:
    def __init__(self, config: SceneConfig) -> None:
        self._config = config
        # Each source is drawn as often as any other, so a little music isn't lost among much noise.
        self._sounds = [[(f, audio_seconds(f)) for f in recordings(p)] for p in config.sounds]
        self._rooms = [_echo(file) for path in config.rooms for file in recordings(path)]

    def __call__(
        self, speech: Samples, talker: Callable[[], Samples], rng: np.random.Generator
    ) -> Samples:
        """`talker` gives other speech, of any length, that may be heard behind this."""
        config, heard = self._config, speech
        if self._rooms and rng.random() < config.room:
            echo = self._rooms[rng.integers(len(self._rooms))] * _gain(rng, _ECHO_BELOW)
            heard = heard + fftconvolve(heard, echo)[: len(heard)]
        level = _level(heard)
        if self._sounds and rng.random() < config.sound:
            sound = self.sound(len(heard), rng)
            heard = heard + sound * (level / _level(sound) * _gain(rng, _SOUND_BELOW))
        if rng.random() < config.talker:
            # Only while the speaker speaks: a quiet voice that has the floor must still be heard.
            loud = np.flatnonzero(np.abs(speech) >= _level(speech) / 2)
            behind = np.zeros_like(heard)
            if len(loud):
                behind[loud[0] : loud[-1]] = _looped(talker(), loud[-1] - loud[0], rng)
            heard = heard + behind * (level / _level(behind) * _gain(rng, _TALKER_BELOW))
        if rng.random() < config.codec:
            heard = _coded(heard, *_CODECS[rng.integers(len(_CODECS))])
        return heard.astype(np.float32)

    def sound(self, count: int, rng: np.random.Generator) -> Samples:
        """`count` samples of some sound, played faster or slower so that no tune is memorised."""
        source = self._sounds[rng.integers(len(self._sounds))]
        file, seconds = source[rng.integers(len(source))]
        speed = np.exp(rng.uniform(-0.35, 0.35))
        wanted = speed * count / SAMPLE_RATE
        start = rng.uniform(0, max(seconds - wanted, 0))
        played = read_audio(file, start, start + wanted)
        return _looped(soxr.resample(played, speed * SAMPLE_RATE, SAMPLE_RATE, "LQ"), count, rng)


def _echo(file: Path) -> Samples:
    """What follows the direct sound in a room's impulse response, with an energy of 1."""
    response = read_audio(file)
    if not response.any():
        raise ToneasrError(f"{file}: silent, so not a room's response")
    echo = response[np.abs(response).argmax() :][:_LONGEST_ECHO].copy()
    echo[:_DIRECT] = 0
    return echo / (np.linalg.norm(echo) + 1e-9)


def _coded(samples: Samples, rate: int, kind: str, subtype: str, level: float | None) -> Samples:
    sent = soxr.resample(samples * (0.7 / (np.abs(samples).max() + 1e-9)), SAMPLE_RATE, rate)
    file = io.BytesIO()
    soundfile.write(file, sent, rate, subtype, format=kind, compression_level=level)
    file.seek(0)
    received = soxr.resample(soundfile.read(file, len(sent), dtype="float32")[0], rate, SAMPLE_RATE)
    return np.pad(received, (0, FRAME_SAMPLES))[: len(samples)]


def _looped(samples: Samples, count: int, rng: np.random.Generator) -> Samples:
    return np.resize(np.roll(samples, rng.integers(len(samples) + 1)), count)


def _level(samples: Samples) -> float:
    """The RMS of a typical loud frame, which pauses don't lower."""
    frames = np.pad(samples, (0, -len(samples) % FRAME_SAMPLES)).reshape(-1, FRAME_SAMPLES)
    power = np.square(frames, dtype=np.float64).mean(axis=1) + 1e-12
    return float(np.sqrt(power @ power / power.sum()))


def _gain(rng: np.random.Generator, decibels_below: tuple[int, int]) -> float:
    return 10 ** (-rng.uniform(*decibels_below) / 20)
