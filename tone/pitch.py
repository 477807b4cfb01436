"""The pitch stream: F0 interpolated, smoothed and normalised, with its differences."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# Columns of the pitch stream.
LOG_F0, DELTA, DELTA_DELTA, VOICING, REGISTER = range(5)
PITCH_DIM = 5
REGISTER_SCALE = 0.4  # the log ratio that one unit of REGISTER stands for

_REFERENCE_HERTZ = 180.0  # between men's and women's voices
_SPREAD = 0.2  # a speaker's usual deviation of log F0
_HALF_WINDOW = 300  # frames each side that set the speaker's level
_OUTLIER = 0.85  # log ratio to that level beyond which a frame is a tracking error


@dataclass(frozen=True, slots=True)
class PitchTrack:
    """F0 on the spectral stream's frame grid."""

    hertz: NDArray[np.float32]  # (frames,), interpolated through unvoiced frames
    voiced: NDArray[np.bool_]  # (frames,), true where F0 was measured

    def __getitem__(self, frames: slice) -> "PitchTrack":
        return PitchTrack(self.hertz[frames], self.voiced[frames])

    @classmethod
    def from_measured(cls, hertz: NDArray[np.floating]) -> "PitchTrack":
        """Clean and smooth a tracker's output, which is zero where it found no F0."""
        found = np.concatenate([[False], hertz > 0, [False]])
        inside = found[:-2] & found[1:-1] & found[2:]  # a run under three frames is a blip
        voiced = inside.copy()
        voiced[1:] |= inside[:-1]
        voiced[:-1] |= inside[1:]
        logs = np.log(np.where(voiced, hertz, _REFERENCE_HERTZ) / _REFERENCE_HERTZ)
        voiced &= np.abs(logs - _local_mean(logs, voiced)) < _OUTLIER
        if voiced.any():
            logs = np.interp(np.arange(-1, len(logs) + 1), np.flatnonzero(voiced), logs[voiced])
            logs = (logs[:-2] + 2 * logs[1:-1] + logs[2:]) / 4
        return cls((_REFERENCE_HERTZ * np.exp(logs)).astype(np.float32), voiced)


def pitch_stream(track: PitchTrack) -> NDArray[np.float32]:
    """(frames, PITCH_DIM). REGISTER is log F0 unnormalised: all that places a lone syllable."""
    logs = np.log(track.hertz / _REFERENCE_HERTZ)
    ahead, behind = _neighbours(len(logs), 2)
    stream = np.empty((len(logs), PITCH_DIM), np.float32)
    stream[:, LOG_F0] = (logs - _local_mean(logs, track.voiced)) / _SPREAD
    stream[:, DELTA] = delta = ((logs[ahead] - logs[behind]) * (3 / _SPREAD)).clip(-4, 4)
    stream[:, DELTA_DELTA] = delta[ahead] - delta[behind]
    stream[:, VOICING] = track.voiced
    stream[:, REGISTER] = logs / REGISTER_SCALE
    return stream


def _neighbours(frames: int, reach: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    places = np.arange(frames)
    return np.minimum(places + reach, frames - 1), np.maximum(places - reach, 0)


def _local_mean(values: NDArray[np.floating], voiced: NDArray[np.bool_]) -> NDArray[np.floating]:
    """The mean of the voiced frames near each frame, so that it follows a change of speaker."""
    ahead, behind = _neighbours(len(values), _HALF_WINDOW)
    totals, counts = (np.append(0, part.cumsum(dtype=float)) for part in (values * voiced, voiced))
    count = counts[ahead + 1] - counts[behind]
    return np.where(count > 0, (totals[ahead + 1] - totals[behind]) / np.maximum(count, 1), values)
