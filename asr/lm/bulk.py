"""Many look-ups in one call."""

import numpy as np
from numpy.typing import NDArray

from asr.lm.lookup import LmArrays, advance
from tone.kernels import kernel


@kernel
def advance_all(
    lm: LmArrays, states: NDArray[np.int64], words: NDArray[np.int64]
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    log_probs, following = np.empty(len(words)), np.empty(len(words), np.int64)
    for i in range(len(words)):
        log_probs[i], following[i] = advance(lm, states[i], words[i])
    return log_probs, following
