"""A recipe's output folder, and its record of which stages are done."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from asr.audio.finding import visible_files
from asr.corpora import Utterance, load_info, load_split
from asr.model.folder import INFO, read_info
from asr.runtime.formats import check_format
from asr.training.data.stamps import digest_of
from lexicons.errors import ToneasrError
from lexicons.support.atomic import write_text

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Workspace:
    root: Path
    prepared: Path | None = None  # a corpus that `toneasr prepare` made elsewhere

    @property
    def corpus(self) -> Path:
        return self.prepared or self.root / "corpus"

    @property
    def model(self) -> Path:
        return self.root / "model"

    @property
    def score(self) -> Path:
        return self.root / "score"

    def fingerprint(self) -> str:
        return load_info(self.corpus).fingerprint

    def training_speech(self) -> Iterator[Utterance]:
        return chain(load_split(self.corpus, "heldout"), load_split(self.corpus, "train"))

    def has_key(self, key: str) -> bool:
        """Whether a stage has written this into `model.json`."""
        return (self.model / INFO).exists() and key in read_info(self.model)

    def stamp(self, stage: str) -> str:
        """What the stage last finished from, or an empty string."""
        return self._records().get(stage, "")

    def record(self, stage: str, stamp: str) -> None:
        stages = {**self._records(), stage: stamp}
        content = json.dumps({"format": FORMAT, "stages": stages}, indent=1)
        write_text(self.root / "stages.json", content + "\n")

    def model_digest(self, *patterns: str) -> str:
        """Of the contents of these parts of the model, so that a copied folder stays done."""
        parts = (path for pattern in patterns for path in sorted(self.model.glob(pattern)))
        return digest_of(
            f for part in parts for f in (visible_files(part) if part.is_dir() else [part])
        )

    def inputs_at(self, path: Path) -> Iterator[Path]:
        """The file, or those in the folder. Our own outputs aren't inputs."""
        ours, path = self.root.resolve(), path.resolve()
        for file in visible_files(path) if path.is_dir() else [path]:
            if file.exists() and not (file.is_relative_to(ours) and ours.is_relative_to(path)):
                yield file

    def file_states(self, path: Path) -> Iterator[tuple[str, int, int]]:
        """The name, size and time of each input at `path`."""
        for file in self.inputs_at(path):
            state = file.stat()
            yield file.name, state.st_size, int(state.st_mtime)

    def _records(self) -> Mapping[str, str]:
        path = self.root / "stages.json"
        if not path.exists():
            return {}
        try:
            content = json.loads(path.read_text(encoding="utf-8"))
            check_format(path, content["format"], FORMAT)
            return dict(content["stages"])
        except (ValueError, KeyError, TypeError):
            raise ToneasrError(f"{path}: damaged: delete it to run every stage again") from None
