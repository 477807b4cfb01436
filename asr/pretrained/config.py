"""Which pretrained models to use."""

from dataclasses import dataclass, field

from lexicons.errors import ToneasrError

WINDOW_FRAMES = 3000  # Whisper's positions end at 30 s; longer input is encoded window by window


@dataclass(frozen=True, slots=True)
class EncoderConfig:
    name: str  # a Hugging Face repo id or a folder
    layers: tuple[int, ...]  # counted from 1; 0 is the convolutional output
    revision: str = "main"  # of the repo
    # Whisper's own decoder helps to choose the words. Training's stamps, made from `repr`, omit it.
    decoder: bool = field(default=False, repr=False)

    def __post_init__(self) -> None:
        layers = self.layers
        listed = isinstance(layers, list | tuple) and len(layers) > 0
        if not listed or any(type(layer) is not int or layer < 0 for layer in layers):
            raise ToneasrError(f"encoder layers must be a list of numbers from 0, not {layers!r}")
        object.__setattr__(self, "layers", tuple(layers))  # JSON and TOML give a list


@dataclass(frozen=True, slots=True)
class ProofreaderConfig:
    name: str  # a Hugging Face repo id or a folder, of a BERT whose tokens are the language's
    revision: str = "main"
