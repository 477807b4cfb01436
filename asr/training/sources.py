"""The files, besides the corpus, that a trained network depends on. Listing them needs no torch."""

from collections.abc import Iterator
from pathlib import Path

from asr.model.folder import ModelFolder
from asr.model.network import GRAPH_FILE
from asr.pretrained.config import EncoderConfig
from asr.training.config import AcousticConfig


def source_files(config: AcousticConfig) -> Iterator[Path]:
    """The weights of `init`, `teacher` and the encoder, and the scenes' recordings."""
    for name in filter(None, (config.init, config.teacher)):
        model = ModelFolder.open(name)
        yield model.path / GRAPH_FILE
        yield from own_files(model.info.features.encoder)
    if not config.init:  # whose features replace the recipe's
        yield from own_files(config.features.encoder)
    yield from config.scenes.files()


def own_files(encoder: EncoderConfig | None) -> list[Path]:
    """Those of an encoder that is a folder. One on the hub is known by its name and revision."""
    folder = encoder and Path(encoder.name).expanduser()
    return sorted(filter(Path.is_file, folder.glob("*"))) if folder else []
