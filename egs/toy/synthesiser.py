"""Synthetic speech in any language's phones and tone contours, for recipes that need no data.

The pitch follows real tone shapes. Each phone is an arbitrary but fixed pattern of resonances, so
the speech is easy to learn, means nothing to a listener, and trains no model for real voices.
"""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from numpy.random import Generator, default_rng
from numpy.typing import NDArray

from asr.frames import SAMPLE_RATE
from lexicons.language import Language
from lexicons.support.atomic import write_text
from lexicons.words import Syllable, Word

Samples = NDArray[np.float64]
Shapes = Mapping[str, Sequence[float]]  # each contour's pitch, in Chao's levels from 1 to 5

SEMITONES_A_LEVEL = 2.5
VOWEL_BANDS = ((300, 900), (1000, 2400), (2500, 3800))  # where each resonance may lie, in hertz
CONSONANT_BANDS = ((400, 1800), (1800, 4000), (4000, 7000))


@dataclass(frozen=True, slots=True)
class Voice:
    hertz: float = 180.0  # at level 3
    tract: float = 1.0  # scales every resonance
    tempo: float = 1.0

    @classmethod
    def random(cls, rng: Generator) -> "Voice":
        return cls(rng.uniform(110, 240), rng.uniform(0.97, 1.03), rng.uniform(0.9, 1.1))


def speak(
    words: Sequence[Word], shapes: Shapes, voice: Voice, rng: Generator
) -> tuple[Samples, list[tuple[float, float]]]:
    """16 kHz samples, and each syllable's start and end in seconds."""
    parts, spans = [_silence(rng.uniform(0.1, 0.3))], []
    for word in words:
        for syllable in word.syllables:
            start = sum(map(len, parts)) / SAMPLE_RATE
            parts.append(_syllable(syllable, shapes[syllable.contour], voice, rng))
            spans.append((start, start + len(parts[-1]) / SAMPLE_RATE))
        if word.pause:
            parts.append(_silence(0.2))
    samples = np.concatenate([*parts, _silence(rng.uniform(0.1, 0.2))])
    return 0.1 * samples + rng.normal(0, 0.001, len(samples)), spans


def write_corpus(
    folder: Path, sentences: Sequence[str], language: Language, shapes: Shapes, seed: int = 0
) -> None:
    """Write `audio/` and train, dev and test tables, with the true syllable times as `spans`.

    Twenty voices take turns: two are kept for dev and two for test.
    """
    rng = default_rng(seed)
    voices = [Voice.random(rng) for _ in range(20)]
    tables = {split: ["audio\tspeaker\ttext\tspans\n"] for split in ("train", "dev", "test")}
    (folder / "audio").mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(sentences):
        speaker, audio = number % len(voices), f"audio/{number:04}.wav"
        samples, spans = speak(language.read(text).words, shapes, voices[speaker], rng)
        soundfile.write(folder / audio, samples, SAMPLE_RATE)
        times = " ".join(f"{start:.3f}-{end:.3f}" for start, end in spans)
        split = "test" if speaker < 2 else "dev" if speaker < 4 else "train"
        tables[split].append(f"{audio}\tvoice{speaker}\t{text}\t{times}\n")
    for split, rows in tables.items():
        write_text(folder / f"{split}.tsv", "".join(rows))


def _syllable(syllable: Syllable, shape: Sequence[float], voice: Voice, rng: Generator) -> Samples:
    onset, *rime = syllable.phones
    pace = rng.uniform(0.85, 1.15) * SAMPLE_RATE / voice.tempo
    burst = _resonate(rng.normal(size=int(0.07 * pace)), onset, CONSONANT_BANDS, voice)
    progress = np.linspace(0, 1, int(0.18 * pace))
    levels = np.interp(progress, np.linspace(0, 1, len(shape)), shape) + rng.normal(0, 0.1)
    hertz = voice.hertz * 2 ** ((levels - 3) * SEMITONES_A_LEVEL / 12)
    buzz = np.cumsum(hertz / SAMPLE_RATE) % 1 - 0.5  # a sawtooth has every harmonic
    first, last = (_resonate(buzz, f"{rime}{end}", VOWEL_BANDS, voice) for end in "<>")
    return np.concatenate([0.4 * _faded(burst), _faded(first + progress * (last - first))])


def _resonate(
    source: Samples, name: str, bands: Sequence[tuple[int, int]], voice: Voice
) -> Samples:
    centres = default_rng(zlib.crc32(name.encode())).uniform(*np.transpose(bands)) * voice.tract
    hertz = np.fft.rfftfreq(len(source), 1 / SAMPLE_RATE)[:, None]
    peaks = np.sqrt(centres / centres[0]) / (1 + ((hertz - centres) / (60 + centres / 25)) ** 2)
    filtered = np.fft.irfft(np.fft.rfft(source) * (0.15 + peaks.sum(axis=1)), len(source))
    return filtered / filtered.std()


def _faded(samples: Samples) -> Samples:
    edge = np.minimum(np.arange(len(samples)), np.arange(len(samples))[::-1])
    return samples * np.minimum(edge / (0.01 * SAMPLE_RATE), 1)


def _silence(seconds: float) -> Samples:
    return np.zeros(int(seconds * SAMPLE_RATE))
