import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from asr.pretrained.config import EncoderConfig
from asr.pretrained.rows import encoder_rows
from asr.pretrained.runtime import OnnxEncoder
from asr.pretrained.source import converted_folder
from lexicons.errors import ModelError

torch = pytest.importorskip("torch")

from asr.pretrained.encoder import load_encoder  # noqa: E402
from asr.pretrained.export import export_encoder  # noqa: E402


def error(graph, encoder, rows):
    exact, found = encoder(torch.from_numpy(rows)[None])[0].numpy(), graph(rows)
    assert found.shape == exact.shape
    return np.sqrt(np.mean((found - exact) ** 2))


def python(code, **environment):
    prelude = "import sys; from asr.pretrained.runtime import *\n"
    command = [sys.executable, "-c", prelude + code]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


@pytest.mark.parametrize("name", ["whisper", "wav2vec2", "xlsr", "hubert"])
def test_the_int8_graph_stays_close_to_torch_at_any_length(name, checkpoints, sound):
    config = EncoderConfig(str(checkpoints[name][0]), (0, 2))
    graph, encoder = OnnxEncoder(config), load_encoder(config)
    for frames in (2, 50, 133, 3008):
        assert error(graph, encoder, encoder_rows(sound(160 * frames), config)) < 0.05
    assert graph(encoder_rows(sound(0), config)).shape == (0, 64)


def test_converting_needs_no_torch_and_a_converted_encoder_not_even_onnx(checkpoints):
    config = EncoderConfig(str(checkpoints["whisper"][0]), (1,))
    heavy = {"torch", "transformers", "huggingface_hub", "onnx"}
    code = f"OnnxEncoder({config!r}); print(*{heavy} & {{*sys.modules}})"
    assert python(code).stdout.split() == ["onnx"]
    assert python(code).stdout == "\n"


@pytest.mark.parametrize("name", ["whisper", "xlsr"])
def test_a_tuned_encoders_weights_can_be_read_back(name, checkpoints, tmp_path):
    encoder = load_encoder(EncoderConfig(str(checkpoints[name][0]), (3,)))
    export_encoder(encoder, tmp_path / "tuned")
    stored = load_encoder(EncoderConfig(str(tmp_path / "tuned"), (3,))).state_dict()
    for part, weight in encoder.state_dict().items():
        assert (weight - stored[part]).norm() <= 0.02 * weight.norm()


def test_a_tuned_encoder_is_exported_whole_and_its_manifest_checked(checkpoints, sound, tmp_path):
    encoder = load_encoder(EncoderConfig(str(checkpoints["whisper"][0]), (1,)))
    encoder.blocks[0].fc2.weight.neg_()
    export_encoder(encoder, tmp_path / "tuned")
    assert str(checkpoints["whisper"][0]) not in (tmp_path / "tuned/config.json").read_text()
    config = EncoderConfig(str(tmp_path / "tuned"), (1,))
    assert error(OnnxEncoder(config), encoder, encoder_rows(sound(8000), config)) < 0.05
    with pytest.raises(ModelError, match=r"gives layers \[1\], not \[2\]"):
        OnnxEncoder(EncoderConfig(config.name, (2,)))
    (tmp_path / "tuned/encoder.onnx").write_bytes(b"cut short")
    with pytest.raises(ModelError, match="damaged"):
        OnnxEncoder(config)
    (tmp_path / "encoder.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(ModelError, match="is newer"):
        OnnxEncoder(EncoderConfig(str(tmp_path), (1,)))


def test_weights_saved_again_are_converted_again(checkpoints, tmp_path):
    folder = shutil.copytree(checkpoints["whisper"][0], tmp_path / "model")
    config = EncoderConfig(str(folder), (1,))
    before = converted_folder(config)
    os.utime(folder / "model.safetensors", (1, 1))
    assert converted_folder(config) != before


def test_first_use_offline_says_so(tmp_path):
    code = "OnnxEncoder(EncoderConfig('openai/whisper-small', (9,)))"
    stderr = python(code, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path)).stderr
    assert "first use needs a connection" in stderr.splitlines()[-1]
