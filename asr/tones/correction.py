"""The speaker's own recording with its wrong tones put right, to hear the difference."""

from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from asr.result import PitchRange, Result, SpokenSyllable
from asr.spoken import pause_between
from asr.tones.verdicts import WRONG
from tone.resynthesis import Reach, retune

_EMPHASIS = 1.35  # a teacher says the right tone more widely than people talk
_LOWEST_HERTZ = 85  # but not so low as to buzz
_LEAD = 0.03  # seconds before a syllable over which the pitch leaves the speaker's own
_TAIL = 0.05  # and after one that ends a phrase, over which it returns
_CARRY = 0.3  # the share of the next rime that a tone's last pitch colours
_SOFTER = 0.5  # nats of power that a voice loses as it sinks by a quarter of its range


def corrected(samples: NDArray[np.floating], rate: int, result: Result) -> NDArray[np.float32]:
    """Mono `samples` with each `wrong` syllable given its `target`. The rest is left as it was."""
    mended = np.array(samples, np.float32)
    spoken = [one for word in result.words for one in word.syllables if one.heard]
    for said, following in zip_longest(spoken, spoken[1:]):
        if said.verdict == WRONG and said.target and result.pitch_range:
            hertz, power = _emphasised(said.target, result.pitch_range)
            retune(mended, rate, reach_of(said, following), hertz, power)
    return mended


def reach_of(said: SpokenSyllable, following: SpokenSyllable | None) -> Reach:
    """A tone lies on its rime, and its last pitch carries over into the next."""
    held, back = said.end + _TAIL, said.end + 2 * _TAIL
    if following and not pause_between(said, following):
        held = following.rime_start or following.start
        back = held + _CARRY * (following.end - held)
    return Reach(said.start - _LEAD, said.rime_start or said.start, said.end, held, back)


def _emphasised(
    target: tuple[float, ...], voice: PitchRange
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Hertz, and log power from the rime's usual. A low tone is a soft one too."""
    middle, quarter = np.sqrt(voice.low * voice.high), np.log(voice.high / voice.low) / 4
    logs = _EMPHASIS * np.log(np.array(target) / middle)
    levels = logs / quarter
    hertz = np.maximum(middle * np.exp(logs), min(voice.low, _LOWEST_HERTZ))
    return hertz, _SOFTER * (levels - max(levels.max(), levels.max() / 2))
