"""Where a syllable's onset ends and its rime starts, in its spelling and in its sound."""

import re

import numpy as np
from numpy.typing import NDArray

from tone.pitch import PitchTrack

_VOWEL = re.compile("[aeiouvüê]", re.IGNORECASE)
_GLIDES = ("y", "w")

_GLIDE_SHARE, _LONGEST_GLIDE = 0.3, 7  # of its syllable, and in frames
_SHORTEST_ONSET = 2  # frames
_LONGEST_ONSET = 0.7  # of its syllable
_FLOOR = 8.0  # nats below the loudest frame, under which all is equally silent
_UNVOICED = 0.5  # nats that a frame loses for having no F0
_REACH = 3  # frames each side over which a rise is measured
_PULL, _SLACK = 2.0, 8  # nats and frames: what it costs to lie far from where it was expected


def onset_and_rime(base: str) -> tuple[str, str]:
    """A romanised syllable split at its first vowel letter: zh and ang, or bkr and a."""
    vowel = _VOWEL.search(base)
    return (base[: vowel.start()], base[vowel.start() :]) if vowel else ("", base)


def rime_start(track: PitchTrack, energy: NDArray[np.float32], onset: str, near: int) -> int:
    """The frame of one syllable where its `onset` ends: a steep rise in energy `near` a frame.

    With no onset, the rime starts with the voicing. A glide has no edge to find, so it is given
    its usual length.
    """
    latest = int(_LONGEST_ONSET * len(energy))
    if not onset or onset in _GLIDES or latest < _SHORTEST_ONSET:
        glide = min(round(_GLIDE_SHARE * len(energy)), _LONGEST_GLIDE) if onset else 0
        return min(max(int(track.voiced.argmax()), glide), latest)
    sonority = np.maximum(energy, energy.max() - _FLOOR) - _UNVOICED * ~track.voiced
    step = np.repeat([-1, 1], _REACH) / _REACH
    rises = np.correlate(np.pad(sonority, _REACH, "edge"), step)  # into each frame
    scores = rises - _PULL * np.log1p(((np.arange(len(rises)) - near) / _SLACK) ** 2)
    return _SHORTEST_ONSET + int(scores[_SHORTEST_ONSET : latest + 1].argmax())
