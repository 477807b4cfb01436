from dataclasses import replace

import numpy as np
import pytest
import torch

from asr.features import band_centres
from asr.training.augment import Augmenter
from asr.training.config import AugmentConfig
from asr.training.data.batches import IGNORED, WARPS
from asr.training.devices import placed
from asr.training.objective import windowed_ctc
from asr.training.pipeline import AcousticRun


@pytest.fixture(scope="module")
def batches(corpus, work, plain):
    config = replace(plain, augment=AugmentConfig(non_speech=0.1, lone_syllables=0.3))
    with placed(config) as place:
        return AcousticRun(corpus, work, config, place).batches("train")


def test_a_step_always_gets_the_same_batch(batches):
    first, other, again = batches[3], batches[4], batches[3]
    assert all(np.array_equal(first[name], again[name]) for name in first)
    assert not np.array_equal(first["rows"], other["rows"])


@pytest.mark.parametrize("step", range(20))
def test_targets_stay_with_their_frames_through_splicing_and_stretching(batches, step):
    batch = batches[step]
    for row, (frames, count) in enumerate(zip(batch["lengths"], batch["counts"], strict=True)):
        assert frames > 0 and frames % 4 == 0
        assert not batch["speech"][row, frames:].any()
        assert batch["speech"][row].any() == (count > 0)
        assert ((batch["contours"][row] != IGNORED) == batch["speech"][row, 2::4]).all()
        units, (first, last) = batch["units"][row, :count], batch["windows"][row, :count].T
        for place in np.flatnonzero(batch["step_units"][row] > 0):
            assert batch["step_units"][row, place] in units[(first <= place) & (place <= last)]


def test_long_batches_are_nearly_all_speech_and_not_padding(batches):
    long = [batch for batch in map(batches.__getitem__, range(20)) if batch["rows"].shape[1] > 300]
    assert np.mean([batch["lengths"].mean() / batch["rows"].shape[1] for batch in long]) > 0.9


def augmented(config, mels, warp=WARPS // 2):
    torch.manual_seed(0)
    augmenter = Augmenter(config, [band_centres(80)], torch.full((50, 80), 15.0))
    real = torch.ones(mels.shape[:2], dtype=torch.bool)
    return augmenter(mels, torch.full((len(mels),), warp), real, real)


def test_with_every_share_at_zero_nothing_changes(plain):
    mels = 15 + torch.randn(3, 40, 80)
    assert torch.allclose(augmented(plain.augment, mels), mels, atol=1e-3)


def test_a_warp_moves_a_peak_by_its_ratio(plain):
    mels, centres = torch.zeros(1, 4, 80), band_centres(80)
    mels[..., 40] = 10
    moved = augmented(replace(plain.augment, warp=0.2), mels, WARPS - 1)[0, 0].argmax()
    assert centres[moved] / centres[40] == pytest.approx(np.exp(0.2), rel=0.03)


def test_reverberation_only_follows_a_sound(plain):
    mels = torch.zeros(1, 60, 80)
    mels[:, 20] = 20
    heard = augmented(replace(plain.augment, reverberation=1.0), mels).mean(-1)[0]
    assert heard[:20].max() < 2 < heard[30] < heard[22] < heard[20]


def test_windowed_ctc_is_plain_ctc_in_wide_windows_and_has_true_gradients_in_narrow_ones():
    scores = torch.randn(2, 6, 4, dtype=torch.float64, requires_grad=True)
    units, steps, counts = (
        torch.tensor([[1, 2], [3, 0]]),
        torch.tensor([6, 4]),
        torch.tensor([2, 1]),
    )

    def loss(scores, windows):
        return windowed_ctc(scores.log_softmax(-1), units, torch.tensor(windows), steps, counts)

    log_probs = scores.log_softmax(-1).transpose(0, 1)
    expected = torch.nn.functional.ctc_loss(log_probs, units, steps, counts, reduction="sum")
    narrow = [[[0, 1], [3, 4]], [[2, 2], [0, 0]]]
    assert torch.isclose(loss(scores, [[[0, 5]] * 2] * 2), expected)
    assert loss(scores, narrow) > expected
    assert torch.autograd.gradcheck(lambda scores: loss(scores, narrow), scores)
