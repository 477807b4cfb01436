"""Writing an encoder that was tuned in torch as an int8 ONNX graph."""

from pathlib import Path

from asr.pretrained.encoder import Encoder
from asr.pretrained.graphs import write_tuned
from lexicons.support.atomic import replacing

# How a checkpoint names each part of an `Encoder`.
_WHISPER = {
    "front.first": "conv1",
    "front.second": "conv2",
    "front.positions": "embed_positions.weight",
    "blocks": "layers",
}
_WAVEFORM = {
    "front.convolutions": "feature_extractor.conv_layers",
    "front.projection": "feature_projection",
    "front.positions": "encoder.pos_conv_embed",
    "front.norm": "encoder.layer_norm",
    "blocks": "encoder.layers",
}


def export_encoder(encoder: Encoder, folder: Path) -> None:
    """Makes a folder that `OnnxEncoder` takes as `EncoderConfig.name`. `encoder` is unchanged."""
    parts = _WHISPER if encoder.architecture.family == "whisper" else _WAVEFORM
    weights = {
        theirs + name.removeprefix(ours): weight.float().numpy(force=True)
        for name, weight in encoder.state_dict().items()
        for ours, theirs in parts.items()
        if name.startswith(ours)
    }
    with replacing(folder) as draft:
        draft.mkdir()
        settings = encoder.settings.to_dict()
        settings.pop("_name_or_path", None)  # a folder on this machine, and models get published
        write_tuned(draft, weights, settings, encoder.architecture, encoder.layers)
