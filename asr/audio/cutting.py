"""Cutting a stream of audio at its pauses into excerpts that the model takes whole."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from asr.frames import FRAME_SAMPLES, FRAME_SECONDS, SAMPLE_RATE

# Lengths are in 10 ms frames, and levels in decibels.
LONGEST = 2000  # the hard cap
WHOLE = 800  # an excerpt this short is left alone
SHORTEST = 150
PAUSE = 60  # a dip this long and this deep is a pause
PAUSE_DEPTH = 12.0
DIPS = (PAUSE, 30, 12, 4)  # lengths of dip that count where a cut must be made
SPEECH = 100  # speech is loud for this long on average, and a click is not
STEADY = 3.0  # speech swings by more than this, even under louder noise
RANGE = 60.0  # anything further below the peak is as quiet as digital silence


@dataclass(frozen=True, slots=True)
class Excerpt:
    start: float  # seconds
    samples: NDArray[np.float32]
    at_pause: bool  # it ends at a pause or with the recording, not at the hard cap
    last: bool = False

    @property
    def end(self) -> float:
        return self.start + len(self.samples) / SAMPLE_RATE


def cut(blocks: Iterable[NDArray[np.float32]]) -> Iterator[Excerpt]:
    """At least one excerpt. They cover every sample once, however the blocks are sized."""
    held, done = np.zeros(0, np.float32), 0  # `done` counts frames
    for block in blocks:
        held = np.concatenate([held, block])
        while len(held) > LONGEST * FRAME_SAMPLES:
            levels = frame_levels(held[: LONGEST * FRAME_SAMPLES])
            pause = _deepest_pause(levels)
            end = pause or _quietest_moment(levels)
            yield from _excerpts(held[: end * FRAME_SAMPLES], done, pause is not None, last=False)
            held, done = held[end * FRAME_SAMPLES :], done + end
    yield from _excerpts(held, done, at_pause=True, last=True)


def _excerpts(
    samples: NDArray[np.float32], done: int, at_pause: bool, last: bool
) -> Iterator[Excerpt]:
    """Cut at every pause, so that each speaker's level and pitch are normalised apart."""
    pause = _deepest_pause(frame_levels(samples)) if len(samples) > WHOLE * FRAME_SAMPLES else None
    if pause is None:
        yield Excerpt(done * FRAME_SECONDS, samples, at_pause, last)
    else:
        yield from _excerpts(samples[: pause * FRAME_SAMPLES], done, at_pause=True, last=False)
        yield from _excerpts(samples[pause * FRAME_SAMPLES :], done + pause, at_pause, last)


def is_steady(samples: NDArray[np.float32]) -> bool:
    """True of silence, hiss, hum and a held tone, which have no syllables to find."""
    if len(samples) < 3 * FRAME_SAMPLES:
        return True
    levels = frame_levels(samples)
    return bool(np.ptp(levels) == 0 or (len(levels) > SPEECH and np.ptp(_mean(levels, 5)) < STEADY))


def frame_levels(samples: NDArray[np.float32]) -> NDArray[np.float64]:
    """Each whole frame's level over 30 ms. Differencing takes out DC offset, hum and rumble."""
    frames = samples[: len(samples) // FRAME_SAMPLES * FRAME_SAMPLES].reshape(-1, FRAME_SAMPLES)
    slopes = frames[:, 4:] - frames[:, :-4]
    power = np.einsum("ij,ij->i", slopes, slopes).astype(np.float64)
    power = np.convolve(np.pad(power, 1, "edge"), np.ones(3), "valid")
    return 10 * np.log10(power + power.max() * 10 ** (-RANGE / 10) + 1e-30)


def _deepest_pause(levels: NDArray[np.float64]) -> int | None:
    """The middle of the pause that lies furthest below the speech on both sides of it."""
    speech = _mean(levels, SPEECH)
    around = np.minimum(np.maximum.accumulate(speech), np.maximum.accumulate(speech[::-1])[::-1])
    depth = around - _loudest(levels, PAUSE)
    depth[:SHORTEST] = depth[-SHORTEST:] = 0
    deepest = int(depth.argmax())
    if depth[deepest] < PAUSE_DEPTH:
        return None
    shallow = np.flatnonzero(depth < depth[deepest] - PAUSE_DEPTH / 2)
    after = np.searchsorted(shallow, deepest)
    return int(shallow[after - 1] + shallow[after] + 1) // 2


def _quietest_moment(levels: NDArray[np.float64]) -> int:
    loudness = np.sum([_loudest(levels, length) for length in DIPS], axis=0)
    return LONGEST // 3 + int(loudness[LONGEST // 3 : -SHORTEST].argmin())


def _loudest(levels: NDArray[np.float64], length: int) -> NDArray[np.float64]:
    return sliding_window_view(_padded(levels, length), len(levels)).max(axis=0)


def _mean(levels: NDArray[np.float64], length: int) -> NDArray[np.float64]:
    return np.convolve(_padded(levels, length), np.full(length, 1 / length), "valid")


def _padded(levels: NDArray[np.float64], length: int) -> NDArray[np.float64]:
    return np.pad(levels, (length // 2, (length - 1) // 2), "edge")
