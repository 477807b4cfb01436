"""BERT as one graph, which says what may stand at some places of a text."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from asr.pretrained.checkpoint import Weights
from asr.pretrained.graphs.builder import Builder
from asr.pretrained.graphs.transformer import Attention, biased, feed_forward
from asr.runtime.progress import progress

_NAMES = "self.query", "self.key", "self.value", "output.dense"


def write_bert(path: Path, weights: Weights, settings: Mapping[str, Any]) -> None:
    """It reads several texts end to end. `mask` keeps each token to those of its own text."""
    graph, depth = Builder(path, weights), settings["num_hidden_layers"]
    op, epsilon = graph.op, settings["layer_norm_eps"]
    attention = Attention(graph, settings["hidden_size"], settings["num_attention_heads"], _NAMES)
    tokens, places = (graph.input(name, "all", kind=np.int64) for name in ("tokens", "places"))
    mask, asked = graph.input("mask", "all", "all"), graph.input("asked", "some", kind=np.int64)

    x = op("Gather", graph.weight("embeddings.position_embeddings.weight"), places)
    x = op("Add", x, weights["embeddings.token_type_embeddings.weight"][0])
    x = op("Add", x, graph.embedded(tokens, "embeddings.word_embeddings"))
    x = graph.norm(x, "embeddings.LayerNorm", epsilon)
    for number in progress(range(depth), "converting the text model", depth):
        layer = f"encoder.layer.{number}"
        x = op("Add", x, attention.among(x, f"{layer}.attention", biased(mask)))
        if number == depth - 1:
            x = op("Gather", x, asked)
        x = graph.norm(x, f"{layer}.attention.output.LayerNorm", epsilon)
        y = feed_forward(graph, x, f"{layer}.intermediate.dense", f"{layer}.output.dense")
        x = graph.norm(op("Add", x, y), f"{layer}.output.LayerNorm", epsilon)
    x = op("Gelu", graph.linear(x, "predictions.transform.dense"))
    x = graph.norm(x, "predictions.transform.LayerNorm", epsilon)
    logits = op(
        "Add", graph.linear(x, "embeddings.word_embeddings"), graph.weight("predictions.bias")
    )
    graph.save({"log_probs": op("LogSoftmax", logits)})
