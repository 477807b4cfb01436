"""A syllable's real start and end, from points known to lie in it and frame-by-frame evidence."""

import numpy as np
from numpy.typing import NDArray

from tone.kernels import kernel, kernel_with

ABSENT = -1  # the anchors and the span of a neighbour that isn't there

_REACH = 60  # frames that a syllable may start before its first anchor
_TAIL = 150  # frames that it may go on after its last
_STRAY = 0.4  # cost a frame of starting before the previous syllable's anchors, or after its own
_PEAK_WIDTH = 3  # frames that one onset is smeared over
_SURE_ONSET = -1.0  # the logit that ends a syllable whose successor is unknown
_SHORTEST_PAUSE = 3  # frames


def in_sequence(anchors: NDArray[np.integer]) -> NDArray[np.int64]:
    """Consecutive (syllables, 2) anchors as (syllables, 3, 2): previous, current, following."""
    padded = np.full((len(anchors) + 2, 2), ABSENT, np.int64)
    padded[1:-1] = anchors
    return np.stack([padded[:-2], padded[1:-1], padded[2:]], axis=1)


def find_spans(
    anchors: NDArray[np.integer], onset: NDArray[np.float32], speech: NDArray[np.float32]
) -> NDArray[np.int64]:
    """[start, end) frames of each syllable and of its two neighbours, shaped like `anchors`.

    `anchors` is (syllables, 3, 2): a first and a last frame inside the previous, current and
    following syllable, give or take a few. `onset` and `speech` are logits a frame. The spans of a
    sequence are never empty and never overlap.
    """
    inside = np.minimum(anchors, len(onset) - 1).astype(np.int64)
    # The log-probability, up to each frame, that speech went on with no new syllable starting.
    unbroken = -np.cumsum(np.logaddexp(0, onset) + 0.5 * np.logaddexp(0, -speech), dtype=np.float64)
    return _spans(inside, onset, speech, unbroken)


@kernel
def _spans(
    anchors: NDArray[np.int64],
    onset: NDArray[np.float32],
    speech: NDArray[np.float32],
    unbroken: NDArray[np.float64],
) -> NDArray[np.int64]:
    spans = np.full(anchors.shape, ABSENT, np.int64)
    for row in range(len(anchors)):
        floor = behind = -1
        for place in range(3):
            first, last = anchors[row, place, 0], anchors[row, place, 1]
            if first != ABSENT:
                spans[row, place, 0] = _start(floor, behind, first, last, onset, unbroken)
                floor, behind = (first + last) // 2, last
        limit = ABSENT
        for place in range(2, -1, -1):
            first, last = anchors[row, place, 0], anchors[row, place, 1]
            if first != ABSENT:
                spans[row, place, 1] = _end(first, last, limit, onset, speech)
                limit = spans[row, place, 0]
    return spans


@kernel_with(inline="always")
def _start(
    floor: int,
    behind: int,
    first: int,
    last: int,
    onset: NDArray[np.float32],
    unbroken: NDArray[np.float64],
) -> int:
    """The likeliest last onset before `first`. It is after `floor`, and seldom before `behind`."""
    middle = (first + last) // 2
    best, best_score = middle, -np.inf
    for frame in range(max(floor + 1, first - _REACH), middle + 1):
        score = onset[frame] - _STRAY * (max(behind - frame, 0) + max(frame - first, 0))
        score += unbroken[first] - unbroken[min(frame + _PEAK_WIDTH, first)]
        if score >= best_score:
            best, best_score = frame, score
    return best


@kernel_with(inline="always")
def _end(
    first: int, last: int, limit: int, onset: NDArray[np.float32], speech: NDArray[np.float32]
) -> int:
    """Where speech stops, or `limit`, the start of the next syllable, if that comes first."""
    stop = min(len(speech) if limit == ABSENT else limit, last + _TAIL)
    middle = (first + last) // 2
    end = min(last + 1, stop)
    while end > middle + 1 and speech[end - 1] < 0:
        end -= 1
    while end < stop and speech[end] >= 0:
        if limit == ABSENT and end > last + _PEAK_WIDTH and onset[end] > _SURE_ONSET:
            break
        end += 1
    return limit if limit != ABSENT and limit - end < _SHORTEST_PAUSE else end
