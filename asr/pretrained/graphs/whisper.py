"""Whisper as three graphs, so that a program that wants only tones runs only the first.

The encoder stops at the last layer that the acoustic network reads. The bridge runs the rest, and
makes the keys and values that the decoder hears the clip through.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from asr.pretrained.checkpoint import Weights
from asr.pretrained.graphs.builder import Builder, Value
from asr.pretrained.graphs.transformer import (
    Attention,
    Memory,
    Remember,
    biased,
    feed_forward,
    side_by_side,
)
from asr.pretrained.layout import lay_out
from asr.pretrained.padding import Padding
from asr.pretrained.source import BRIDGE, DECODER, GRAPH, PADDING
from asr.runtime.parallel import available_cores
from asr.runtime.progress import progress
from asr.runtime.sessions import open_session

_POSITIONS = "embed_positions.weight"
_RANGE = 8.0  # in bels; anything further below a clip's peak is raised to that floor
_USUAL_PEAK = 2.0  # natural log of mel power, in speech at the level that `asr.features` sets

Settings = Mapping[str, Any]  # a checkpoint's config.json


def write_encoder(
    folder: Path, weights: Weights, settings: Settings, layers: Sequence[int]
) -> None:
    """Its inputs are a `Layout`'s. It gives the chosen layers, and the deepest of them as it is."""
    graph = Builder(folder / GRAPH, weights)
    attention, convolved = _attention(graph, settings, "encoder"), _convolved(graph, settings)
    positions = graph.input("positions", "steps", kind=np.int64)
    x = graph.op("Add", convolved, graph.op("Gather", graph.weight(_POSITIONS), positions))
    later = _layers(attention, x, range(max(layers)), biased(graph.input("bias", "steps")))
    chosen = [[convolved, *later][layer] for layer in layers]
    graph.save({"states": side_by_side(graph, chosen, attention.width), "hidden": [x, *later][-1]})


def write_whole(
    folder: Path, encoder: Weights, decoder: Weights, settings: Settings, layers: Sequence[int]
) -> None:
    """All three graphs, and the padding that the decoder needs after a clip."""
    write_encoder(folder, encoder, settings, layers)
    click = np.full((2, settings["num_mel_bins"]), _USUAL_PEAK, np.float32)
    inputs = lay_out(click, Padding.whole_window()).inputs
    [silence] = open_session(folder / GRAPH, available_cores()).run(["hidden"], inputs)
    Padding.clustered(silence).save(folder / PADDING)
    _write_bridge(Builder(folder / BRIDGE, encoder), decoder, settings, max(layers))
    _write_decoder(Builder(folder / DECODER, decoder), settings)


def _attention(graph: Builder, settings: Settings, half: str) -> Attention:
    return Attention(graph, settings["d_model"], settings[f"{half}_attention_heads"])


def _convolved(graph: Builder, settings: Settings) -> Value:
    """The steps in `picked`. The second convolution is a linear layer over three frames."""
    op, rows = graph.op, graph.input("rows", 1, "frames", settings["num_mel_bins"])
    bels = op("Div", op("Transpose", rows, perm=[0, 2, 1]), math.log(10))
    bels = op("Max", bels, op("Sub", op("ReduceMax", bels), _RANGE))
    x = op("Div", op("Add", bels, 4.0), 4.0)
    x = op("Squeeze", op("Gelu", op("Conv", x, *graph.affine("conv1"), pads=[1, 1])), [0])
    picked = op("Unsqueeze", graph.input("picked", "steps", kind=np.int64), [1])
    frames = op("Add", op("Mul", picked, [2]), [0, 1, 2])
    x = op("Gather", op("Pad", op("Transpose", x), [1, 0, 1, 0]), frames)
    return op("Gelu", graph.linear(op("Flatten", op("Transpose", x, perm=[0, 2, 1])), "conv2"))


def _layers(attention: Attention, x: Value, numbers: range, remember: Remember) -> list[Value]:
    """The states after each of these layers of the encoder."""
    states = []
    for layer in _named(attention.graph, numbers):
        x = _feed_forward(attention.graph, _self_attention(attention, x, layer, remember), layer)
        states.append(x)
    return states


def _named(graph: Builder, numbers: range) -> Iterable[str]:
    names = (f"layers.{number}" for number in numbers)
    return progress(names, f"converting the {graph.path.stem}", len(numbers))


def _self_attention(attention: Attention, x: Value, layer: str, remember: Remember) -> Value:
    normalised = attention.graph.norm(x, f"{layer}.self_attn_layer_norm")
    return attention.graph.op("Add", x, attention.among(normalised, f"{layer}.self_attn", remember))


def _feed_forward(graph: Builder, x: Value, layer: str) -> Value:
    normalised = graph.norm(x, f"{layer}.final_layer_norm")
    return graph.op("Add", x, feed_forward(graph, normalised, f"{layer}.fc1", f"{layer}.fc2"))


def _write_bridge(graph: Builder, decoder: Weights, settings: Settings, done: int) -> None:
    attention = _attention(graph, settings, "encoder")
    x = graph.input("hidden", "steps", attention.width)
    bias = graph.input("bias", "steps")
    *_, x = x, *_layers(attention, x, range(done, settings["encoder_layers"]), biased(bias))
    x = graph.norm(x, "layer_norm")
    graph.weights = decoder  # the rest of this graph is the decoder's
    attention = _attention(graph, settings, "decoder")
    outputs: dict[str, Value] = {}
    for number in range(settings["decoder_layers"]):
        keys, values = attention.project(x, f"layers.{number}.encoder_attn", "kv")
        outputs |= {f"keys{number}": keys, f"values{number}": values}
    graph.save(outputs)


def _write_decoder(graph: Builder, settings: Settings) -> None:
    """It reads several tokens at once. `mask` says which earlier ones each of them follows."""
    attention, op = _attention(graph, settings, "decoder"), graph.op
    depth, heads, size = settings["decoder_layers"], attention.heads, attention.size
    tokens, places = (graph.input(name, "new", kind=np.int64) for name in ("tokens", "places"))
    past = graph.input("past", 2 * depth, heads, "old", size)  # each layer's keys, then its values
    mask = graph.input("mask", "new", "all")
    bias = graph.input("bias", "steps")
    present: list[Value] = []

    def with_past(keys: Value, values: Value) -> Memory:
        joined = []
        for new in keys, values:
            joined.append(op("Concat", op("Gather", past, np.array(len(present))), new, axis=1))
            present.append(op("Unsqueeze", new, [0]))
        return joined[0], joined[1], mask

    x = op("Gather", graph.weight(_POSITIONS), places)
    x = op("Add", x, graph.embedded(tokens, "embed_tokens"))
    for number, layer in enumerate(_named(graph, range(depth))):
        x = _self_attention(attention, x, layer, with_past)
        keys = graph.input(f"keys{number}", heads, "steps", size)
        values = graph.input(f"values{number}", heads, "steps", size)
        normalised = graph.norm(x, f"{layer}.encoder_attn_layer_norm")
        [queries] = attention.project(normalised, f"{layer}.encoder_attn", "q")
        x = op("Add", x, attention.attend(queries, (keys, values, bias), f"{layer}.encoder_attn"))
        x = _feed_forward(graph, x, layer)
    logits = graph.linear(graph.norm(x, "layer_norm"), "embed_tokens")
    graph.save({"log_probs": op("LogSoftmax", logits), "present": op("Concat", *present, axis=0)})
