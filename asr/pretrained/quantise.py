"""Replacing a network's linear layers with int8 ones that export to ONNX Runtime's kernel.

A few channels of a transformer's activations are far larger than the rest, and would use up the
eight bits. So each channel is first shrunk by the square root of its usual peak, and its weights
grown to match (SmoothQuant). A layer that still comes out badly stays in floating point.
"""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

WORST_ERROR = 0.06  # of a layer's output, relative to how much that output varies


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor, scale: Tensor, bias: Tensor) -> Tensor:
        step = (x.max().clamp(min=0) - x.min().clamp(max=0)).clamp(min=1e-12) / 255
        return (x / step).round() @ weight.float() * (step * scale) + bias

    @staticmethod
    def symbolic(graph: Any, x: Any, weight: Any, scale: Any, bias: Any) -> Any:
        zero = graph.op("Constant", value_t=torch.tensor(0, dtype=torch.int8))
        y = graph.op("com.microsoft::DynamicQuantizeMatMul", x, weight, scale, zero, bias)
        sizes = [None] * (x.type().dim() - 1) + bias.type().sizes()
        return y.setType(x.type().with_sizes(sizes))


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, sample: Tensor) -> None:
        super().__init__()
        peaks = sample.abs().flatten(0, -2).amax(0)
        peaks = peaks.clamp(min=peaks.median().clamp(min=1e-6)).sqrt()
        weight = linear.weight.T * peaks[:, None]
        # x86 without VNNI adds each two neighbouring products in 16 bits, which must not overflow.
        pairs = functional.pad(weight, (0, 0, 0, len(weight) % 2)).unflatten(0, (-1, 2)).sum(1)
        scale = torch.cat([weight, pairs]).abs().amax(0).clamp(min=1e-12) / 127
        bias = torch.zeros_like(scale) if linear.bias is None else linear.bias.detach()
        self.shrink = nn.Buffer(1 / peaks)
        self.weight = nn.Buffer((weight / scale).round().to(torch.int8).contiguous())
        self.scale = nn.Buffer(scale)
        self.bias = nn.Buffer(bias)

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = _Product.apply(x * self.shrink, self.weight, self.scale, self.bias)
        return y


@torch.no_grad()
def quantise(network: nn.Module, run: Callable[[], object]) -> None:
    """Changes `network` in place. `run` passes typical input through it once."""
    names = {layer: name for name, layer in network.named_modules() if type(layer) is nn.Linear}
    replacements = {}

    def consider(layer: nn.Linear, inputs: tuple[Tensor], output: Tensor) -> None:
        candidate = Int8Linear(layer, inputs[0])
        exact = output.flatten(0, -2)
        error = (candidate(inputs[0]).flatten(0, -2) - exact).norm(dim=1)
        spread = (exact - exact.median(0).values).norm(dim=1)
        if (error / spread).median() < WORST_ERROR:
            replacements[names[layer]] = candidate

    hooks = [layer.register_forward_hook(consider) for layer in names]
    run()
    for hook in hooks:
        hook.remove()
    for name, replacement in replacements.items():
        network.set_submodule(name, replacement)


def stored_weights(path: Path, prefix: str, names: Iterable[str]) -> dict[str, Tensor]:
    """The named weights of an exported graph, with its int8 layers back in floating point."""
    import onnx
    from onnx.numpy_helper import to_array

    graph = onnx.load(path, load_external_data=False).graph
    stored = {given.name: torch.tensor(to_array(given)) for given in graph.initializer}
    for node in graph.node:  # equal weights may be stored once
        if node.op_type == "Identity" and node.input[0] in stored:
            stored[node.output[0]] = stored[node.input[0]]
    weights = {}
    for name in names:
        values, layer = stored[prefix + name], (prefix + name).rpartition(".")[0]
        if values.dtype == torch.int8:
            values = (values * stored[f"{layer}.scale"]).T * stored[f"{layer}.shrink"]
        weights[name] = values.contiguous()
    return weights
