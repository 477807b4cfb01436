"""Muon for the hidden matrices and AdamW for the rest, with a warm-up and a long linear decay."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.sgd import sgd

_MOMENTUM = 0.95
_PRETRAINED_RATE = 0.02  # of the learning rate, for an encoder being fine-tuned


class Muon(torch.optim.Optimizer):
    """Matrices of one shape are orthogonalised together; torch's own Muon takes them singly."""

    def __init__(self, matrices: Iterable[Tensor], weight_decay: float, dtype: torch.dtype) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        groups = [{"params": group} for group in by_shape.values()]
        super().__init__(groups, {"lr": 0.0, "weight_decay": weight_decay})
        self._dtype = dtype

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            matrices = group["params"]
            gradient = torch.stack([matrix.grad for matrix in matrices])
            state = self.state[matrices[0]]
            if not state:
                state["momentum"] = torch.zeros_like(gradient)
            momentum = state["momentum"].lerp_(gradient, 1 - _MOMENTUM)
            update = _orthogonalised(gradient.lerp_(momentum, _MOMENTUM).to(self._dtype))
            scale = 0.2 * max(gradient.shape[1:]) ** 0.5  # matches AdamW's step size
            # Plain SGD applies the updates, since it moves all the matrices in one launch.
            sgd(
                matrices,
                list(update.float().contiguous().unbind()),
                [None] * len(matrices),
                foreach=True,
                lr=group["lr"] * scale,
                weight_decay=group["weight_decay"] / scale,
                momentum=0.0,
                dampening=0.0,
                nesterov=False,
                maximize=False,
            )


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Five quintic Newton-Schulz iterations bring every singular value near 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalised(matrices.mT).mT
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(5):
        gram = matrices @ matrices.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=3.4445)
    return matrices


def optimisers(
    model: nn.Module, pretrained: nn.Module | None, weight_decay: float, dtype: torch.dtype
) -> list[torch.optim.Optimizer]:
    """`pretrained`, a part of `model`, moves slowly. A group's "scale" multiplies its rate."""
    slow = [] if pretrained is None else [p for p in pretrained.parameters() if p.requires_grad]
    taken = set(slow)
    ours = [p for p in model.parameters() if p.requires_grad and p not in taken]
    linear = {layer.weight for layer in model.modules() if isinstance(layer, nn.Linear)}
    hidden = [p for p in ours if p in linear and min(p.shape) >= 32]
    taken.update(hidden)
    groups: list[dict[str, Any]] = [{"params": [p for p in ours if p not in taken]}]
    if slow:
        groups.append({"params": slow, "scale": _PRETRAINED_RATE})
    adam = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    return [Muon(hidden, weight_decay, dtype if dtype == torch.bfloat16 else torch.float32), adam]


def rate_at(step: int, steps: int) -> float:
    """The share of the peak learning rate."""
    return min((step + 1) / min(200, steps / 10), 1.0, 0.02 + (1 - step / steps) / 0.7)
