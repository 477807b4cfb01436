"""Computing a corpus's features on every core, into the feature cache."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from asr.corpora import load_split
from asr.features import FeatureConfig, extract
from asr.frames import SAMPLE_RATE
from asr.runtime.parallel import ordered_map
from asr.runtime.progress import progress
from asr.training.config import SceneConfig
from asr.training.data.noise import non_speech
from asr.training.data.stamps import digest_of, revision, stamp_of
from asr.training.data.store import pack
from asr.training.data.tables import Table
from lexicons.errors import ToneasrError

R = TypeVar("R")
Rows = NDArray[np.float16]
NOISE_SECONDS = 8.0
_CHUNK = 16  # clips a job; with one, the workers wait for the process that hands jobs out
log = logging.getLogger(__name__)


class _Excerpt(NamedTuple):
    id: str
    start: float
    end: float | None
    duration: float
    audio: Path

    def read(self, report: bool = False) -> NDArray[np.float32]:
        from asr.audio import read_audio  # a full cache needs no audio library

        try:
            return read_audio(self.audio, start=self.start, end=self.end)
        except ToneasrError as error:
            if report:
                log.warning("dropped %s: %s", self.id, error)
            return np.zeros(0, np.float32)


def on_all_cores(job: Callable[[range], R], count: int, chunk: int = _CHUNK) -> Iterator[R]:
    """`job` on each run of `chunk` numbers below `count`, in order."""
    from threadpoolctl import threadpool_limits  # a full cache needs none

    chunks = (range(first, min(first + chunk, count)) for first in range(0, count, chunk))
    with threadpool_limits(1, "blas"):  # each core has a worker already
        yield from ordered_map(job, chunks, fork=True)


def cache_features(corpus: Path, split: str, work: Path, config: FeatureConfig) -> Table:
    """An utterance whose audio can't be read is reported, and gets no frames."""
    clips = _excerpts(corpus, split)
    listing = stamp_of((*clip[:4], _size(clip.audio)) for clip in clips)
    contents = revision(work, split, (clip.audio for clip in clips))
    stamp = stamp_of([row_settings(config), listing, *contents])
    rows = _rows(lambda number: clips[number].read(report=True), len(clips), config, split)
    return Table.cached(work / "features" / split, stamp, rows, {"features": asdict(config)})


def cache_scenes(corpus: Path, work: Path, clean: Table, config: SceneConfig) -> list[Table]:
    """The training split again, `config.copies` times, with each clip in a scene of its own."""
    if not config.copies:
        return []
    from asr.training.data.scenes import Scenes

    features = FeatureConfig.from_json(clean.info["features"])
    clips, scenes = _excerpts(corpus, "train"), Scenes(config)
    sources = digest_of(config.files())
    settings = replace(config, sounds=(), rooms=(), copies=1, share=0.0)

    def cache(copy: int) -> Table:
        def recorded(number: int) -> NDArray[np.float32]:
            rng = np.random.default_rng([copy, number])
            speech = clips[number].read()
            if not clean.offsets[number + 1] > clean.offsets[number]:
                return speech
            return scenes(speech, clips[int(rng.integers(len(clips)))].read, rng)

        stamp = stamp_of([clean.info["stamp"], settings, sources, copy])
        rows = _rows(recorded, len(clips), features, f"scene {copy}")
        return Table.cached(work / "features" / f"scene-{copy}", stamp, rows)

    return [cache(copy) for copy in range(1, config.copies + 1)]


def cache_noise(work: Path, config: FeatureConfig, clips: int, scenes: SceneConfig) -> Table:
    """`clips` synthetic sounds, and as many real ones if the recipe has any."""
    parts = [row_settings(config), clips]
    rows = _rows(lambda seed: non_speech(seed, NOISE_SECONDS), clips, config, "noise")
    if scenes.sounds:
        from asr.training.data.scenes import Scenes

        real, length = Scenes(scenes), int(NOISE_SECONDS * SAMPLE_RATE)
        parts.append(digest_of(scenes.files()))
        more = _rows(lambda n: real.sound(length, np.random.default_rng(n)), clips, config, "sound")
        rows = chain(rows, more)
    return Table.cached(work / "features" / "noise", stamp_of(parts), rows)


def row_settings(config: FeatureConfig) -> object:
    """What the rows depend on: an encoder's input is the same whichever layers are used."""
    return asdict(config) | {"encoder": config.encoder and config.encoder.name}


def _excerpts(corpus: Path, split: str) -> Sequence[_Excerpt]:
    return [_Excerpt(u.id, u.start, u.end, u.duration, u.audio) for u in load_split(corpus, split)]


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else -1


def _rows(
    samples: Callable[[int], NDArray[np.float32]], count: int, config: FeatureConfig, name: str
) -> Iterator[Rows]:
    chunks = on_all_cores(lambda run: [pack(extract(samples(n), config)) for n in run], count)
    return progress(chain.from_iterable(chunks), f"{name} features", count)
