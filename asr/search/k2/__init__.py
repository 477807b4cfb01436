"""`--search k2`: decoding with a compiled HLG, on a GPU or the CPU."""

import hashlib
import logging
import threading
import zipfile
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asr.lattice import Lattice, Weights
from asr.lm.packing import pack
from asr.lm.pruning import likeliest
from asr.search.graph import Graph
from asr.search.k2.graph import Acceptor, lexicon_and_grammar
from asr.search.k2.lattice import K2Beams, StepLattice, word_lattice
from asr.search.k2.loading import load_backend
from asr.search.native import skip_blanks
from lexicons.support.atomic import replacing
from lexicons.support.cache import cache_folder

log = logging.getLogger(__name__)

FORMAT = 1  # part of each cached graph's name
_CACHED_GRAPHS = 4  # the most recently used are kept
_BLANK_BEAM = 12.0
_LEAST_SCORE = -1000.0

Rows = NDArray[np.float32]
_Job = tuple[Weights, Rows, Future[StepLattice]]


class K2Search:
    """Calls that arrive from other threads while k2 is busy are decoded as one batch."""

    def __init__(self, graph: Graph, beams: K2Beams | None = None, ngrams: int = 150_000) -> None:
        """HLG holds every unigram, and the likeliest `ngrams` longer ones."""
        self._backend = load_backend()
        self._graph, self._beams, self._ngrams = graph, beams or K2Beams(), ngrams
        self._busy = threading.Lock()
        self._queue: list[_Job] = []
        self._decoder: tuple[Weights, Any] | None = None

    def __call__(self, batch: Sequence[Rows], weights: Weights) -> list[Lattice]:
        skipped = [
            skip_blanks(self._graph.likelihoods(log_probs, weights), _BLANK_BEAM)
            for log_probs in batch
        ]
        baked = replace(weights, tone=0.0, sharpness=1.0)  # these two don't change HLG
        jobs: list[_Job] = [(baked, rows.clip(_LEAST_SCORE), Future()) for rows, _, _ in skipped]
        self._queue.extend(jobs)
        with self._busy:
            while not all(future.done() for _, _, future in jobs):
                self._decode_waiting()
        return [
            word_lattice(future.result(), rows, self._graph, weights, self._beams)
            for (_, _, future), rows in zip(jobs, skipped, strict=True)
        ]

    def _decode_waiting(self) -> None:
        weights, jobs = self._queue[0][0], []
        while self._queue and self._queue[0][0] == weights:
            _, rows, future = self._queue.pop(0)
            if len(rows):
                jobs.append((rows, future))
            else:
                future.set_result((np.zeros((0, 5), np.int32), np.zeros(0, np.float32)))
        if not jobs:
            return
        try:
            if self._decoder is None or self._decoder[0] != weights:
                self._decoder = weights, self._backend.Decoder(*self._hlg(weights))
            lattices = self._decoder[1].lattices([rows for rows, _ in jobs], *self._beams[:3])
        except BaseException as error:  # every caller in the batch is waiting for an answer
            for _, future in jobs:
                future.set_exception(error)
            raise
        for (_, future), lattice in zip(jobs, lattices, strict=True):
            future.set_result(lattice)

    def _hlg(self, weights: Weights) -> Acceptor:
        path = cache_folder() / "graphs" / f"{self._digest(weights)}.npz"
        # A damaged file fails the archive's checksum, and is built again.
        with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            with path.open("rb") as file, np.load(file) as arrays:
                hlg = Acceptor(*(arrays[name] for name in Acceptor._fields))
            with suppress(OSError):
                path.touch()
            return hlg
        log.info("compiling a k2 graph for these words and weights, to be kept in %s", path.parent)
        lm = pack(likeliest(self._graph.lm.ngrams(), self._ngrams))
        lg = lexicon_and_grammar(self._graph, lm, weights)
        hlg = Acceptor(*self._backend.compose_ctc(*lg, len(self._graph.spellings.units.symbols)))
        try:
            _keep(hlg, path)
        except OSError as error:
            log.warning("%s: can't keep the k2 graph: %s", path.parent, error.strerror)
        return hlg

    def _digest(self, weights: Weights) -> str:
        graph = self._graph
        spellings = graph.spellings.sequences, len(graph.spellings.units.symbols)
        digest = hashlib.sha256(repr((FORMAT, weights, self._ngrams, spellings)).encode())
        for part in graph.tree.variants, graph.tree.syllables, *graph.lm.arrays:
            digest.update(np.asarray(part).tobytes())
        return digest.hexdigest()[:32]


def _keep(hlg: Acceptor, path: Path) -> None:
    with replacing(path) as draft:
        np.savez(draft, **hlg._asdict())
    kept = sorted(path.parent.glob("[0-9a-f]" * 32 + ".npz"), key=lambda old: old.stat().st_mtime)
    for old in kept[:-_CACHED_GRAPHS]:
        old.unlink(missing_ok=True)
