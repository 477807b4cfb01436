"""Starting a network for one language from a trained network for another.

All that listens is kept: the front ends, the encoder, the boundaries and the prosody branch. Only
the two output layers differ, and each new unit and contour starts as the mean of its nearest ones.
"""

import logging
from collections.abc import Sequence

import torch
from torch import Tensor

from asr.model.folder import ModelFolder
from asr.training.network import Network
from asr.training.network.export import load_network
from asr.units.nearest import nearest_units
from lexicons.language import Language
from lexicons.nearest import Nearest, nearest_of

log = logging.getLogger(__name__)


def same_sounds(one: Language, other: Language) -> bool:
    """Whether a network for one can be fine-tuned for the other with its units as they are."""
    return _phones(one) == _phones(other) and list(one.contours) == list(other.contours)


@torch.no_grad()
def transfer(
    lender: ModelFolder, network: Network, symbols: Sequence[str], language: Language
) -> None:
    """Fill `network`, a new one with the lender's shape and with `symbols` as its units."""
    lent, lent_contours = load_network(lender), list(lender.language.contours)
    outputs = ("units.", "contours.")
    kept = {name: w for name, w in lent.state_dict().items() if not name.startswith(outputs)}
    network.load_state_dict(kept, strict=False)

    nearest = _nearest(language, lender.language)
    units = _means(nearest_units(symbols, lender.info.symbols, nearest), len(lender.info.symbols))
    # The columns of the units themselves come first. Those that they share stay at zero.
    network.units.weight[:, : len(symbols)] = lent.units.weight @ lent.units.parts @ units.T
    network.units.bias[: len(symbols)] = lent.units.bias @ lent.units.parts @ units.T
    near = [[lent_contours.index(c) for c in nearest.contours[own]] for own in language.contours]
    contours = _means(near, len(lent_contours))
    network.contours.weight[:] = contours @ lent.contours.weight
    network.contours.bias[:] = contours @ lent.contours.bias


def _nearest(language: Language, lender: Language) -> Nearest:
    """The language's own map. Failing that, a phone is nearest to one that is written alike."""
    if (own := nearest_of(language)) and own.language == lender.code:
        return own
    log.info(
        '"%s" has no map of nearest phones to "%s", so they are matched by their spelling',
        language.code, lender.code,
    )  # fmt: skip
    phones = {}
    for ours, theirs in zip(_phones(language), _phones(lender), strict=True):
        for phone in ours:
            alike = [other for other in theirs if other[0] == phone[0]]
            phones[phone] = (phone,) if phone in theirs else tuple(alike or theirs)
    # A tone's name says nothing of its shape, so each starts as the mean of all.
    return Nearest(lender.code, phones, dict.fromkeys(language.contours, tuple(lender.contours)))


def _phones(language: Language) -> list[Sequence[str]]:
    return [language.onsets, language.rimes, language.codas]


def _means(choices: Sequence[Sequence[int]], size: int) -> Tensor:
    """(choices, size): each row averages the things chosen, and favours the first of them."""
    weights = torch.zeros(len(choices), size)
    for row, numbers in zip(weights, choices, strict=True):
        for rank, number in enumerate(numbers or range(size)):
            row[number] += 1 + (rank == 0)
    return weights / weights.sum(1, keepdim=True)
