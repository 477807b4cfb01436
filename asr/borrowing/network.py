"""A network for one language, with its outputs turned into the nearest units of another."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from asr.features import Features
from asr.frames import Acoustics
from asr.model.folder import ModelFolder
from asr.model.network import AcousticModel
from asr.units import TonedUnits, toned_inventory
from asr.units.nearest import nearest_units
from lexicons.errors import ToneasrError
from lexicons.language import Language
from lexicons.nearest import Nearest, nearest_of
from tone.maxent import log_softmax

_TEMPERATURE = 1.3  # the network is too sure of sounds that it never heard
_FURTHER = 0.9  # what a phone counts for, beside the one before it in a list of the nearest
_FLOOR = 1e-17


class BorrowedNetwork:
    """Called as the `AcousticModel` that it wraps. `units` are the borrowing language's.

    A unit scores the summed probability of its nearest units. Several may share one of those, as
    Tibetan aŋ and am share Mandarin ang, so a step's scores can add up to more than 1.
    """

    def __init__(self, network: AcousticModel, folder: ModelFolder, language: Language) -> None:
        nearest = nearest_of(language)
        if nearest is None or nearest.language != folder.info.language:
            raise ToneasrError(
                f'{folder.path.name} is a model of "{folder.info.language}", and '
                f'"{language.code}" can\'t borrow it: give a model of "{language.code}"'
            )
        self._network = network
        self.units = TonedUnits(toned_inventory(language))
        lent = folder.info.symbols
        self._to_contours = _contour_shares(nearest, folder.language, language)
        shares = dict(zip(folder.language.contours, self._to_contours.max(axis=1), strict=True))
        self._to_units = np.zeros((len(lent), len(self.units.symbols)), np.float32)
        for unit, numbers in enumerate(nearest_units(self.units.symbols, lent, nearest)):
            ranks: dict[str, int] = {}
            for number in numbers:
                phone, _, contour = lent[number].partition(":")
                rank = ranks.setdefault(phone, len(ranks))
                self._to_units[number, unit] = shares.get(contour, 1) * _FURTHER**rank

    def __call__(self, features: Features) -> Acoustics:
        return self.translated(self._network(features))

    def translated(self, lent: Acoustics) -> Acoustics:
        return replace(
            lent,
            log_probs=_mapped(lent.log_probs, self._to_units),
            contour_log_probs=_mapped(lent.contour_log_probs, self._to_contours),
        )


def _contour_shares(nearest: Nearest, lender: Language, language: Language) -> NDArray[np.float32]:
    """(lent contours, own contours). Each lent one is shared equally by those that name it.

    A rime's scores, summed over its tones, then don't depend on which tone the network heard.
    """
    named = np.array(
        [[lent in nearest.contours[own] for own in language.contours] for lent in lender.contours],
        np.float32,
    )
    return np.asarray(named / named.sum(axis=1, keepdims=True).clip(1), np.float32)


def _mapped(log_probs: NDArray[np.float32], weights: NDArray[np.float32]) -> NDArray[np.float32]:
    chances = np.exp(log_softmax(log_probs / _TEMPERATURE)) @ weights
    return np.log(np.maximum(chances, _FLOOR), dtype=np.float32)
