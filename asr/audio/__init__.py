"""Reading any recording as 16 kHz mono, a block at a time."""

import logging
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from asr.audio.decoders import BLOCK_VALUES, AudioError, Block, claimed_seconds, decode
from asr.audio.finding import AUDIO_SUFFIXES, audio_in
from asr.audio.mixing import to_mono_16k
from asr.frames import SAMPLE_RATE

__all__ = [
    "AUDIO_SUFFIXES",
    "STDIN",
    "Audio",
    "AudioError",
    "Recording",
    "audio_in",
    "claimed_seconds",
    "read_audio",
    "with_rate",
]

STDIN = "-"
MOST_CHANNELS = 64

Samples: TypeAlias = tuple[NDArray[np.generic], int]  # and their rate

logger = logging.getLogger(__name__)


class Recording:
    """A file, its bytes, a pipe or an array. `warnings` and `seconds` fill in as it is read."""

    def __init__(self, audio: "Audio", channel: int | None = None) -> None:
        """`channel` counts from 1. Without it, the channels are mixed."""
        self.source: str | bytes | Samples
        self.name: str
        if isinstance(audio, Recording):
            self.source, self.name, channel = audio.source, audio.name, channel or audio.channel
        elif isinstance(audio, str | os.PathLike):
            self.source = self.name = os.fspath(audio)
        elif isinstance(audio, tuple) and len(audio) == 2:
            self.source, self.name = audio, "<samples>"
        elif isinstance(audio, bytes | bytearray | memoryview):
            self.source, self.name = bytes(audio), "<bytes>"
        elif hasattr(audio, "read") and isinstance(audio.read(0), bytes):
            name = getattr(audio, "name", None)
            self.source, self.name = audio.read(), name if isinstance(name, str) else "<file>"
        else:
            raise AudioError(
                "audio must be a path, a file's bytes, a binary file object, "
                "or samples and their rate: (samples, 16000)"
            )
        self.channel: int | None = channel
        self.warnings: list[str] = []
        self.seconds = 0.0

    def blocks(self, start: float = 0.0) -> Iterator[NDArray[np.float32]]:
        """16 kHz mono from `start` seconds on. Raises `AudioError`, naming the recording."""
        count = 0
        try:
            for samples in to_mono_16k(self._raw(start), self.channel, self._warn):
                count += len(samples)
                self.seconds = start + count / SAMPLE_RATE
                yield samples
        except AudioError as error:
            raise AudioError(f"{self.name}: {error}") from error.__cause__

    def read(self, start: float = 0.0, end: float | None = None) -> NDArray[np.float32]:
        wanted = sys.maxsize if end is None else max(0, round((end - start) * SAMPLE_RATE))
        parts = [np.zeros(0, np.float32)]
        for samples in self.blocks(start):
            parts.append(samples[:wanted])
            wanted -= len(samples)
            if wanted <= 0:
                break
        return np.concatenate(parts)

    def _raw(self, start: float) -> Iterator[Block]:
        if isinstance(self.source, str):
            with _seekable(self.source) as path:
                yield from decode(path, start, self._warn)
        elif isinstance(self.source, bytes):
            yield from decode(self.source, start, self._warn)
        else:
            yield from _array_blocks(*self.source, start)

    def _warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)


Audio: TypeAlias = str | os.PathLike[str] | bytes | BinaryIO | Samples | Recording


def with_rate(audio: Audio | NDArray[np.generic], rate: int | None) -> Audio:
    """What a caller gave as `(audio)` or as `(samples, rate)`. `Recording` checks it."""
    return cast(Audio, audio if rate is None else (audio, rate))


def read_audio(
    audio: Audio, start: float = 0.0, end: float | None = None, *, channel: int | None = None
) -> NDArray[np.float32]:
    """A recording, or the part between two times in seconds, as 16 kHz mono. Logs any damage."""
    recording = Recording(audio, channel)
    samples = recording.read(start, end)
    for warning in recording.warnings:
        logger.warning("%s: %s", recording.name, warning)
    return samples


@contextmanager
def _seekable(name: str) -> Iterator[Path]:
    """A pipe is copied to disk first, because m4a and mp4 often keep their index at the end."""
    path = Path(name)
    if name != STDIN and not os.path.exists(name):  # noqa: PTH110 - Path.exists raises on odd names
        raise AudioError("no such file")
    if name != STDIN and path.is_dir():
        faults: list[OSError] = []
        found = audio_in(path, faults.append)
        if faults:
            raise AudioError(f"a folder that can't be listed: {faults[0].strerror}")
        raise AudioError("a folder" if found else "a folder with no recordings in it")
    if name != STDIN and not path.is_fifo():
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "piped")
        with copy.open("wb") as target:
            if name == STDIN:
                shutil.copyfileobj(sys.stdin.buffer, target)
            else:
                with path.open("rb") as pipe:
                    shutil.copyfileobj(pipe, target)
        yield copy


def _array_blocks(samples: NDArray[np.generic], rate: int, start: float) -> Iterator[Block]:
    samples = np.asarray(samples)
    if samples.ndim == 1:
        samples = samples[:, None]
    elif samples.ndim == 2 and 0 < len(samples) < samples.shape[1]:
        samples = samples.T  # channels first, as from torchaudio and librosa
    if (
        samples.ndim != 2
        or samples.dtype.kind not in "fiu"
        or not 0 < samples.shape[1] <= MOST_CHANNELS
    ):
        raise AudioError(
            f"samples must be numbers in one to {MOST_CHANNELS} channels, "
            f"not {samples.dtype} with shape {samples.shape}"
        )
    scale = 1.0 if samples.dtype.kind == "f" else 2.0 ** (1 - 8 * min(samples.dtype.itemsize, 4))
    middle = 1.0 if samples.dtype.kind == "u" else 0.0
    count = BLOCK_VALUES // samples.shape[1]
    for first in range(round(start * rate), len(samples), count):
        yield Block(samples[first : first + count].astype(np.float32) * scale - middle, round(rate))
