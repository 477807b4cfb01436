"""The exceptions that every package raises for faults that a user can mend."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class ToneasrError(Exception):
    """Bad input. The message names the file or value and the cause."""


class ReadingError(ToneasrError):
    """A word or its pronunciation can't be read."""


class ModelError(ToneasrError):
    """A model is missing, damaged or in a newer format."""


def caught(function: Callable[..., T], *arguments: Any) -> T | ToneasrError:
    """One item's outcome in a batch. A broken model is raised, since every item would meet it."""
    try:
        return function(*arguments)
    except ModelError:
        raise
    except ToneasrError as error:
        return error
