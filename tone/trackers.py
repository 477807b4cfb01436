"""Pitch trackers: WORLD's and Kaldi's, on one frame grid."""

from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from lexicons.support.plugins import Registry
from tone.pitch import PitchTrack

FLOOR_HERTZ = 55.0  # low enough for creaky third tones
CEILING_HERTZ = 550.0
_WORLD_RATE = 3_200  # ten times faster than 16 kHz, and it holds the harmonics that matter
_HUM_HERTZ = 80.0  # a lower F0 is found from its harmonics
_MARGIN_FRAMES = 6  # of silence at each end, where trackers give up


class PitchTracker(Protocol):
    def __call__(self, samples: NDArray[np.float32], rate: int) -> PitchTrack:
        """F0 at 5 ms, 15 ms and so on: `frame_count` values. Samples lie in [-1, 1]."""


def frame_count(samples: int, rate: int) -> int:
    return (200 * samples + rate) // (2 * rate)


@cache
def world_library() -> ModuleType:
    """pyworld's compiled module. Its package imports pkg_resources, which setuptools dropped."""
    package = find_spec("pyworld")
    spec = package and PathFinder.find_spec("pyworld.pyworld", package.submodule_search_locations)
    if spec is None or spec.loader is None:
        raise ModuleNotFoundError("pyworld is not installed", name="pyworld")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@cache
def _pitch_band() -> NDArray[np.float64]:
    """A filter that takes out mains hum and rumble, and softens the upper harmonics."""
    taps = np.arange(-96, 97)
    hum = np.sinc(2 * _HUM_HERTZ * taps / _WORLD_RATE) * np.hanning(len(taps))
    return np.convolve((taps == 0) - hum / hum.sum(), [0.25, 0.5, 0.25])


def world(samples: NDArray[np.float32], rate: int) -> PitchTrack:
    """Dio, checked and refined by autocorrelation."""
    import soxr

    from tone.periodicity import confirm

    shift = _WORLD_RATE // 100
    # WORLD centres frame i at i periods, so half a frame less in front lands on our grid.
    margins = (_MARGIN_FRAMES * shift - shift // 2, _MARGIN_FRAMES * shift)
    low = np.pad(soxr.resample(samples, rate, _WORLD_RATE, "LQ"), margins)
    signal = np.convolve(low, _pitch_band(), "same")
    # Dio needs the fundamental, which telephones and small microphones cut. Rectifying restores it.
    coarse, _ = world_library().dio(
        signal + 2 * np.abs(signal),
        _WORLD_RATE,
        FLOOR_HERTZ,
        CEILING_HERTZ,
        frame_period=10.0,
        speed=2,  # decimates to 1.6 kHz, which still holds the ceiling
        allowed_range=0.35,
    )
    hertz = confirm(signal, _WORLD_RATE, coarse, FLOOR_HERTZ, CEILING_HERTZ)
    return PitchTrack.from_measured(hertz[_MARGIN_FRAMES:][: frame_count(len(samples), rate)])


def kaldi(samples: NDArray[np.float32], rate: int) -> PitchTrack:
    """Kaldi's tracker, which gives every frame an F0; its correlation decides voicing."""
    import kaldi_native_fbank as knf

    options = knf.PitchExtractionOptions()
    options.samp_freq, options.min_f0, options.max_f0 = rate, FLOOR_HERTZ, CEILING_HERTZ
    columns = knf.ProcessPitchOptions()
    columns.add_normalized_log_pitch = columns.add_delta_pitch = False
    columns.add_raw_log_pitch, columns.pov_scale = True, 1.0
    tracker = knf.OnlinePitch(options, columns)
    # Its 25 ms windows start on the grid, so this much in front centres them on our frames.
    signal = np.pad(samples * 32768, (rate * 3 // 400, _MARGIN_FRAMES * rate // 100))
    tracker.accept_waveform(rate, signal.data)
    tracker.input_finished()
    frames = [tracker.get_frame(frame) for frame in range(frame_count(len(samples), rate))]
    warped, log_hertz = np.reshape(frames, (-1, 2)).T
    correlation = 1.0001 - (warped + 1) ** (1 / 0.15)  # undoes Kaldi's voicing feature
    return PitchTrack.from_measured(np.where(correlation > 0.6, np.exp(log_hertz), 0))


TRACKERS: Registry[PitchTracker] = Registry(
    "pitch_tracker", {"world": "tone.trackers:world", "kaldi": "tone.trackers:kaldi"}
)
