"""A pretrained encoder in torch, cut down to the layers in use."""

from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from asr.pretrained.config import WINDOW_FRAMES, EncoderConfig
from asr.pretrained.fronts import WaveformFront, WhisperFront
from asr.pretrained.source import (
    MANIFEST,
    NEEDS_EXTRA,
    Architecture,
    architecture,
    checkpoint_folder,
    read_settings,
    weight_files,
)
from lexicons.errors import ModelError


class Encoder(nn.Module):
    """`front` is the convolutional part, and `blocks[i]` is layer i + 1."""

    settings: Any  # transformers' config, which a tuned encoder is stored with

    def __init__(
        self, front: nn.Module, blocks: nn.Module, layers: tuple[int, ...], shape: Architecture
    ) -> None:
        super().__init__()
        self.front = front
        self.blocks = nn.ModuleList(blocks.children())
        self.layers = layers
        self.architecture = shape
        self.width = shape.width
        self._precision = torch.float32

    def in_precision(self, dtype: torch.dtype) -> Self:
        """Keep and run the blocks in `dtype`. That is faster than autocast, if they are frozen."""
        self.blocks.to(dtype)
        self._precision = dtype
        return self

    @torch.no_grad()
    def draw_back(self, start: "Encoder", front: float, top: float) -> None:
        """Keep these shares of the change since `start`, and in between for the layers between.

        Tuning on read speech makes an encoder forget other speech, most of all in its low layers.
        """
        pairs = zip([self.front, *self.blocks], [start.front, *start.blocks], strict=True)
        for depth, (tuned, first) in enumerate(pairs):
            kept = front + (top - front) * depth / max(len(self.blocks), 1)
            for ours, theirs in zip(tuned.parameters(), first.parameters(), strict=True):
                ours.lerp_(theirs.to(ours), 1 - kept)

    def forward(self, rows: Tensor, lengths: Tensor | None = None) -> Tensor:
        """(batch, frames, columns) to (batch, ceil(frames / 2), layers x width), 0 in padding."""
        outputs = []
        for start in range(0, rows.shape[1], WINDOW_FRAMES):
            left = None if lengths is None else lengths.to(rows.device) - start
            outputs.append(self.window(rows[:, start : start + WINDOW_FRAMES], left))
        return outputs[0] if len(outputs) == 1 else torch.cat(outputs, dim=1)

    def window(self, rows: Tensor, lengths: Tensor | None = None) -> Tensor:
        """`forward` for at most `WINDOW_FRAMES` frames."""
        count = rows.shape[1]
        rows = functional.pad(rows, (0, 0, 0, count % 2))
        frames = torch.arange(rows.shape[1], device=rows.device)[None]
        # Attention over nothing is undefined, so a clip that has ended keeps one frame.
        real = frames < (count if lengths is None else lengths[:, None].clamp(1, count))
        mask = None if lengths is None else real[:, None, None, ::2]
        convolved, states = self.front(rows, real)
        taken = [convolved]
        halved = self._precision != torch.float32
        with torch.autocast(rows.device.type, enabled=False) if halved else nullcontext():
            for block in self.blocks:
                states = block(states.to(self._precision), attention_mask=mask)
                if isinstance(states, tuple):  # as some versions of transformers return it
                    states = states[0]
                taken.append(states)
        normalised = [functional.layer_norm(taken[n].float(), (self.width,)) for n in self.layers]
        output = torch.cat(normalised, dim=-1)
        return (
            output if lengths is None else output * (frames[:, ::2] < lengths[:, None])[..., None]
        )


def load_encoder(config: EncoderConfig) -> Encoder:
    """Frozen, in eval mode. To fine-tune, call `requires_grad_()` on it or on some `blocks`."""
    try:
        from transformers import AutoModel
    except ImportError as error:
        raise ModelError(NEEDS_EXTRA) from error
    shape, folder = architecture(config), Path(config.name).expanduser()
    tuned = (folder / MANIFEST).is_file()  # then its weights are in its int8 graph
    folder = folder if tuned else checkpoint_folder(config)
    settings, whisper = _settings(folder), shape.family == "whisper"
    settings.update({"encoder_layers" if whisper else "num_hidden_layers": max(config.layers)})
    with torch.device("meta"):  # allocates nothing for the parts that are dropped
        model = AutoModel.from_config(settings, attn_implementation="sdpa")
    model = model.encoder if whisper else model
    if tuned:
        from asr.pretrained.graphs import stored_weights  # needs onnx

        weights = {
            name: torch.from_numpy(array).reshape(model.get_parameter(name).shape)
            for name, array in stored_weights(folder).items()
        }
        model.load_state_dict(weights, strict=False, assign=True)
    else:
        prefixes = ("model.encoder.", "encoder.") if whisper else (f"{shape.family}.", "")
        _fill(model, folder, prefixes)
    if whisper:
        encoder = Encoder(WhisperFront(model), model.layers, config.layers, shape)
    else:
        front = WaveformFront(model, settings.do_normalize, settings.do_stable_layer_norm)
        encoder = Encoder(front, model.encoder.layers, config.layers, shape)
    encoder.settings = settings
    if missing := [name for name, value in encoder.state_dict().items() if value.is_meta]:
        raise ModelError(f"{config.name} lacks {len(missing)} weights, such as {missing[0]}")
    return encoder.requires_grad_(False).eval()


def _settings(folder: Path) -> Any:
    from transformers import AutoConfig

    normalise = read_settings(folder).get("do_normalize", True)
    settings = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    settings.do_normalize = normalise
    return settings


def read_weights(folder: Path, names: Mapping[str, str]) -> dict[str, Tensor]:
    """Those of the tensors that the checkpoint has, each under the name that `names` gives it."""
    from safetensors import SafetensorError, safe_open

    weights = {}
    for path in weight_files(folder):
        try:
            with safe_open(path, framework="pt") as stored:
                for name in names.keys() & stored.keys():
                    weights[names[name]] = stored.get_tensor(name).to(torch.float32, copy=True)
        except (SafetensorError, OSError) as error:
            raise ModelError(f"{path} is damaged: {error}") from error
    return weights


def _fill(model: nn.Module, folder: Path, prefixes: tuple[str, ...]) -> None:
    names: dict[str, str] = {}
    for name in model.state_dict():
        # Checkpoints from before torch 2.1 name the two parts of weight normalisation otherwise.
        old = name.replace("parametrizations.weight.original0", "weight_g")
        old = old.replace("parametrizations.weight.original1", "weight_v")
        names |= {prefix + form: name for prefix in prefixes for form in (name, old)}
    try:
        model.load_state_dict(read_weights(folder, names), strict=False, assign=True)
    except RuntimeError as error:
        cause = str(error).splitlines()[-1].strip()
        raise ModelError(f"the weights in {folder} don't fit its config.json: {cause}") from error
