"""Following a text through a recording, however long both are and whatever either lacks.

Anchors cut the two into short sections, and each section is aligned by itself. So a gap harms
nothing after it, and time and memory grow only in step with the length.
"""

import pickle
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, replace
from itertools import pairwise
from tempfile import SpooledTemporaryFile
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from asr.alignment.aligner import Aligner, Alignment, Phones, starts_spike
from asr.alignment.anchors import anchors
from asr.frames import Acoustics

# A section is no larger than this, unless it lies between two anchors that are further apart.
_SECTION_STEPS, _SECTION_SYLLABLES = 1500, 400
# Then it is a gap, and only this much of each of its ends is searched.
_END_STEPS, _END_SYLLABLES = 3000, 500
_HELD_BYTES = 32 << 20  # of stretches that wait in memory; more wait in a temporary file


class Analysed(Protocol):
    @property
    def acoustics(self) -> Acoustics: ...


S = TypeVar("S", bound=Analysed)


class _Cut(NamedTuple):
    step: int
    place: int  # in the text


def follow(
    aligner: Aligner, stretches: Iterable[S], text: Sequence[Phones], breaks: Sequence[int] = ()
) -> Iterator[tuple[S, Alignment]]:
    """Each stretch, with the syllables of `text` that end in it, on its own steps.

    `breaks` are the places in `text` where a clause begins, which is where readers skip to.
    """
    with SpooledTemporaryFile(_HELD_BYTES) as waiting:
        posteriors = []
        for stretch in stretches:
            posteriors.append(aligner.toneless(stretch.acoustics.log_probs))
            pickle.dump(stretch, waiting)
        if not posteriors:
            return
        whole = _align(aligner, posteriors, text, breaks)
        waiting.seek(0)
        for first, stop in pairwise(np.cumsum([0, *map(len, posteriors)])):
            yield pickle.load(waiting), whole.within(first, stop)


def _align(
    aligner: Aligner,
    stretches: Sequence[NDArray[np.float32]],
    text: Sequence[Phones],
    breaks: Sequence[int],
) -> Alignment:
    """Align `text` to the toneless posteriors of a recording's stretches, all joined."""
    posteriors = np.vstack(stretches)
    start, end = _Cut(0, 0), _Cut(len(posteriors), len(text))
    if _is_short(start, end):
        return aligner.force(posteriors, text, breaks)
    cuts, alikes = [start], aligner.sound_alikes(posteriors)
    for anchor, following in pairwise([*_anchors(aligner, stretches, text, alikes), end]):
        if not _is_short(cuts[-1], following):
            cuts.append(anchor)
    begins = np.isin(np.arange(len(text)), breaks)
    sections = [
        _section(aligner, posteriors, text, begins, *pair) for pair in pairwise([*cuts, end])
    ]
    return Alignment(*map(np.concatenate, zip(*map(astuple, sections), strict=True)))


def _is_short(start: _Cut, end: _Cut) -> bool:
    return end.step - start.step <= _SECTION_STEPS and end.place - start.place <= _SECTION_SYLLABLES


def _anchors(
    aligner: Aligner,
    stretches: Sequence[NDArray[np.float32]],
    text: Sequence[Phones],
    alikes: Mapping[str, str],
) -> list[_Cut]:
    def blurred(syllables: Iterable[Phones]) -> list[Phones]:
        return [tuple(alikes.get(phone, phone) for phone in phones) for phones in syllables]

    heard: list[Phones] = []
    steps: list[int] = []
    edge = 0
    for posteriors in stretches:
        free = aligner.recognise(posteriors)
        heard += [aligner.inventory[number] for number in free.found]
        steps += (edge + free.spikes[:, 0]).tolist()
        edge += len(posteriors)
    return [_Cut(steps[number], place) for number, place in anchors(blurred(heard), blurred(text))]


def _section(
    aligner: Aligner,
    posteriors: NDArray[np.float32],
    text: Sequence[Phones],
    begins_clause: NDArray[np.bool_],
    start: _Cut,
    end: _Cut,
) -> Alignment:
    steps, unsearched = _ends_and_middle(start.step, end.step, _END_STEPS)
    places, _ = _ends_and_middle(start.place, end.place, _END_SYLLABLES)
    breaks = np.flatnonzero(begins_clause[places]).tolist()
    found = aligner.force(posteriors[steps], [text[place] for place in places], breaks, long=True)
    strays = np.union1d(steps[found.strays], unsearched[starts_spike(posteriors[unsearched])])
    return replace(found, found=places[found.found], spikes=steps[found.spikes], strays=strays)


def _ends_and_middle(first: int, stop: int, most: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The numbers that are within `most` of either end of a range, and the others."""
    numbers = np.arange(first, stop)
    near = (numbers < first + most) | (numbers >= stop - most)
    return numbers[near], numbers[~near]
