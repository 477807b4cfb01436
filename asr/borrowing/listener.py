"""Hearing tones with no trained classifier."""

from asr.spoken import Listener
from asr.units import Units
from lexicons.language import Language


class ShapeListener(Listener):
    def __init__(self, language: Language, units: Units) -> None:
        super().__init__(None, language, units)
