"""Giving one syllable of real speech another pitch contour, with WORLD."""

from typing import NamedTuple

import numpy as np
import soxr
from numpy.typing import ArrayLike, NDArray

from tone.contours import TIMES
from tone.trackers import world, world_library

_PERIOD = 0.005  # seconds between WORLD's frames
_LEAST_RATE = 16_000  # below this, WORLD takes all speech for noise
_MARGIN = 0.1  # seconds each side that are analysed too
_GLIDE = 0.08  # seconds that the pitch may take to reach the new contour
_FADE = 0.015  # seconds of crossfade with the recording
_CLEARER = 3  # the power to which a rime's aperiodicity is raised, which takes out its creak
_AUDIBLE = 3.5  # nats of power below the loudest frame
_GAIN_LIMITS = -2.0, 1.0  # nats of power


class Reach(NamedTuple):
    """Times in seconds, in order."""

    leave: float  # the pitch leaves the speaker's own
    start: float  # the new contour starts
    end: float
    held: float  # its last pitch is held until here
    back: float  # and it is the speaker's own again


def retune(
    samples: NDArray[np.float32],
    rate: int,
    reach: Reach,
    hertz: ArrayLike,
    power: ArrayLike | None = None,
) -> None:
    """Change `samples` in place, so that F0 follows `hertz`, which is given at a contour's times.

    The contour is voiced throughout, even where the voice was creaky. `power` sets its loudness at
    the same times, in nats from what is usual in it. Nothing beyond the reach changes.
    """
    first = max(round((reach.leave - _MARGIN) * rate), 0)
    piece = samples[first : round((reach.back + _MARGIN) * rate)]
    leave, start, end, held, back = (time - first / rate for time in reach)
    times = np.arange(0, len(piece) / rate + _PERIOD, _PERIOD)
    inside = (times >= start) & (times <= end)
    if not inside.any():
        return

    track = world(piece, rate)
    frames = np.minimum(times * 100, len(track.hertz) - 1).astype(int)
    own = np.where(track.voiced[frames] | inside, track.hertz[frames], 0).astype(np.float64)
    library, high = world_library(), max(rate, _LEAST_RATE)
    signal = soxr.resample(piece, rate, high).astype(np.float64)
    envelope = library.cheaptrick(signal, own, times, high)
    aperiodicity = library.d4c(signal, own, times, high, threshold=0.0)

    # The whole contour must be heard, so it ends where the voice dies away.
    had = np.log(envelope[inside].sum(axis=1))
    audible = times[inside][had > had.max() - _AUDIBLE][-1]
    steps = start + TIMES * (max(audible, (start + end) / 2) - start)
    share = np.interp(times, [leave, min(leave + _GLIDE, start), held, back], [0, 1, 1, 0])
    wanted = (own > 0) * own ** (1 - share) * np.interp(times, steps, np.asarray(hertz)) ** share
    aperiodicity[inside] **= _CLEARER
    if power is not None:
        gains = np.interp(times[inside], steps, np.asarray(power)) + np.percentile(had, 65) - had
        eased = np.interp(times[inside], [start, steps[1], steps[-2], end], [0, 1, 1, 0])
        envelope[inside] *= np.exp(eased * gains.clip(*_GAIN_LIMITS))[:, None]
    made = library.synthesize(wanted, envelope, aperiodicity, high, 1000 * _PERIOD)
    made = soxr.resample(made, high, rate)[: len(piece)]

    edges = [leave - _FADE, leave, back, back + _FADE]
    fade = np.interp(np.arange(len(piece)) / rate, edges, [0, 1, 1, 0])
    # WORLD's pulses are peakier than a voice's, and would clip in a loud recording.
    made *= min(1, max(abs(piece).max(), 0.99) / (abs(fade * made).max() + 1e-9))
    piece += fade * (made - piece)
