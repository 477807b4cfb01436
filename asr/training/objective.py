"""From a batch to its losses: the part of training that runs on the device."""

from collections.abc import Callable, Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from asr.frames import STEP_FRAMES
from asr.training.augment import Augmenter
from asr.training.data.batches import IGNORED
from asr.training.network import Network, Outputs, dct

Batch = Mapping[str, Tensor]
WEIGHTS = {"ctc": 1.0, "phones": 0.3, "boundaries": 0.3, "contours": 0.5, "teacher": 1.0}
_STRAY_COST = 8.0  # of emitting a unit outside its syllable


class Objective(nn.Module):
    """The network, with the heads that only training uses and any pretrained encoder."""

    dct: Tensor

    def __init__(
        self,
        network: Network,
        bands: int,
        augmenter: Augmenter,
        pretrained: nn.Module | None = None,
        teacher_width: int = 0,
        graph_loss: Callable[..., Tensor] | None = None,
    ) -> None:
        super().__init__()
        self.network, self.pretrained, self.augmenter = network, pretrained, augmenter
        self.graph_loss = graph_loss
        width = network.encoder.width
        self.phones = nn.Linear(width, network.units.parts.shape[1])
        self.imitation = nn.Linear(width, teacher_width) if teacher_width else None
        self.register_buffer("dct", dct(bands), persistent=False)

    def forward(self, batch: Batch, dtype: torch.dtype) -> tuple[dict[str, Tensor], Outputs]:
        """Each loss, per step of the whole batch. `batch` is on the CPU, as CTC's lengths are."""
        device = self.dct.device
        sizes = batch["lengths"] // STEP_FRAMES, batch["counts"]
        batch = {name: values.to(device, non_blocking=True) for name, values in batch.items()}
        real = torch.arange(batch["rows"].shape[1], device=device) < batch["lengths"][:, None]
        mels, rows, keep = self._inputs(batch, real)
        with torch.autocast(device.type, dtype, enabled=dtype != torch.float32):
            encoded = batch.get("encoded")
            if self.pretrained is not None:
                encoded = self.pretrained(rows, batch["lengths"])
            if encoded is not None:
                encoded = functional.dropout(encoded.to(dtype), 0.15, self.training)
                if keep is not None:
                    encoded = encoded * keep[:, ::2].amax(-1, keepdim=True).to(dtype)
            outputs = self.network(mels, batch["pitch"], encoded, real, keep)
            phones = self.phones(outputs.middle)
            imitated = None if self.imitation is None else self.imitation(outputs.states)
        edges = functional.binary_cross_entropy_with_logits(
            torch.stack([outputs.onset, outputs.speech]),
            torch.stack([batch["onset"], batch["speech"].float()]),
            reduction="none",
        )
        if self.graph_loss is not None and self.training:
            ctc = self.graph_loss(outputs.log_probs, batch["choices"], batch["windows"], sizes[0])
        else:
            ctc = windowed_ctc(outputs.log_probs, batch["units"], batch["windows"], *sizes)
        losses = {
            "ctc": ctc,
            "phones": _cross_entropy(phones, batch["step_units"]),
            "boundaries": (edges * real).sum(),
            "contours": _cross_entropy(outputs.contour_log_probs, batch["contours"]),
        }
        if imitated is not None and "teacher" in batch:
            spoken = batch["contours"] != IGNORED
            error = (imitated.float() - batch["teacher"]).square().mean(-1)
            losses["teacher"] = (error * spoken).sum()
        return {name: loss * batch["share"] for name, loss in losses.items()}, outputs

    def _inputs(self, batch: Batch, real: Tensor) -> tuple[Tensor, Tensor, Tensor | None]:
        """Log mels, the pretrained encoder's input, and SpecAugment's mask."""
        rows, bands = batch["rows"].float(), len(self.dct)
        rows[..., :bands] = rows[..., :bands] @ self.dct
        keep = None
        if self.training:
            columns = self.augmenter.columns
            spectra = rows[..., :columns]
            rows[..., :columns] = self.augmenter(spectra, batch["warp"], real, batch["speech"])
            keep = self.augmenter.masks(*real.shape)
        return rows[..., :bands], rows[..., bands:], keep


def _cross_entropy(scores: Tensor, targets: Tensor) -> Tensor:
    return functional.cross_entropy(
        scores.flatten(0, 1).float(), targets.flatten(), reduction="sum"
    )


def charge_strays(log_probs: Tensor, units: Tensor, windows: Tensor) -> Tensor:
    """Lower each unit's score outside its windows of steps."""
    times = torch.arange(log_probs.shape[1], device=log_probs.device)[None, :, None]
    inside = (times >= windows[:, None, :, 0]) & (times <= windows[:, None, :, 1])
    allowed = torch.zeros_like(log_probs).scatter_add_(
        2, units[:, None].expand_as(inside), inside.to(log_probs.dtype)
    )
    allowed[..., 0] = 1
    return log_probs - _STRAY_COST * (allowed == 0)


def windowed_ctc(
    log_probs: Tensor, units: Tensor, windows: Tensor, steps: Tensor, counts: Tensor
) -> Tensor:
    """The summed CTC loss, with a cost for each unit emitted outside its window of steps."""
    charged = charge_strays(log_probs, units, windows)
    # torch's gradient assumes normalised input, so the normaliser is taken out and added back.
    normaliser = charged.logsumexp(-1, keepdim=True)
    loss = functional.ctc_loss(
        (charged - normaliser).transpose(0, 1), units, steps, counts, 0, "sum", zero_infinity=True
    )
    times = torch.arange(log_probs.shape[1], device=log_probs.device)[None, :, None]
    real = times < steps.to(times.device, non_blocking=True)[:, None, None]
    return loss - (normaliser * real).sum()
