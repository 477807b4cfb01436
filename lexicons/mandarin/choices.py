"""The likeliest ways through a row of choices."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

T = TypeVar("T")

# Each way to say something, as a row of symbols, with its cost: a negative log odds.
Ways = dict[tuple[str, ...], float]


def ranked(options: Iterable[str], step: float) -> Ways:
    """Options with spaces between their symbols, each `step` dearer than the one before."""
    return {tuple(one.split()): rank * step for rank, one in enumerate(dict.fromkeys(options))}


def merged(*several: tuple[Ways, float]) -> Ways:
    """All the ways, each group with a cost added. The cheapest come first."""
    costs = ((way, cost + extra) for ways, extra in several for way, cost in ways.items())
    return _cheapest(costs)


def in_a_row(
    choices: Iterable[Mapping[tuple[T, ...], float]], most: int
) -> dict[tuple[T, ...], float]:
    """The `most` cheapest ways to take one option from each choice."""
    found: dict[tuple[T, ...], float] = {(): 0.0}
    for options in choices:
        longer = ((a + b, x + y) for a, x in found.items() for b, y in options.items())
        found = _cheapest(longer, most)
    return found


def _cheapest(costs: Iterable[tuple[T, float]], most: int | None = None) -> dict[T, float]:
    found: dict[T, float] = {}
    for way, cost in sorted(costs, key=lambda pair: pair[1]):
        if len(found) == most:
            break
        found.setdefault(way, cost)
    return found
