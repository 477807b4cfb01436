"""Lining up text in columns, where a Chinese character is two cells wide."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, lru_cache


def padded(cells: Sequence[str], right: bool = False) -> list[str]:
    """One column's cells, all as wide as the widest."""
    widths = list(map(_width(), cells))
    widest, pad = max(widths, default=0), str.rjust if right else str.ljust
    return [
        pad(cell, widest - width + len(cell)) for cell, width in zip(cells, widths, strict=True)
    ]


@cache
def _width() -> Callable[[str], int]:
    from rich.cells import cell_len

    return lru_cache(maxsize=1 << 15)(cell_len)


def aligned(rows: Iterable[Sequence[str]], right: Collection[int] = ()) -> list[str]:
    """A line for each row. The columns whose numbers are in `right` are flush right."""
    columns = [padded(cells, n in right) for n, cells in enumerate(zip(*rows, strict=True))]
    return ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
