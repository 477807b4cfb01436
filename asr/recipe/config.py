"""What a recipe's TOML file may say."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from asr.corpora.config import CorpusConfig
from asr.lm.config import LmConfig
from asr.pretrained.config import ProofreaderConfig
from asr.recipe.settings import Builder, ConfigError, override, read_settings
from asr.training.config import AcousticConfig
from asr.training.fitting.tones import ToneConfig
from lexicons.language import LANGUAGES


@dataclass(frozen=True, slots=True)
class TextSource:
    path: Path  # a text file, plain or compressed, or a folder of `*.txt*` files
    credit: str = ""
    weight: float | None = None  # its share; unless every source has one, they are tuned on dev

    def __post_init__(self) -> None:
        if self.weight is not None and not self.weight > 0:
            raise ConfigError(f"weight must be above 0, not {self.weight}")


@dataclass(frozen=True, slots=True)
class TextConfig:
    """What the language model learns from, besides the training transcripts."""

    sources: tuple[TextSource, ...] = ()
    skip_transcripts: tuple[str, ...] = ()  # corpus sources that are not running text, by name
    adapt: bool = True  # when fine-tuning, lay the text over the language model of `init`
    base: Path | None = None  # otherwise lay it over this one: an ARPA file or a folder


@dataclass(frozen=True, slots=True)
class CardConfig:
    description: str = ""
    licence: str = ""  # a Hugging Face licence id, such as cc-by-sa-4.0
    notes: str = ""  # shown under the scores
    credits: tuple[str, ...] = ()  # besides those of the sources


@dataclass(frozen=True, slots=True)
class Recipe:
    name: str = "model"
    language: str = "zh"
    shares: str = ""  # a bundled model whose lexicon and language model serve this one too
    rescorer: str = "maxent"  # the model's default, whose weight is tuned
    proofreader: ProofreaderConfig | None = None  # for joint decoding
    corpus: CorpusConfig = field(default_factory=CorpusConfig)
    acoustic: AcousticConfig = field(default_factory=AcousticConfig)
    text: TextConfig = field(default_factory=TextConfig)
    lm: LmConfig = field(default_factory=LmConfig)
    tones: ToneConfig = field(default_factory=ToneConfig)
    card: CardConfig = field(default_factory=CardConfig)

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise ConfigError("name is empty")
        encoder = self.acoustic.features.encoder
        if self.proofreader and not self.acoustic.init and not (encoder and encoder.decoder):
            raise ConfigError("a proofreader needs acoustic.features.encoder.decoder = true")
        if self.language not in LANGUAGES.built_in:
            LANGUAGES[self.language]  # raises, with the choices, unless a plug-in has it


def load_recipe(
    path: Path,
    overrides: Sequence[str] = (),
    data: Path | None = None,
) -> Recipe:
    """`overrides` are `key=value`. `data` is what `{data}` stands for at the start of a path."""
    settings = read_settings(path)
    for assignment in overrides:
        override(settings, assignment)
    return Builder(path, data).build(Recipe, settings)
