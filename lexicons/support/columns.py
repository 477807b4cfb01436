"""Lining up text in columns, where a Chinese character is two cells wide."""

from collections.abc import Collection, Iterable, Sequence


def padded(cells: Sequence[str], right: bool = False) -> list[str]:
    """One column's cells, all as wide as the widest."""
    from rich.cells import cell_len

    widths = list(map(cell_len, cells))
    widest = max(widths, default=0)
    gaps = (" " * (widest - width) for width in widths)
    return [gap + cell if right else cell + gap for cell, gap in zip(cells, gaps, strict=True)]


def aligned(rows: Iterable[Sequence[str]], right: Collection[int] = ()) -> list[str]:
    """A line for each row. The columns whose numbers are in `right` are flush right."""
    columns = [padded(cells, n in right) for n, cells in enumerate(zip(*rows, strict=True))]
    return ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
