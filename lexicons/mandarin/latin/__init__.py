"""Words in Latin letters, as Mandarin speakers say them."""

from lexicons.mandarin.latin.words import (
    LETTER_NAMES,
    MOST_WAYS,
    common,
    is_known,
    pieces,
    ways_to_say,
)

__all__ = ["LETTER_NAMES", "MOST_WAYS", "common", "is_known", "pieces", "ways_to_say"]
