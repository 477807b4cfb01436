"""The network as an int8 ONNX graph, and its weights read back from one."""

import copy
import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from asr.model.folder import ModelFolder
from asr.model.network import GRAPH_FILE, OUTPUTS
from asr.pretrained.quantise import quantise, stored_weights
from asr.runtime.formats import loading
from asr.training.network import Design, Network, dct
from lexicons.errors import ToneasrError
from lexicons.support.atomic import replacing


class _OneStretch(nn.Module):
    """The graph that `AcousticModel` runs: no batch, and MFCC in."""

    def __init__(self, network: Network, bands: int) -> None:
        super().__init__()
        self.network, self.dct = network, dct(bands)

    def forward(
        self, mfcc: Tensor, pitch: Tensor, encoded: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        batched = None if encoded is None else encoded[None]
        outputs = self.network((mfcc @ self.dct)[None], pitch[None], batched)
        return tuple(getattr(outputs, name)[0] for name in OUTPUTS)


@torch.no_grad()
def export_network(network: Network, sample: dict[str, Tensor], folder: Path) -> None:
    """`sample` is real speech as "mfcc", "pitch" and perhaps "encoded": it sets int8's ranges."""
    try:
        import onnx
    except ImportError:
        raise ToneasrError("trained, but exporting needs onnx: install it and run again") from None

    network = copy.deepcopy(network).cpu().eval()
    graph = _OneStretch(network, sample["mfcc"].shape[1]).eval()
    exact = graph(**sample)
    heads = network.boundaries, network.contours
    quantise(graph, lambda: graph(**sample))
    network.boundaries, network.contours = heads  # small, and worth their precision
    with replacing(folder / GRAPH_FILE) as draft, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracer's, of branches that no length changes
        torch.onnx.export(
            graph,
            tuple(sample.values()),
            draft,
            input_names=list(sample),
            output_names=OUTPUTS,
            dynamic_axes={name: {0: f"{name}_length"} for name in [*sample, *OUTPUTS]},
            opset_version=20,
            custom_opsets={"com.microsoft": 1},
            do_constant_folding=False,  # which would rename the weights that `load_network` reads
            dynamo=False,
        )
        model = onnx.load(draft)
        for output, values in zip(model.graph.output, exact, strict=True):
            for dimension, size in zip(output.type.tensor_type.shape.dim[1:], values.shape[1:]):  # noqa: B905
                dimension.dim_value = size  # shape inference stops at the int8 operator
        onnx.helper.set_model_props(model, {"int8": "paired"})  # see `Int8Linear`
        onnx.save(model, draft)


def load_network(model: ModelFolder) -> Network:
    """A model folder's network in torch, to fine-tune or distil from."""
    path = model.path / GRAPH_FILE
    with loading(path):
        network = Network(Design.from_json(model.info.network), model.info.symbols)
        network.load_state_dict(stored_weights(path, "network.", network.state_dict()))
    return network.eval()
