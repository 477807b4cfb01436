"""The parts of a transformer that all the families share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from asr.pretrained.graphs.builder import Builder, Value

# Keys and values, each (heads, steps, size), then anything to add to the attention scores.
Memory = tuple[Value, Value, Value | None]
# Makes the memory that a layer attends to, from the keys and values of the steps at hand.
Remember = Callable[[Value, Value], Memory]


def only_these(keys: Value, values: Value) -> Memory:
    return keys, values, None


def biased(bias: Value) -> Remember:
    return lambda keys, values: (keys, values, bias)


@dataclass(frozen=True, slots=True)
class Attention:
    graph: Builder
    width: int
    heads: int
    # The checkpoint's names for the layers of the queries, keys, values and output.
    names: tuple[str, str, str, str] = ("q_proj", "k_proj", "v_proj", "out_proj")

    @property
    def size(self) -> int:
        return self.width // self.heads

    def project(self, x: Value, layer: str, parts: str) -> list[Value]:
        """Those of `q`, `k` and `v` that `parts` names, each (heads, steps, size)."""
        graph, shape = self.graph, [-1, self.heads, self.size]
        return [
            graph.op("Transpose", graph.op("Reshape", y, shape), perm=[1, 0, 2])
            for y in graph.linears(x, *(f"{layer}.{self.names['qkv'.index(p)]}" for p in parts))
        ]

    def attend(self, queries: Value, memory: Memory, layer: str) -> Value:
        op, (keys, values, bias) = self.graph.op, memory
        queries = op("Mul", queries, self.size**-0.5)
        scores = op("MatMul", queries, op("Transpose", keys, perm=[0, 2, 1]))
        shares = op("Softmax", op("Add", scores, bias) if bias else scores)
        mixed = op("Transpose", op("MatMul", shares, values), perm=[1, 0, 2])
        return self.graph.linear(op("Reshape", mixed, [-1, self.width]), f"{layer}.{self.names[3]}")

    def among(self, x: Value, layer: str, remember: Remember = only_these) -> Value:
        """Self-attention."""
        queries, keys, values = self.project(x, layer, "qkv")
        return self.attend(queries, remember(keys, values), layer)


def feed_forward(graph: Builder, x: Value, first: str, second: str) -> Value:
    return graph.linear(graph.op("Gelu", graph.linear(x, first)), second)


def side_by_side(graph: Builder, layers: Sequence[Value], width: int) -> Value:
    """An encoder's output: (1, steps, layers x width), with each layer normalised."""
    normalised = [graph.op("LayerNormalization", x, np.ones(width, np.float32)) for x in layers]
    return graph.op("Unsqueeze", graph.op("Concat", *normalised, axis=1), [0])
