"""Files from the Hugging Face hub. What is already on this machine never touches the network."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

log = logging.getLogger(__name__)


def hub_folder(
    repo: str,
    revision: str | None,
    whole: Callable[[Path], bool],
    patterns: Sequence[str] | None = None,
) -> Path:
    """A folder with the repo's files that match `patterns`, downloaded if need be.

    `whole` tells a cached folder that will do from one whose download was cut short. The hub
    client draws the progress bars, and raises its HTTP library's errors as well as its own.
    """
    from huggingface_hub import snapshot_download

    wanted = None if patterns is None else list(patterns)
    with suppress(FileNotFoundError):
        cached = snapshot_download(
            repo, revision=revision, allow_patterns=wanted, local_files_only=True
        )
        if whole(Path(cached)):
            return Path(cached)
    _announce(repo)
    return Path(snapshot_download(repo, revision=revision, allow_patterns=wanted))


@cache
def _announce(repo: str) -> None:
    log.info("downloading %s from Hugging Face; later runs need no network", repo)
