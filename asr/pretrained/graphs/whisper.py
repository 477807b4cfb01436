"""Whisper as three graphs, so that a program that wants only tones runs only the first.

The encoder stops at the last layer that the acoustic network reads. The bridge runs the rest, and
makes the keys and values that the decoder hears the clip through.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asr.pretrained.checkpoint import Weights
from asr.pretrained.config import WINDOW_FRAMES
from asr.pretrained.graphs.builder import Builder, Value
from asr.pretrained.graphs.padding import Padding
from asr.pretrained.graphs.transformer import (
    Attention,
    Memory,
    Remember,
    feed_forward,
    only_these,
    side_by_side,
)
from asr.pretrained.source import BRIDGE, DECODER, GRAPH
from asr.runtime.progress import progress

_RANGE = 8.0  # in bels; anything further below a clip's peak is raised to that floor
_USUAL_PEAK = 1.5  # natural log of mel power, in speech at the level that `asr.features` sets

Settings = Mapping[str, Any]  # a checkpoint's config.json


def write_encoder(
    folder: Path, weights: Weights, settings: Settings, layers: Sequence[int]
) -> None:
    """An encoder that hears a clip's own frames and no padding, as in training."""
    attention = _attention(Builder(folder / GRAPH, weights), settings, "encoder")
    convolved, x = _front(attention.graph, settings)
    states = [convolved, *_layers(attention, x, range(max(layers)), only_these)]
    taken = side_by_side(attention.graph, [states[layer] for layer in layers], attention.width)
    attention.graph.save({"states": taken})


def write_whole(
    folder: Path, encoder: Weights, decoder: Weights, settings: Settings, layers: Sequence[int]
) -> None:
    attention = _attention(Builder(folder / GRAPH, encoder), settings, "encoder")
    convolved, x = _front(attention.graph, settings)
    padding = Padding(attention.graph, x)
    states = [convolved, *_layers(attention, x, range(max(layers)), padding.extend)]
    taken = side_by_side(attention.graph, [states[layer] for layer in layers], attention.width)
    silence = np.full((1, WINDOW_FRAMES, settings["num_mel_bins"]), -100, np.float32)
    silence[0, 0] = _USUAL_PEAK  # which sets the floor
    outputs = {"states": taken, "hidden": states[-1] if max(layers) else x}
    hidden = padding.save(outputs, {"rows": silence})["hidden"]
    _write_bridge(Builder(folder / BRIDGE, encoder), decoder, settings, max(layers), hidden)
    _write_decoder(Builder(folder / DECODER, decoder), settings)


def _attention(graph: Builder, settings: Settings, half: str) -> Attention:
    return Attention(graph, settings["d_model"], settings[f"{half}_attention_heads"])


def _front(graph: Builder, settings: Settings) -> tuple[Value, Value]:
    """The convolutional output, and the same with positions."""
    op, rows = graph.op, graph.input("rows", 1, "frames", settings["num_mel_bins"])
    bels = op("Div", op("Transpose", rows, perm=[0, 2, 1]), math.log(10))
    bels = op("Max", bels, op("Sub", op("ReduceMax", bels), _RANGE))
    x = op("Div", op("Add", bels, 4.0), 4.0)
    for layer, stride in ("conv1", 1), ("conv2", 2):
        x = op("Gelu", op("Conv", x, *graph.affine(layer), pads=[1, 1], strides=[stride]))
    x = op("Transpose", op("Squeeze", x, [0]))
    steps = op("Shape", x, start=0, end=1)
    return x, op("Add", x, op("Slice", graph.weight("embed_positions.weight"), [0], steps))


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


def _write_bridge(
    graph: Builder, decoder: Weights, settings: Settings, done: int, silence: NDArray[np.float32]
) -> None:
    attention = _attention(graph, settings, "encoder")
    x = graph.input("hidden", "steps", attention.width)
    padding = Padding(attention.graph, x)
    *_, x = x, *_layers(attention, x, range(done, settings["encoder_layers"]), padding.extend)
    x = graph.norm(x, "layer_norm")
    graph.weights = decoder  # the rest of this graph is the decoder's
    attention = _attention(graph, settings, "decoder")
    outputs: dict[str, Value] = {}
    for number in range(settings["decoder_layers"]):
        keys, values = attention.project(x, f"layers.{number}.encoder_attn", "kv")
        memory = padding.extend(attention, keys, values)
        outputs |= dict(zip(_memory_names(number), map(str, memory), strict=True))
    padding.save(outputs, {"hidden": silence})


def _memory_names(layer: int) -> tuple[str, str, str]:
    return f"keys{layer}", f"values{layer}", f"bias{layer}"


def _write_decoder(graph: Builder, settings: Settings) -> None:
    """It reads several tokens at once. `mask` says which earlier ones each of them follows."""
    attention, op = _attention(graph, settings, "decoder"), graph.op
    depth, heads, size = settings["decoder_layers"], attention.heads, attention.size
    tokens, places = (graph.input(name, "new", kind=np.int64) for name in ("tokens", "places"))
    past = graph.input("past", 2 * depth, heads, "old", size)  # each layer's keys, then its values
    mask = graph.input("mask", "new", "all")
    present: list[Value] = []

    def with_past(attention: Attention, keys: Value, values: Value) -> Memory:
        joined = []
        for new in keys, values:
            joined.append(op("Concat", op("Gather", past, np.array(len(present))), new, axis=1))
            present.append(op("Unsqueeze", new, [0]))
        return joined[0], joined[1], mask

    embedded = op("Gather", graph.weights["embed_tokens.weight"].astype(np.float16), tokens)
    x = op("Gather", graph.weight("embed_positions.weight"), places)
    x = op("Add", x, op("CastLike", embedded, x))
    for number, layer in enumerate(_named(graph, range(depth))):
        x = _self_attention(attention, x, layer, with_past)
        keys, values, bias = _memory_names(number)
        graph.input(keys, heads, "steps", size)
        graph.input(values, heads, "steps", size)
        graph.input(bias, heads, 1, "steps")
        normalised = graph.norm(x, f"{layer}.encoder_attn_layer_norm")
        [queries] = attention.project(normalised, f"{layer}.encoder_attn", "q")
        x = op("Add", x, attention.attend(queries, (keys, values, bias), f"{layer}.encoder_attn"))
        x = _feed_forward(graph, x, layer)
    logits = graph.linear(graph.norm(x, "layer_norm"), "embed_tokens")
    graph.save({"log_probs": op("LogSoftmax", logits), "present": op("Concat", *present, axis=0)})
