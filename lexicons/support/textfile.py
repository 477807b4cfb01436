"""Reading users' text files, plain or compressed, with faults reported by name."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from lexicons.errors import ToneasrError

MAX_LINE = 1 << 24  # characters
OPENERS: dict[str, Callable[..., IO[Any]]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}


class EncodingError(ToneasrError):
    """A file is not text in the encoding that it was read in."""


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Stream the lines of a file without their endings. The default is UTF-8, BOM or not."""
    try:
        with OPENERS.get(path.suffix, open)(path, "rt", encoding=encoding or "utf-8-sig") as file:
            while line := file.readline(MAX_LINE + 1):
                if len(line) > MAX_LINE:
                    raise ToneasrError(f"{path}: a line is longer than {MAX_LINE:,} characters")
                if "\0" in line:  # UTF-16 with no BOM is valid UTF-8 where the text is ASCII
                    raise UnicodeError
                yield line.removesuffix("\n").removeprefix("\ufeff")
    except UnicodeError:
        raise EncodingError(
            f"{path}: not {encoding or 'UTF-8'} text: save it as UTF-8, or name its encoding "
            "(such as gb18030 or utf-16) with --encoding"
        ) from None
    except LookupError:
        raise ToneasrError(f'unknown encoding "{encoding}"') from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise ToneasrError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
