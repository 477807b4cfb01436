"""The encoder of wav2vec2 and HuBERT, which read the waveform."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from asr.frames import FRAME_SAMPLES
from asr.pretrained.checkpoint import Weights
from asr.pretrained.graphs.builder import Builder, Value
from asr.pretrained.graphs.transformer import Attention, feed_forward, side_by_side
from asr.pretrained.source import GRAPH
from asr.runtime.progress import progress
from lexicons.errors import ModelError


def write_encoder(
    folder: Path, weights: Weights, settings: Mapping[str, Any], layers: Sequence[int]
) -> None:
    """`settings` has the checkpoint's config.json and its preprocessor's `do_normalize`."""
    for name in "hidden_act", "feat_extract_activation":
        if settings.get(name, "gelu") != "gelu":
            raise ModelError(f'the encoder\'s {name} is "{settings[name]}", and only gelu works')
    graph = Builder(folder / GRAPH, weights)
    attention = Attention(graph, settings["hidden_size"], settings["num_attention_heads"])
    epsilon, norm_first = settings["layer_norm_eps"], settings.get("do_stable_layer_norm")

    x = _convolved(graph, settings)
    if "feature_projection.layer_norm.weight" in weights:
        x = graph.norm(x, "feature_projection.layer_norm", epsilon)
    states = [graph.linear(x, "feature_projection.projection")]
    x = graph.op("Add", states[0], _positions(graph, states[0], settings))
    if not norm_first:
        x = graph.norm(x, "encoder.layer_norm", epsilon)
    for number in progress(range(max(layers)), "converting the encoder", max(layers)):
        layer = f"encoder.layers.{number}"
        dense = (f"{layer}.feed_forward.{part}_dense" for part in ("intermediate", "output"))
        for norm in f"{layer}.layer_norm", f"{layer}.final_layer_norm":
            y = graph.norm(x, norm, epsilon) if norm_first else x
            if norm.endswith("final_layer_norm"):
                x = graph.op("Add", x, feed_forward(graph, y, *dense))
            else:
                x = graph.op("Add", x, attention.among(y, f"{layer}.attention"))
            x = x if norm_first else graph.norm(x, norm, epsilon)
        states.append(x)
    taken = side_by_side(graph, [states[layer] for layer in layers], attention.width)
    graph.save({"states": taken})


def _convolved(graph: Builder, settings: Mapping[str, Any]) -> Value:
    """(steps, channels), with a step centred on each pair of frames."""
    op, rows = graph.op, graph.input("rows", 1, "frames", FRAME_SAMPLES)
    x = op("Reshape", rows, [1, 1, -1])
    if settings.get("do_normalize", True):
        unit = np.ones(1, np.float32), np.zeros(1, np.float32)
        x = op("InstanceNormalization", x, *unit, epsilon=1e-7)
    reach, stride = 1, 1
    for kernel, step in zip(settings["conv_kernel"], settings["conv_stride"], strict=True):
        reach, stride = reach + (kernel - 1) * stride, stride * step
    if stride != 2 * FRAME_SAMPLES:
        raise ModelError(f"the encoder steps by {stride} samples, and only 320 is supported")
    odd = op("Mod", op("Shape", x, start=2), [stride])  # an odd last frame is made a pair
    after = op("Add", odd, [(reach - stride + 1) // 2])
    x = op("Pad", x, op("Concat", [0, 0, (reach - stride) // 2, 0, 0], after, axis=0))
    for number, step in enumerate(settings["conv_stride"]):
        layer = f"feature_extractor.conv_layers.{number}"
        x = op("Conv", x, *graph.affine(f"{layer}.conv"), strides=[step])
        if settings["feat_extract_norm"] == "layer":
            x = graph.norm(op("Transpose", x, perm=[0, 2, 1]), f"{layer}.layer_norm")
            x = op("Transpose", x, perm=[0, 2, 1])
        elif number == 0:
            x = op("InstanceNormalization", x, *graph.affine(f"{layer}.layer_norm"))
        x = op("Gelu", x)
    return op("Transpose", op("Squeeze", x, [0]))


def _positions(graph: Builder, x: Value, settings: Mapping[str, Any]) -> Value:
    """A wide convolution, whose weight is stored as a length and a direction."""
    op, layer = graph.op, "encoder.pos_conv_embed.conv"
    length, direction = (
        graph.weight(f"{layer}.parametrizations.weight.original{part}") for part in (0, 1)
    )
    weight = op("Mul", direction, op("Div", length, op("ReduceL2", direction, axes=[0, 1])))
    kernel, groups = settings["num_conv_pos_embeddings"], settings["num_conv_pos_embedding_groups"]
    x = op("Unsqueeze", op("Transpose", x), [0])
    bias, pads = graph.weight(f"{layer}.bias"), [kernel // 2, (kernel - 1) // 2]
    x = op("Gelu", op("Conv", x, weight, bias, pads=pads, group=groups))
    return op("Transpose", op("Squeeze", x, [0]))
