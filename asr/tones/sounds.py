"""Noticing an onset or a rime that is clearly not the text's, such as z for zh."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from asr.alignment.aligner import Aligner, Alignment, Phones
from asr.result import SpokenSyllable
from asr.spoken import Stretch
from tone.rimes import onset_and_rime

# The aligner's confidences.
_NOT_THE_TEXT = 0.05  # at most, in the text's syllable
_CLEARLY_ANOTHER = 0.9  # at least, in the one that is recognised in its place


def with_other_sounds(
    spoken: Sequence[SpokenSyllable],
    found: Alignment,
    stretch: Stretch,
    aligner: Aligner,
    base_of: Callable[[Phones], str],
) -> list[SpokenSyllable]:
    """`spoken`, with `heard_onset` and `heard_rime` where the network is sure of another."""
    checked = list(spoken)
    for row in np.flatnonzero(found.confidences < _NOT_THE_TEXT).tolist():
        first, last = found.spikes[row]
        free = aligner.recognise(aligner.toneless(stretch.acoustics.log_probs[first : last + 1]))
        if len(free.found) == 1 and free.confidences[0] > _CLEARLY_ANOTHER:
            said = spoken[row]
            onset, rime = onset_and_rime(base_of(aligner.inventory[free.found[0]]))
            checked[row] = replace(
                said,
                heard_onset=None if onset == said.onset else onset,
                heard_rime=None if rime == said.rime else rime,
            )
    return checked
