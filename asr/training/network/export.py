"""The network as an int8 ONNX graph, and its weights read back from one."""

import copy
import logging
import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from asr.frames import STEP_FRAMES
from asr.model.folder import ModelFolder
from asr.model.network import GRAPH_FILE, OUTPUTS
from asr.runtime.formats import loading
from asr.training.network import Design, Network, dct
from asr.training.network.quantise import quantise, stored_weights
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
    network = copy.deepcopy(network).cpu().eval()
    graph = _OneStretch(network, sample["mfcc"].shape[1]).eval()
    heads = network.boundaries, network.contours
    quantise(graph, lambda: graph(**sample))
    network.boundaries, network.contours = heads  # small, and worth their precision
    steps = torch.export.Dim("steps")
    lengths = {"mfcc": STEP_FRAMES * steps, "pitch": STEP_FRAMES * steps, "encoded": 2 * steps}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # it warns that torchvision is absent
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # deprecations within torch
        program = torch.onnx.export(
            graph,
            kwargs=sample,
            output_names=OUTPUTS,
            dynamic_shapes={name: {0: lengths[name]} for name in sample},
            opset_version=20,
            optimize=False,  # which would rename the weights that `load_network` reads
            verbose=False,
        )
    assert program is not None
    for node in program.model.graph:
        node.metadata_props.clear()  # stack traces, with this machine's paths
    program.model.metadata_props["int8"] = "paired"  # see `paired_int8`
    with replacing(folder / GRAPH_FILE) as draft:
        program.save(draft)


def load_network(model: ModelFolder) -> Network:
    """A model folder's network in torch, to fine-tune or distil from."""
    path = model.path / GRAPH_FILE
    with loading(path):
        network = Network(Design.from_json(model.info.network), model.info.symbols)
        network.load_state_dict(stored_weights(path, "network.", network.state_dict()))
    return network.eval()
