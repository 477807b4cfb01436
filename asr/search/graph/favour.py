"""How far a user's words are favoured: enough to be found, and never enough to be forced.

The numbers were tuned with egs/benchmarks/custom_words.py.
"""

import math

import numpy as np
from numpy.typing import NDArray

from asr.lm.lexicon import Lexicon
from asr.search.graph.word_tree import EntryScores

_LONG_LIST = 1000  # entries; a longer list is a dictionary, whose common words need no boost
_CEILINGS = (1.6, 2.7, 4.0)  # on the boost of a lone word of one, two, and more syllables
_CROWDING = 0.35  # what a ceiling loses as the words under it grow e times more


def favoured(lexicon: Lexicon, scores: EntryScores, closed: bool) -> EntryScores:
    """Rare words are lifted to a floor, which sinks as the list grows so that it leaks no more."""
    size = len(lexicon)
    floor = min(-7.5, -5.2 - 0.6 * math.log(size))
    offsets = np.maximum(scores.lm_offset, floor - scores.unigram)
    boosts = np.log2(1 + lexicon.tables.weights) - max(0, 1 - _LONG_LIST / size)
    boosts = boosts - boosts.min() if closed else np.minimum(boosts, _ceilings(lexicon))
    boost = boosts.astype(np.float32)
    return scores._replace(lm_offset=offsets, lexicon=np.zeros_like(boost), boost=boost)


def _ceilings(lexicon: Lexicon) -> NDArray[np.float64]:
    """The most boost that each entry may have, whatever its weight.

    Other speech often sounds like a short word, and more often like one of many. So an entry's
    ceiling sinks with the number of entries that are of its length and weigh at least as much.
    """
    weights, lengths = (
        lexicon.tables.weights,
        lexicon.tables.syllable_counts.clip(1, len(_CEILINGS)),
    )
    ceilings = np.zeros(len(lexicon))
    for length, ceiling in enumerate(_CEILINGS, 1):
        own = weights[lengths == length]
        crowd = len(own) - np.searchsorted(np.sort(own), own)
        ceilings[lengths == length] = ceiling - _CROWDING * np.log(crowd)
    return ceilings.clip(0)
