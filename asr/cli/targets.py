"""Naming output files, and refusing before any work to write over what a user has."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from typer import BadParameter

from lexicons.errors import ToneasrError

Input = str | os.PathLike[str] | None


def short_names(names: Sequence[str]) -> dict[str, Path]:
    """`x/talk.wav` gives `talk`. Where that clashes, the folders are kept, then the suffixes."""
    paths = {name: Path(os.path.abspath("stdin" if name == "-" else name)) for name in names}  # noqa: PTH100
    for keep_folders, keep_suffixes in (False, False), (True, False), (True, True):
        below = _below_common_folder(paths.values()) if keep_folders else {}
        short = {
            name: below.get(path, Path()) / (path.name if keep_suffixes else path.stem)
            for name, path in paths.items()
        }
        if len({str(path).casefold() for path in short.values()}) == len(set(paths.values())):
            break
    return short


def _below_common_folder(paths: Iterable[Path]) -> dict[Path, Path]:
    folders = {path: path.parent for path in paths}
    try:
        top = os.path.commonpath(list(folders.values()))
    except ValueError:  # they are on different Windows drives
        return {path: Path(path.drive.strip(":\\"), *path.parts[1:-1]) for path in folders}
    return {path: folder.relative_to(top) for path, folder in folders.items()}


def output_paths(names: Sequence[str], folder: Path, suffix: str) -> dict[str, Path]:
    return {name: folder / f"{short}{suffix}" for name, short in short_names(names).items()}


def protect_inputs(outputs: Iterable[Path | None], inputs: Iterable[Input]) -> None:
    """Refuse an output that is an input under any name, or that exists inside an input folder."""
    existing = [path for path in outputs if path is not None and _identity(path)]
    if not existing:
        return
    read = {_identity(path): path for path in inputs if path is not None and _identity(path)}
    for output in existing:
        for place in output, *output.resolve().parents:
            if (identity := _identity(place)) in read:
                relation = "is" if place is output else "is in"
                raise BadParameter(
                    f"{output} would be overwritten, but it {relation} the input {read[identity]}"
                )


def _identity(path: str | os.PathLike[str]) -> tuple[int, int] | None:
    try:
        found = os.stat(path)  # noqa: PTH116 - Path("") would be the current folder
    except (OSError, ValueError):
        return None
    return found.st_dev, found.st_ino


def protect_existing(derived: Iterable[Path], overwrite: bool, resumable: bool = False) -> None:
    """A file whose name the user didn't type is replaced only if they say so."""
    existing = [path for path in dict.fromkeys(derived) if os.path.lexists(path)]
    if existing and not overwrite:
        others = f", as do {len(existing) - 1:,} more outputs" if existing[1:] else ""
        raise ToneasrError(
            f"{existing[0]} already exists{others}. Give --overwrite to replace, "
            f"{'--skip-existing to resume, ' * resumable}or choose another folder"
        )
