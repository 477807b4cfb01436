"""Saving a Matplotlib figure under a name that a user chose."""

from pathlib import Path

from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure

from asr.outputs.saving import saving
from lexicons.errors import ToneasrError


def check_target(path: Path) -> None:
    formats = [kind for kind in FigureCanvasBase.get_supported_filetypes() if kind != "pgf"]
    if path.suffix[1:].lower() not in formats or path.is_dir():
        raise ToneasrError(f"{path}: a plot needs a file name that ends in .png, .svg or .pdf")


def save_figure(figure: Figure, path: Path | str) -> None:
    """The suffix picks the format."""
    path = Path(path)
    check_target(path)
    with saving(path) as draft:
        figure.savefig(draft, dpi=120)
