"""Importing k2, or saying how to install the build that fits the user's torch."""

import importlib
from types import ModuleType

from lexicons.errors import ToneasrError

_INDEX = "https://k2-fsa.github.io/k2"


def load_backend() -> ModuleType:
    """`asr.search.k2.backend`."""
    try:
        return importlib.import_module("asr.search.k2.backend")
    except (ImportError, OSError) as error:  # a build for another torch fails in its libraries
        raise ToneasrError(_advice(error)) from error


def _advice(error: Exception) -> str:
    try:
        import torch
    except ImportError:
        return "k2 needs torch: run `pip install torch`, then run this again for k2's own command"
    version, cuda = torch.__version__.partition("+")[0], torch.version.cuda
    if isinstance(error, ModuleNotFoundError) and error.name == "k2":
        cause = "k2 is not installed"
    else:
        cause = f"k2 doesn't work with torch {version} ({' '.join(str(error).split())[:200]})"
    build, page = (f"cuda{cuda}", "cuda") if cuda else ("cpu", "cpu")
    # The wheels' names hold a build date, so pip can't be given a version. It picks the one that
    # needs this torch; without the pin it would replace torch.
    return (
        f"{cause}. Install the wheel named +{build}.torch{version} from {_INDEX}/{page}.html:"
        f" pip uninstall -y k2 && pip install graphviz && pip install --pre --no-index k2"
        f" torch=={version} -f {_INDEX}/{page}.html"
    )
