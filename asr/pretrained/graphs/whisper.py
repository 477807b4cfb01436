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
from asr.pretrained.graphs import padding
from asr.pretrained.graphs.builder import Builder, Value
from asr.pretrained.graphs.transformer import (
    Attention,
    Memory,
    Remember,
    feed_forward,
    only_these,
    side_by_side,
)
from asr.pretrained.source import BRIDGE, DECODER, GRAPH
from asr.runtime.parallel import available_cores
from asr.runtime.progress import progress
from asr.runtime.sessions import open_session

_RANGE = 8.0  # in bels; anything further below a clip's peak is raised to that floor
_USUAL_PEAK = 2.0  # natural log of mel power, in speech at the level that `asr.features` sets

Settings = Mapping[str, Any]  # a checkpoint's config.json


def write_encoder(
    folder: Path, weights: Weights, settings: Settings, layers: Sequence[int]
) -> None:
    """An encoder that hears a clip's own frames and no padding, as in training."""
    graph = Builder(folder / GRAPH, weights)
    convolved = _convolved(graph, _bels(graph, settings))
    steps = graph.op("Shape", convolved, end=1)
    positions = graph.op("Slice", graph.weight("embed_positions.weight"), [0], steps)
    states, _ = _encoded(graph, settings, convolved, positions, layers, only_these)
    graph.save({"states": states})


def write_whole(
    folder: Path, encoder: Weights, decoder: Weights, settings: Settings, layers: Sequence[int]
) -> None:
    """All three graphs. Their encoder hears padding after the clip, which the decoder needs."""
    graph = Builder(folder / GRAPH, encoder)
    op, bels = graph.op, _bels(graph, settings)
    steps = op("Div", op("Add", op("Shape", bels, start=2), [1]), [2])
    margins = op("Concat", [0, 0, 0, 0, 0], op("Mul", padding.size(graph), [2]), axis=0)
    convolved = _convolved(graph, op("Pad", bels, margins, np.array(-100, np.float32)))
    table = graph.weight("embed_positions.weight")
    positions = op("Gather", table, padding.positions(graph, steps))
    counted = _counting(padding.bias(graph, steps))
    states, hidden = _encoded(graph, settings, convolved, positions, layers, counted)
    outputs = {"states": op("Slice", states, [0], steps, [1]), "hidden": hidden}

    graph.save(outputs, padding.whole_window())
    click = np.full((1, 2, settings["num_mel_bins"]), _USUAL_PEAK, np.float32)
    [silence] = open_session(graph.path, available_cores()).run(["hidden"], {"rows": click})
    tables = padding.stand_ins(silence)
    graph.save(outputs, tables)
    _write_bridge(Builder(folder / BRIDGE, encoder), decoder, settings, max(layers), tables)
    _write_decoder(Builder(folder / DECODER, decoder), settings)


def _counting(bias: Value) -> Remember:
    return lambda keys, values: (keys, values, bias)


def _attention(graph: Builder, settings: Settings, half: str) -> Attention:
    return Attention(graph, settings["d_model"], settings[f"{half}_attention_heads"])


def _bels(graph: Builder, settings: Settings) -> Value:
    """(1, bins, frames)"""
    rows = graph.input("rows", 1, "frames", settings["num_mel_bins"])
    return graph.op("Div", graph.op("Transpose", rows, perm=[0, 2, 1]), math.log(10))


def _convolved(graph: Builder, bels: Value) -> Value:
    op = graph.op
    bels = op("Max", bels, op("Sub", op("ReduceMax", bels), _RANGE))
    x = op("Div", op("Add", bels, 4.0), 4.0)
    for layer, stride in ("conv1", 1), ("conv2", 2):
        x = op("Gelu", op("Conv", x, *graph.affine(layer), pads=[1, 1], strides=[stride]))
    return op("Transpose", op("Squeeze", x, [0]))


def _encoded(
    graph: Builder,
    settings: Settings,
    convolved: Value,
    positions: Value,
    layers: Sequence[int],
    remember: Remember,
) -> tuple[Value, Value]:
    """The chosen layers side by side, and the deepest of them as it is."""
    attention, x = _attention(graph, settings, "encoder"), graph.op("Add", convolved, positions)
    later = _layers(attention, x, range(max(layers)), remember)
    chosen = [[convolved, *later][layer] for layer in layers]
    return side_by_side(graph, chosen, attention.width), [x, *later][-1]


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
    graph: Builder, decoder: Weights, settings: Settings, done: int, tables: padding.Tables
) -> None:
    attention = _attention(graph, settings, "encoder")
    x = graph.input("hidden", "steps", attention.width)
    bias = padding.bias(graph, graph.op("Sub", graph.op("Shape", x, end=1), padding.size(graph)))
    *_, x = x, *_layers(attention, x, range(done, settings["encoder_layers"]), _counting(bias))
    x = graph.norm(x, "layer_norm")
    graph.weights = decoder  # the rest of this graph is the decoder's
    attention, outputs = _attention(graph, settings, "decoder"), {"bias": bias}
    for number in range(settings["decoder_layers"]):
        keys, values = attention.project(x, f"layers.{number}.encoder_attn", "kv")
        outputs |= {f"keys{number}": keys, f"values{number}": values}
    graph.save(outputs, tables)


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

    embedded = op("Gather", graph.weights["embed_tokens.weight"].astype(np.float16), tokens)
    x = op("Gather", graph.weight("embed_positions.weight"), places)
    x = op("Add", x, op("CastLike", embedded, x))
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
