"""Aligning a prepared corpus's syllables to its cached features."""

import logging
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from asr.corpora import Utterance, load_split
from asr.frames import STEP_FRAMES
from asr.runtime.progress import progress
from asr.training.data.extraction import on_all_cores
from asr.training.data.stamps import revision, stamp_of
from asr.training.data.store import ENERGY, SPECTRUM, START, STOP
from asr.training.data.tables import Table
from lexicons.errors import ToneasrError
from lexicons.language import Language

if TYPE_CHECKING:  # a full cache needs no Numba
    from asr.training.data.hmm import Monophones, Observation

_TRAINING_FRAMES = 900_000  # 2.5 hours is plenty for monophones
_LEAD_FRAMES = 2  # the HMM gives the whole transition between two syllables to the first
_CHUNK = 64  # clips a job
Kind = tuple[tuple[str, ...], str]  # a syllable's phones and contour
log = logging.getLogger(__name__)


class CorpusAligner:
    """Trains its HMM only if some split's alignment is missing or out of date."""

    def __init__(self, corpus: Path, work: Path, language: Language) -> None:
        self._corpus, self._work = corpus, work
        phones = (*language.onsets, *language.rimes, *language.codas)
        self._numbers = {phone: number for number, phone in enumerate(phones, 1)}

    def cache(self, split: str) -> Table:
        frames = Table(self._work / "features" / split)
        kinds: dict[Kind, int] = {}
        speakers: dict[str, int] = {}
        spoken_by: list[int] = []

        def audio() -> Iterator[Path]:
            return (utterance.audio for utterance in self._utterances(split))

        def labels() -> Iterator[object]:
            for utterance, length in zip(self._utterances(split), frames.lengths, strict=True):
                spoken_by.append(speakers.setdefault(utterance.speaker, len(speakers)))
                words = [[(s.phones, s.contour) for s in w.syllables] for w in utterance.words]
                for word in words:
                    for kind in word:
                        kinds.setdefault(kind, len(kinds))
                yield utterance.id, utterance.speaker, int(length), words

        stamp = stamp_of(chain(labels(), revision(self._work, split, audio())))
        info = {"kinds": list(kinds), "speakers": spoken_by}
        rows = self._aligned(split, frames, kinds)
        return Table.cached(self._work / "alignment" / split, stamp, rows, info)

    def _utterances(self, split: str) -> Iterator[Utterance]:
        return load_split(self._corpus, split)

    @cached_property
    def _hmm(self) -> "Monophones":
        from asr.training.data.hmm import Monophones

        frames = Table(self._work / "features" / "train")
        chosen = np.random.default_rng(0).random(len(frames)) * frames.offsets[-1]
        clips = [
            clip
            for number, utterance in enumerate(self._utterances("train"))
            if chosen[number] < _TRAINING_FRAMES and (clip := self._clip(utterance, frames, number))
        ]
        if not clips:
            raise ToneasrError(f"{self._corpus}: no training clip is long enough for its text")
        return Monophones(len(self._numbers), clips)

    def _clip(self, utterance: Utterance, frames: Table, number: int) -> "Observation | None":
        from asr.training.data.hmm import SILENCE, Observation

        phones = [SILENCE]
        for word in utterance.words:
            phones += [self._numbers[phone] for s in word.syllables for phone in s.phones]
            phones.append(SILENCE)
        rows = frames.read(number).astype(np.float32)
        spoken = int(np.count_nonzero(phones))
        if len(rows) < STEP_FRAMES * max(spoken, 1) or utterance.unreadable:
            return None
        clip = Observation.of(rows[:, SPECTRUM:], rows[:, ENERGY], phones)
        return clip if clip.fits else None

    def _aligned(
        self, split: str, frames: Table, kinds: Mapping[Kind, int]
    ) -> Iterator[NDArray[np.int32]]:
        hmm, utterances = self._hmm, list(self._utterances(split))

        def align(numbers: range) -> list[NDArray[np.int32]]:
            clips = [self._clip(utterances[number], frames, number) for number in numbers]
            return [
                _syllable_rows(utterances[number], hmm.align(clip).tolist(), kinds)
                if clip
                else np.zeros((0, 5), np.int32)
                for number, clip in zip(numbers, clips, strict=True)
            ]

        aligned = chain.from_iterable(on_all_cores(align, len(utterances), _CHUNK))
        tables = progress(aligned, f"{split} alignment", len(utterances))
        for utterance, table in zip(utterances, tables, strict=True):
            if split == "train" and not len(table):
                log.warning("dropped %s: its text doesn't fit in its frames", utterance.id)
            yield table


def _syllable_rows(
    utterance: Utterance, edges: list[int], kinds: Mapping[Kind, int]
) -> NDArray[np.int32]:
    """`edges` has the first frame of each phone, and of the silence around each word."""
    rows, place = [], 1
    for word in utterance.words:
        for count, syllable in enumerate(word.syllables, 1):
            after = place + len(syllable.phones)
            span = edges[place], edges[place + 1], edges[after]
            rows.append(
                (kinds[syllable.phones, syllable.contour], *span, count == len(word.syllables))
            )
            place = after
        place += 1
    table = np.array(rows, np.int32).reshape(-1, 5)
    table[:, START] = np.maximum(table[:, START] - _LEAD_FRAMES, 0)
    table[:-1, STOP] = np.minimum(table[:-1, STOP], table[1:, START])
    return table
