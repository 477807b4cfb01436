"""What each tone sounds like: its pitch shapes in Chao's digits, and how to say it."""

from lexicons.tibetan.rules import settings
from lexicons.tibetan.units import SECOND, opening_contour


def unit_shapes() -> dict[tuple[str, ...], list[tuple[str, ...]]]:
    """Each SE unit's contours, and the ways of saying it with a shape for each syllable."""
    return {
        (opening_contour(tones[0]), tones[1]) if len(tones) == 2 else (tones,): [
            tuple(way.split()) for way in ways
        ]
        for tones, ways in settings("sounds")["shapes"].items()
    }


def contour_shapes() -> dict[str, tuple[str, ...]]:
    """Each contour's shapes in the first unit that begins with it."""
    shapes: dict[str, tuple[str, ...]] = {}
    for contours, ways in unit_shapes().items():
        shapes.setdefault(contours[0], tuple(dict.fromkeys(way[0] for way in ways)))
    return shapes


def second_shapes() -> dict[tuple[str, str], str]:
    """The targets at the end of an se2, which is high whatever its tone."""
    return {(SECOND, own[1]): ways[0][1] for own, ways in unit_shapes().items() if len(own) == 2}
