"""What the acoustic model says about one stretch of speech."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 16_000
FRAME_SAMPLES = 160  # n samples give (n + 80) // 160 frames; frame i covers [i, i + 1) x 10 ms
FRAME_SECONDS = FRAME_SAMPLES / SAMPLE_RATE
STEP_FRAMES = 4  # the model takes one step every four frames; a partial last step counts


@dataclass(frozen=True, slots=True)
class Hidden:
    """The pretrained encoder's deepest states, padding included, which its decoder goes on from."""

    states: NDArray[np.float32]  # (states, width)
    bias: NDArray[np.float32]  # (states,), the log of how many 20 ms steps each stands for


@dataclass(frozen=True, slots=True)
class Acoustics:
    """The model's outputs. Training keeps each unit's spike inside its own syllable."""

    log_probs: NDArray[np.float32]  # (steps, units); unit 0 is the blank
    states: NDArray[np.float32]  # (steps, width), the main encoder's, which knows the words
    onset: NDArray[np.float32]  # (frames,) logit that a syllable starts in this frame
    speech: NDArray[np.float32]  # (frames,) logit that this frame is inside a syllable
    # The prosody branch sees pitch, energy, harmonics and boundaries, but no spectral envelope.
    contour_log_probs: NDArray[np.float32]  # (steps, contours)
    prosody: NDArray[np.float32]  # (steps, prosody width), the states behind them
    hidden: Hidden | None = None
