"""Giving a stretch of real speech another pitch contour, with WORLD."""

from collections.abc import Sequence

import numpy as np
import soxr
from numpy.typing import NDArray

from tone.trackers import world, world_library

_PERIOD = 0.005  # seconds between WORLD's frames
_LEAST_RATE = 16_000  # below this, WORLD takes all speech for noise
_MARGIN = 0.15  # seconds each side that are analysed too
_GLIDE = 0.05  # seconds each side over which the pitch returns to the speaker's own
_FADE = 0.015  # seconds of crossfade with the recording


def retuned(
    samples: NDArray[np.float32], rate: int, start: float, end: float, hertz: Sequence[float]
) -> NDArray[np.float32]:
    """The samples, with F0 following `hertz` at equal steps between two times in seconds.

    That part is voiced throughout, even where it was creaky. Nothing far from it changes.
    """
    first = max(round((start - _MARGIN) * rate), 0)
    piece = samples[first : round((end + _MARGIN) * rate)]
    start, end = start - first / rate, end - first / rate
    high = max(rate, _LEAST_RATE)
    library, signal = world_library(), soxr.resample(piece, rate, high).astype(np.float64)
    times = np.arange(0, len(piece) / rate + _PERIOD, _PERIOD)
    track = world(piece, rate)
    frames = np.minimum(times * 100, len(track.hertz) - 1).astype(int)
    voiced = track.voiced[frames] | ((times >= start) & (times <= end))
    own = np.where(voiced, track.hertz[frames], 0).astype(np.float64)
    envelope = library.cheaptrick(signal, own, times, high)
    aperiodicity = library.d4c(signal, own, times, high, threshold=0.0)

    steps = start + (np.arange(len(hertz)) + 0.5) / len(hertz) * (end - start)
    share = np.interp(times, [start - _GLIDE, start, end, end + _GLIDE], [0, 1, 1, 0])
    wanted = voiced * own ** (1 - share) * np.interp(times, steps, hertz) ** share
    made = library.synthesize(wanted, envelope, aperiodicity, high, 1000 * _PERIOD)
    made = soxr.resample(made, high, rate)[: len(piece)]

    edges = [start - _GLIDE - _FADE, start - _GLIDE, end + _GLIDE, end + _GLIDE + _FADE]
    fade = np.interp(np.arange(len(piece)) / rate, edges, [0, 1, 1, 0])
    mended = samples.copy()
    mended[first : first + len(piece)] = fade * made + (1 - fade) * piece
    return mended
