"""The speaker's own recording with its wrong tones put right, to hear the difference."""

import numpy as np
from numpy.typing import NDArray

from asr.result import Result
from asr.tones.verdicts import WRONG
from tone.resynthesis import retuned


def corrected(samples: NDArray[np.floating], rate: int, result: Result) -> NDArray[np.float32]:
    """Mono `samples` with each `wrong` syllable given its `target`. The rest is left as it was."""
    mended = np.array(samples, np.float32)
    for word in result.words:
        for said in word.syllables:
            if said.verdict == WRONG and said.target and said.rime_start is not None:
                mended = retuned(mended, rate, said.rime_start, said.end, said.target)
    return mended
