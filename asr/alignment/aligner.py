"""Finding syllables in the model's outputs with their tones summed out, so no tone steers it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from asr.alignment.viterbi import CtcGraph, Jumps, best_arcs
from asr.units import Units, toned
from lexicons.errors import ReadingError
from lexicons.language import Language

Phones = tuple[str, ...]

# Costs are in nats.
_WRONG_UNIT = 7.0  # the most that it costs to take one spike for another unit
_STRAY_SPIKE = 5.0  # of speech that the text lacks, between syllables; inside one, _WRONG_UNIT
_ASIDE = (8.0, 3.0)  # of a whole run of such speech: to begin, and for each spike
# Of leaving out text that wasn't spoken: to begin, and for each syllable. To do so and take its
# sound for an aside is dearer than to misread it, so a poor speaker loses no word.
_SKIPS_IN_CLIP = [(10.0, 6.0), (100.0, 0.05)]  # a word, and a passage; the cheaper is paid
_SKIPS_IN_LONG = [(16.0, 6.0), (20.0, 0.05)]  # here whole sentences may have given way to others
# More, for each end of a passage and for an aside, if it isn't at a break in the text.
_MID_CLAUSE = 15.0

_ALIKE = 0.6  # the cosine between the posteriors of two phones that sound the same


@dataclass(frozen=True, slots=True)
class Alignment:
    """The syllables that were found, in order of time."""

    found: NDArray[np.intp]  # each one's place in the list that was searched
    spikes: NDArray[np.int64]  # (found, 2), its first and last step
    fits: NDArray[np.float64]  # from 0 (its units aren't there) to 1
    confidences: NDArray[np.float64]  # the geometric mean of its units' posteriors
    strays: NDArray[np.intp]  # steps with a spike that no syllable explains

    def within(self, first: int, stop: int) -> "Alignment":
        """What ends in these steps, counted from `first`."""
        own = slice(*np.searchsorted(self.spikes[:, 1], [first, stop]))
        spikes = np.maximum(self.spikes[own] - first, 0)
        strays = self.strays[slice(*np.searchsorted(self.strays, [first, stop]))] - first
        return Alignment(self.found[own], spikes, self.fits[own], self.confidences[own], strays)


class Aligner:
    def __init__(self, language: Language, units: Units) -> None:
        self._language = language
        plain = {
            toned(("", rime), contour)[1]: (rime, number)
            for rime in language.rimes
            for number, contour in enumerate(language.contours)
        }
        self._classes: dict[Phones, int] = {}  # units that differ only in tone share a class
        classes = []
        self.votes = np.zeros((len(units.symbols), len(language.contours)), np.float32)
        for unit, symbol in enumerate(units.symbols):
            parts = [plain.get(phone, (phone, None)) for phone in symbol.split(" ")]
            phones = tuple(phone for phone, _ in parts)
            classes.append(self._classes.setdefault(phones, len(self._classes)))
            self.votes[unit, [number for _, number in parts if number is not None]] = 1
        self._fold = np.eye(len(self._classes), dtype=np.float32)[classes]
        self._spellings: dict[Phones, NDArray[np.int32]] = {}

    def toneless(self, log_probs: NDArray[np.float32]) -> NDArray[np.float32]:
        """(steps, classes) posteriors; the blank is still first."""
        return np.exp(np.maximum(log_probs, -40)) @ self._fold

    def force(
        self,
        posteriors: NDArray[np.float32],
        syllables: Sequence[Phones],
        breaks: Sequence[int] = (),
        long: bool = False,
    ) -> Alignment:
        """Align `syllables` in order, leaving out any with no audio.

        `breaks` are the places of syllables that begin a clause. `long` audio is part of a long
        recording.
        """
        arcs, owners, sizes = self._arcs(syllables)
        stops = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
        # Two columns follow the classes: a wait between syllables, and an aside.
        between, aside = posteriors.shape[1], posteriors.shape[1] + 1
        blank = posteriors[:, :1]
        spike = 1 - np.minimum(blank, 1)
        scores = np.hstack(
            [
                posteriors + spike * np.exp(-_WRONG_UNIT),
                blank + spike * np.exp(-_STRAY_SPIKE),
                blank + spike * np.exp(-_ASIDE[1]),
            ]
        )
        waits = np.zeros(stops[-1] + 1, np.int32)
        waits[stops] = between
        # After the units' arcs come the asides: a loop at each stop.
        source, target = (np.append(nodes + stops[owners], stops) for nodes in arcs[:2])
        emits = np.append(arcs[2], np.full_like(stops, aside))
        mid_clause = np.ones(len(stops))
        mid_clause[[0, *breaks, -1]] = 0
        tolls = np.append(np.zeros(len(owners)), _ASIDE[0] + _MID_CLAUSE * mid_clause)
        graph = CtcGraph(source, target, emits, tolls, waits, stops)
        path = best_arcs(np.log(scores), graph, _skips(mid_clause, long))
        return _read_path(np.where(path < len(owners), path, -1), posteriors, arcs, owners)

    def recognise(self, posteriors: NDArray[np.float32]) -> Alignment:
        """The likeliest run of `inventory`'s syllables, with no language model."""
        graph, arcs, owners = self._loop
        return _read_path(best_arcs(np.log(posteriors), graph), posteriors, arcs, owners)

    def sound_alikes(self, posteriors: NDArray[np.float32]) -> dict[str, str]:
        """For each phone, one that stands for all those that the network can't tell from it here.

        Such phones' posteriors rise and fall together, as in noise or under a borrowed network.
        """
        columns = {phones[0]: number for phones, number in self._classes.items() if not phones[1:]}
        names, own = list(columns), posteriors[:, list(columns.values())]
        products = own.T @ own
        sizes = np.sqrt(products.diagonal())
        standing_for: dict[str, str] = {}
        for phone in np.argsort(-sizes):
            if names[phone] not in standing_for:
                for other in np.flatnonzero(products[phone] >= _ALIKE * sizes[phone] * sizes):
                    standing_for.setdefault(names[other], names[phone])
        return standing_for

    @cached_property
    def inventory(self) -> list[Phones]:
        return list(dict.fromkeys(syllable.phones for syllable in self._language.syllabary()))

    @cached_property
    def _loop(self) -> tuple[CtcGraph, NDArray[np.int32], NDArray[np.intp]]:
        """Every syllable leaves node 0 and comes back to it."""
        arcs, owners, sizes = self._arcs(self.inventory)
        inner = np.cumsum(sizes - 1) - (sizes - 1)
        at_edge = (arcs[:2] == 0) | (arcs[:2] == sizes[owners])
        nodes = np.where(at_edge, 0, arcs[:2] + inner[owners]).astype(np.int32)
        waits = np.zeros((sizes - 1).sum() + 1, np.int32)
        tolls, stops = np.zeros(len(owners)), np.zeros(1, np.int32)
        return CtcGraph(nodes[0], nodes[1], arcs[2], tolls, waits, stops), arcs, owners

    def _arcs(
        self, syllables: Sequence[Phones]
    ) -> tuple[NDArray[np.int32], NDArray[np.intp], NDArray[np.intp]]:
        """Rows of first phone, end phone and class; each arc's syllable; each syllable's size."""
        spellings = [self._spelling(phones) for phones in syllables]
        arcs = np.concatenate([np.zeros((0, 3), np.int32), *spellings]).T.copy()
        owners = np.repeat(np.arange(len(spellings)), np.array([*map(len, spellings)], np.intp))
        return arcs, owners, np.array([*map(len, syllables)], np.intp)

    def _spelling(self, phones: Phones) -> NDArray[np.int32]:
        """Every unit that covers a run of the phones, since learned pieces may cut anywhere."""
        if phones not in self._spellings:
            rows, reached = [], {0}
            for start in range(len(phones)):
                for end in range(start + 1, len(phones) + 1):
                    if start in reached and phones[start:end] in self._classes:
                        rows.append((start, end, self._classes[phones[start:end]]))
                        reached.add(end)
            if len(phones) not in reached:
                raise ReadingError(f'the model has no units for "{" ".join(phones)}"')
            self._spellings[phones] = np.array(rows, np.int32)
        return self._spellings[phones]


