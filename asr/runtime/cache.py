"""Where things that are slow to make are kept between runs."""

import os
from pathlib import Path


def cache_folder() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "toneasr"
    return Path(os.environ.get("TONEASR_CACHE") or home)
