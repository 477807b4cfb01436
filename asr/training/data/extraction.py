"""Computing a corpus's features on every core, into the feature cache."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from asr.corpora import Utterance, load_info, load_split
from asr.features import FeatureConfig, extract
from asr.runtime.parallel import ordered_map
from asr.runtime.progress import progress
from asr.training.data.noise import non_speech
from asr.training.data.store import pack
from asr.training.data.tables import Table, stamp_of
from lexicons.errors import ToneasrError

T = TypeVar("T")
Rows = NDArray[np.float16]
NOISE_SECONDS = 8.0
log = logging.getLogger(__name__)


def cache_features(corpus: Path, split: str, work: Path, config: FeatureConfig) -> Table:
    """An utterance whose audio can't be read is reported, and gets no frames."""
    clips = ((u.id, u.start, u.end, u.duration, _size(u.audio)) for u in load_split(corpus, split))
    total = load_info(corpus).splits[split].utterances
    rows = _in_parallel(partial(_clip_rows, config), load_split(corpus, split), split, total)
    stamp = stamp_of([_settings(config), stamp_of(clips)])
    return Table.cached(work / "features" / split, stamp, rows, {"features": asdict(config)})


def cache_noise(work: Path, config: FeatureConfig, clips: int) -> Table:
    rows = _in_parallel(partial(_noise_rows, config), range(clips), "noise", clips)
    return Table.cached(work / "features" / "noise", stamp_of([_settings(config), clips]), rows)


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else -1


def _settings(config: FeatureConfig) -> object:
    """What the rows depend on: an encoder's input is the same whichever layers are used."""
    return asdict(config) | {"encoder": config.encoder and config.encoder.name}


def _in_parallel(
    job: Callable[[T], Rows], items: Iterable[T], name: str, total: int
) -> Iterator[Rows]:
    from threadpoolctl import threadpool_limits  # a full cache needs none

    with threadpool_limits(1, "blas"):  # each core has a worker already
        yield from progress(ordered_map(job, items, fork=True), f"{name} features", total)


def _clip_rows(config: FeatureConfig, utterance: Utterance) -> Rows:
    from asr.audio import read_audio  # a full cache needs no audio library

    try:
        samples = read_audio(utterance.audio, start=utterance.start, end=utterance.end)
    except ToneasrError as error:
        log.warning("dropped %s: %s", utterance.id, error)
        samples = np.zeros(0, np.float32)
    return pack(extract(samples, config))


def _noise_rows(config: FeatureConfig, seed: int) -> Rows:
    return pack(extract(non_speech(seed, NOISE_SECONDS), config))