def _skips(mid_clause: NDArray[np.float64], long: bool) -> Jumps:
    beginning, passing = np.array(_SKIPS_IN_LONG if long else _SKIPS_IN_CLIP).T.copy()
    return Jumps(beginning[:, None] / 2 + np.outer([0, _MID_CLAUSE], mid_clause), passing)


def starts_spike(posteriors: NDArray[np.float32]) -> NDArray[np.bool_]:
    best = posteriors.argmax(axis=1)
    return (best > 0) & (np.diff(best, prepend=0) != 0)


def _read_path(
    path: NDArray[np.int32],
    posteriors: NDArray[np.float32],
    arcs: NDArray[np.int32],
    owners: NDArray[np.intp],
) -> Alignment:
    strays = np.flatnonzero((path < 0) & starts_spike(posteriors))
    steps = np.flatnonzero(path >= 0)
    if not len(steps):
        return Alignment(steps, np.zeros((0, 2), np.int64), np.zeros(0), np.zeros(0), strays)
    taken = path[steps]
    units = np.flatnonzero((np.diff(taken, prepend=-1) != 0) | (np.diff(steps, prepend=-2) > 1))
    peaks = np.log(np.maximum.reduceat(posteriors[steps, arcs[2, taken]], units), dtype=np.float64)
    starts = np.flatnonzero(arcs[0, taken[units]] == 0)
    counts = np.diff(starts, append=len(units))
    lasts = np.append(units[starts[1:]], len(steps)) - 1
    return Alignment(
        found=owners[taken[units[starts]]],
        spikes=np.column_stack([steps[units[starts]], steps[lasts]]),
        fits=np.add.reduceat(np.clip(1 + peaks / _WRONG_UNIT, 0, 1), starts) / counts,
        confidences=np.minimum(np.exp(np.add.reduceat(peaks, starts) / counts), 1),
        strays=strays,
    )
