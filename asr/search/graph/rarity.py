"""How common each unit is, which a network has learned as well as the language model."""

import numpy as np
from numpy.typing import NDArray

from asr.lattice import ranges
from asr.lm import UNKNOWN
from asr.search.graph.spellings import Spellings
from asr.search.graph.word_tree import WordTree

_COMMON_LOG_PROB = -13.0  # rarer words add little to the counts of units
_RAREST = 0.05  # of an even share


def unit_rarities(tree: WordTree, spellings: Spellings) -> NDArray[np.float32]:
    """How much rarer each unit is in running text than the average one, as a log. The blank has 0.

    A unit that text hardly has is taken to be `_RAREST`, or it would be heard everywhere.
    """
    if np.mean(tree.variants["lm_word"] == UNKNOWN) > 0.5:
        # A user's model of a few sentences says nothing of what the network was trained on.
        return np.zeros(len(spellings.units.symbols), np.float32)
    common = tree.variants.take(np.flatnonzero(tree.variants["prior"] > _COMMON_LOG_PROB))
    said = tree.syllables["spelling"][ranges(common["offset"], common["length"])]
    chances = np.exp(common["prior"]).repeat(common["length"])
    shares = np.full(len(spellings.units.symbols), 1e-30)
    for units, chance in zip(spellings.sequences, np.bincount(said, chances), strict=False):
        for unit in units:
            shares[unit] += chance
    shares /= shares.sum()
    rarities = -np.log(shares + _RAREST / len(shares))
    rarities -= shares @ rarities
    rarities[0] = 0
    return np.asarray(rarities, np.float32)
