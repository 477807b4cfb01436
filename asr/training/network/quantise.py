"""Replacing a network's linear layers with int8 ones that export to ONNX Runtime's kernel.

A few channels of a transformer's activations are far larger than the rest, and would use up the
eight bits. So each channel is first shrunk by the square root of its usual peak, and its weights
grown to match (SmoothQuant). A layer that still comes out badly stays in floating point.
"""

from collections.abc import Callable, Iterable
from pathlib import Path

import torch
from torch import Tensor, nn

WORST_ERROR = 0.06  # of a layer's output, relative to how much that output varies


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, sample: Tensor) -> None:
        from asr.pretrained.graphs.builder import paired_int8  # needs onnx, as only exporting does

        super().__init__()
        peaks = sample.abs().flatten(0, -2).amax(0)
        peaks = peaks.clamp(min=peaks.median().clamp(min=1e-6)).sqrt()
        steps, scale = map(torch.from_numpy, paired_int8((linear.weight * peaks).numpy()))
        bias = torch.zeros_like(scale) if linear.bias is None else linear.bias.detach()
        self.shrink = nn.Buffer(1 / peaks)
        self.weight = nn.Buffer(steps.T.contiguous())
        self.scale = nn.Buffer(scale)
        self.bias = nn.Buffer(bias)

    def forward(self, x: Tensor) -> Tensor:
        x = x * self.shrink
        if torch.onnx.is_in_onnx_export():
            return torch.onnx.ops.symbolic(
                "com.microsoft::DynamicQuantizeMatMul",
                (x, self.weight, self.scale, None, self.bias),
                dtype=x.dtype,
                shape=(*x.shape[:-1], len(self.bias)),
                version=1,
            )
        step = (x.max().clamp(min=0) - x.min().clamp(max=0)).clamp(min=1e-12) / 255
        return (x / step).round() @ self.weight.float() * (step * self.scale) + self.bias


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
