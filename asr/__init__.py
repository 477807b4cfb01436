"""Tonal speech recognition."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from asr.recognizer import Recognizer

__all__ = ["Recognizer"]

# Nothing leaves the machine unasked. These libraries read their switches as they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def __getattr__(name: str) -> object:
    """Import `Recognizer` on first use, so that `toneasr --help` and training don't pay for it."""
    if name != "Recognizer":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from asr.recognizer import Recognizer

    return Recognizer
