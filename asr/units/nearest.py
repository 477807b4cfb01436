"""Which units of a network for one language are nearest to each unit of another language."""

from collections.abc import Sequence

from asr.units import BLANK
from lexicons.nearest import Nearest


def nearest_units(
    symbols: Sequence[str], lent: Sequence[str], nearest: Nearest
) -> list[tuple[int, ...]]:
    """For each of `symbols`, the numbers of the nearest of `lent`, closest first.

    From Tibetan to Mandarin, `aŋ:F` finds `ang:4`, `iang:4` and `uang:4`. A rime with no tone
    finds its rimes in every tone. A piece of several phones is taken for its last.
    """
    forms: dict[str, dict[str, int]] = {}  # each lent phone's number in each contour
    for number, symbol in enumerate(lent):
        phone, _, contour = symbol.partition(":")
        forms.setdefault(phone, {})[contour] = number
    found = []
    for symbol in symbols:
        phone, _, contour = symbol.split()[-1].partition(":")
        wanted = (*nearest.contours[contour], "") if contour else None
        near = [
            forms.get(one, {}) for one in ([BLANK] if phone == BLANK else nearest.phones[phone])
        ]
        found.append(tuple(own[one] for own in near for one in wanted or own if one in own))
    return found
