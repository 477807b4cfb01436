"""Writing an output whole or not at all, with a failure reported under its name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexicons.errors import ToneasrError
from lexicons.support.atomic import replacing


@contextmanager
def saving(target: Path) -> Iterator[Path]:
    """Yield the path to write at."""
    try:
        with replacing(target) as draft:
            yield draft
    except OSError as error:
        raise ToneasrError(f"{target}: can't be written: {error.strerror}") from error
