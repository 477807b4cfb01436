"""An ONNX graph under construction, and the int8 linear layer that does nearly all its work."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import external_data_helper, helper, numpy_helper

from asr.pretrained.checkpoint import Weights

Value = str  # the name of a tensor in the graph
Operand = Value | NDArray[Any] | list[int] | float

_RUNTIME_OPS = {"DynamicQuantizeMatMul", "Gelu"}  # ONNX Runtime's own
_PAGE = 4096  # a larger constant goes to the file of weights, and starts on a page
_MIXED = 32  # channels that share out each other's outliers
_OWN = "_"  # starts the name of each constant that is not one of the checkpoint's weights


class Builder:
    """Weights are written beside `path` as they come, so memory holds one layer at a time.

    States are shaped (steps, width), and layers are named as the checkpoint names them.
    """

    def __init__(self, path: Path, weights: Weights) -> None:
        self.path = path
        self.weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._constants: list[bytes] = []
        self._numbers = count()

    def input(self, name: str, *shape: int | str, kind: type = np.float32) -> Value:
        element = helper.np_dtype_to_tensor_dtype(np.dtype(kind))
        self._inputs.append(helper.make_tensor_value_info(name, element, shape))
        return name

    def op(self, kind: str, *operands: Operand, **attributes: Any) -> Value:
        """Adds one operator. An operand that is not a value becomes a constant."""
        names = [one if isinstance(one, str) else self._constant(one) for one in operands]
        result = f"{kind}{next(self._numbers)}"
        domain = "com.microsoft" if kind in _RUNTIME_OPS else ""
        self._nodes.append(helper.make_node(kind, names, [result], domain=domain, **attributes))
        return result

    def weight(self, name: str) -> Value:
        return self._constant(self.weights[name], name)

    def affine(self, layer: str) -> list[Value]:
        """A layer's weight, and its bias if it has one."""
        bias = [self.weight(f"{layer}.bias")] if f"{layer}.bias" in self.weights else []
        return [self.weight(f"{layer}.weight"), *bias]

    def norm(self, x: Value, layer: str, epsilon: float = 1e-5) -> Value:
        return self.op("LayerNormalization", x, *self.affine(layer), epsilon=epsilon)

    def embedded(self, tokens: Value, layer: str) -> Value:
        rows = self.op("Gather", self.weights[f"{layer}.weight"].astype(np.float16), tokens)
        return self.op("Cast", rows, to=onnx.TensorProto.FLOAT)

    def linear(self, x: Value, layer: str) -> Value:
        return self.linears(x, layer)[0]

    def linears(self, x: Value, *layers: str) -> list[Value]:
        """Each of these layers applied to `x`, in int8.

        The runtime rounds all of `x` on one scale, and a transformer has a few steps and a few
        channels that are far larger than the rest. So each step is first scaled to the same peak.
        Before that, blocks of channels are mixed by a rotation, which the weights undo.
        """
        weights = [self.weights[f"{layer}.weight"] for layer in layers]
        weights = [weight.reshape(len(weight), -1) for weight in weights]  # a convolution's too
        width = weights[0].shape[1]
        rotation = _rotation(width)
        blocks = self.op("MatMul", self.op("Reshape", x, [-1, len(rotation)]), rotation)
        x = self.op("Reshape", blocks, [-1, width])
        peaks = self.op("Add", self.op("ReduceMax", self.op("Abs", x), axes=[1]), 1e-12)
        x = self.op("Div", x, peaks)
        results = []
        for layer, weight in zip(layers, weights, strict=True):
            steps, scales = paired_int8(_rotated(weight))
            rounded = self._constant(steps.T, f"{layer}.weight")
            stored = rounded, self._constant(scales, f"{layer}.scales"), np.zeros((), np.int8)
            y = self.op("Mul", self.op("DynamicQuantizeMatMul", x, *stored), peaks)
            if f"{layer}.bias" in self.weights:
                y = self.op("Add", y, self.weight(f"{layer}.bias"))
            results.append(y)
        return results

    def save(self, outputs: Mapping[str, Value]) -> None:
        named = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        results = [
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs
        ]
        constants = [onnx.TensorProto.FromString(constant) for constant in self._constants]
        nodes = [*self._nodes, *named]
        graph = helper.make_graph(nodes, self.path.stem, self._inputs, results, constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        helper.set_model_props(model, {"int8": "paired"})
        onnx.save(model, self.path)

    def _constant(self, values: NDArray[Any] | list[int] | float, name: str = "") -> Value:
        array = np.asarray(values, np.float32 if isinstance(values, float) else None)
        tensor = numpy_helper.from_array(array, name or f"{_OWN}{next(self._numbers)}")
        if array.nbytes > _PAGE:
            store = self.path.with_suffix(".weights")
            with store.open("ab") as file:
                file.write(bytes(-file.tell() % _PAGE))
                external_data_helper.set_external_data(
                    tensor, store.name, file.tell(), array.nbytes
                )
                file.write(tensor.raw_data)
            tensor.ClearField("raw_data")
        self._constants.append(tensor.SerializeToString())  # a cleared field keeps its memory
        return str(tensor.name)


def paired_int8(weight: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """(outputs, inputs) weights in whole steps, and each output's step.

    The fastest kernel for processors without VNNI adds each pair of products in 16 bits. So the
    sum of each pair of neighbours is kept within eight bits too.
    """
    sums = weight[:, :-1:2] + weight[:, 1::2]
    peaks = np.maximum(np.abs(weight).max(axis=1), np.abs(sums).max(axis=1, initial=1e-12))
    scales = peaks / np.float32(127)
    return np.rint(weight / scales[:, None]).astype(np.int8), scales


def pack(path: Path) -> None:
    """Move a graph's weights into its own file."""
    onnx.save(onnx.load(path), path)
    path.with_suffix(".weights").unlink(missing_ok=True)


def unpacked_weights(path: Path) -> dict[str, NDArray[np.float32]]:
    """The weights that a graph was built from, as nearly as it kept them."""
    graph = onnx.load(path, load_external_data=False).graph
    tensors = (tensor for tensor in graph.initializer if not tensor.name.startswith(_OWN))
    weights = {tensor.name: numpy_helper.to_array(tensor).copy() for tensor in tensors}
    for layer in [name.removesuffix(".scales") for name in weights if name.endswith(".scales")]:
        scaled = weights[f"{layer}.weight"].T * weights.pop(f"{layer}.scales")[:, None]
        weights[f"{layer}.weight"] = _rotated(scaled)
    return weights


def _rotation(width: int) -> NDArray[np.float32]:
    """A Hadamard matrix whose size divides `width`. It is its own inverse."""
    matrix = np.ones((1, 1), np.float32)
    while len(matrix) < _MIXED and width % (2 * len(matrix)) == 0:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]]) / np.float32(2**0.5)
    return matrix


def _rotated(weight: NDArray[np.float32]) -> NDArray[np.float32]:
    rotation = _rotation(weight.shape[1])
    return (weight.reshape(-1, len(rotation)) @ rotation).reshape(weight.shape)
