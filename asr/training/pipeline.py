"""The acoustic stage: features, alignment, training and export, each resumed where it stopped."""

import shutil
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from asr.corpora import load_info, load_split
from asr.features import OWN_ENCODER, band_centres
from asr.model.folder import ModelFolder, update_info
from asr.model.network import network_inputs
from asr.pretrained.config import EncoderConfig
from asr.pretrained.encoder import load_encoder
from asr.pretrained.source import MANIFEST
from asr.training.augment import Augmenter
from asr.training.checkpoints import Checkpoints
from asr.training.config import PRESETS, AcousticConfig
from asr.training.data.aligning import CorpusAligner
from asr.training.data.batches import Batches, Layer
from asr.training.data.extraction import cache_features, cache_noise, cache_scenes, row_settings
from asr.training.data.stamps import revision, stamp_of
from asr.training.data.store import SPECTRUM, FeatureStore
from asr.training.devices import Place, placed
from asr.training.frozen_states import cache_encoded, cache_teacher, pretrained_encoder
from asr.training.network import Design, Network, dct
from asr.training.network.export import export_network, load_network
from asr.training.objective import Objective
from asr.training.sources import own_files, source_files
from asr.training.trainer import Trainer
from asr.training.transfer import same_sounds, transfer
from asr.units import UNITS
from lexicons.errors import ToneasrError
from lexicons.language import get_language
from lexicons.support.atomic import replacing

_MOST_NOISE_CLIPS = 320
_CALIBRATION_FRAMES = 2_000


class AcousticRun:
    """Constructing one fills the caches under `work`; `train` does the rest."""

    def __init__(self, corpus: Path, work: Path, config: AcousticConfig, place: Place) -> None:
        if config.loss == "graph":
            from asr.search.k2.loading import load_backend

            load_backend()  # so that a missing k2 is reported before the features are made
        info = load_info(corpus)
        self.language = get_language(info.language)
        start = ModelFolder.open(config.init) if config.init else None
        foreign = start is not None and not same_sounds(start.language, self.language)
        if start is not None:
            units = config.units if foreign else start.info.unit_kind
            config = replace(config, features=start.info.features, units=units)
        self.config, self._corpus, self._work, self._place = config, corpus, work, place
        self._code = info.language

        splits = [name for name in ("train", "dev") if info.splits[name].utterances]
        if "train" not in splits:
            raise ToneasrError(f"{corpus}: no training clips")
        aligner = CorpusAligner(corpus, work, self.language)
        for split in splits:
            cache_features(corpus, split, work, config.features)
        clips = min(_MOST_NOISE_CLIPS, 8 + int(info.splits["train"].seconds / 60))
        self._noise = cache_noise(work, config.features, clips, config.scenes)
        self.stores = {s: FeatureStore(work, s) for s in splits if aligner.cache(s).offsets[-1]}
        if "train" not in self.stores:
            raise ToneasrError(f"{corpus}: no training clip is long enough for its text")
        train = self.stores["train"]
        train.scenes = cache_scenes(corpus, work, train.frames, config.scenes)

        torch.manual_seed(config.seed)
        self._encoder = pretrained_encoder(config.features.encoder)
        if self._encoder is not None and config.encoder_mode != "tuned":
            self._encoder.in_precision(place.dtype)
        self._layers = {split: self._cached_layers(split) for split in self.stores}
        if start is None or foreign:
            spoken = (s for clip in load_split(corpus, "train") for s in clip.syllables)
            self.units = UNITS[config.units].learn(self.language, spoken, config.pieces)
        else:
            self.units = start.units()
        self.design = self._design(start)
        self._graph_loss = None
        if config.loss == "graph":
            from asr.training.k2_loss import GraphLoss

            self._graph_loss = GraphLoss(self.language, self.units)
            train.syllables = self._graph_loss.cache(corpus, "train", work, train)
        self.network = Network(self.design, self.units.symbols, config.dropout)
        if start is not None and foreign:
            transfer(start, self.network, self.units.symbols, self.language)
        elif start is not None:
            self.network.load_state_dict(load_network(start).state_dict())

    def batches(self, split: str) -> Batches:
        store, contours = self.stores[split], list(self.language.contours)
        layers, rank, ranks = self._layers[split], self._place.rank, self._place.ranks
        return Batches(store, self._noise, self.units, contours, self.config, layers, rank, ranks)

    def trainer(self) -> Trainer:
        config, teacher = self.config, self._layers["train"].get("teacher")
        live = None if config.encoder_mode == "cached" else self._encoder
        if live is not None:
            live.requires_grad_(config.encoder_mode == "tuned")
        width = teacher.table.info["columns"] if teacher else 0
        objective = Objective(
            self.network, self.design.bands, self._augmenter(), live, width, self._graph_loss
        )
        return Trainer(objective, config, self._place)

    def checkpoints(self) -> Checkpoints:
        config, store = self.config, self.stores["train"]
        layers = [layer.table for layer in self._layers["train"].values()]
        tables = [store.frames, store.syllables, *layers, *store.scenes]
        stamps = [table.info["stamp"] for table in tables]
        contents = revision(self._work, "sources", source_files(config))
        return Checkpoints(self._work, stamp_of([*config.stamped(), *stamps, *contents]))

    def export(self, folder: Path) -> None:
        features, encoder = self.config.features, self.config.features.encoder
        if encoder and self._encoder and self.config.encoder_mode == "tuned":
            self._encoder.draw_back(load_encoder(encoder), *self.config.encoder_change)
        export_network(self.network, self._sample(), folder)
        if encoder is not None and self._keep_encoder(encoder, folder / OWN_ENCODER):
            features = replace(features, encoder=replace(encoder, name=OWN_ENCODER, decoder=False))
        update_info(
            folder,
            language=self._code,
            features=asdict(features),
            units={"kind": self.config.units, "symbols": list(self.units.symbols)},
            network=asdict(self.design),
        )

    def _keep_encoder(self, config: EncoderConfig, target: Path) -> bool:
        """Store the encoder in the model if it was tuned, by this run or an earlier one."""
        source = Path(config.name).expanduser()
        if self._encoder is not None and self.config.encoder_mode == "tuned":
            from asr.pretrained.export import export_encoder

            export_encoder(self._encoder, target)
        elif (source / MANIFEST).is_file():
            with replacing(target) as draft:
                draft.mkdir()
                for file in own_files(config):
                    shutil.copyfile(file, draft / file.name)
        else:
            return False
        return True

    def _design(self, start: ModelFolder | None) -> Design:
        config, features, contours = self.config, self.config.features, len(self.language.contours)
        if start is not None:
            return replace(Design.from_json(start.info.network), contours=contours)
        encoded = 0
        if self._encoder is not None and features.encoder is not None:
            encoded = self._encoder.width * len(features.encoder.layers)
        return Design(PRESETS[config.preset], config.fusion, features.cepstra, contours, encoded)

    def _cached_layers(self, split: str) -> dict[str, Layer]:
        config, encoder, layers = self.config, self.config.features.encoder, {}
        if self._encoder is not None and encoder is not None and config.encoder_mode == "cached":
            frames, folder = self.stores[split].frames, self._work / "encoded" / split
            layers["encoded"] = cache_encoded(frames, self._encoder, encoder, folder, self._place)
        if config.teacher and split == "train":
            teacher, work = ModelFolder.open(config.teacher), self._work / "teacher"
            frames, features = self.stores[split].frames, teacher.info.features
            if row_settings(features) != row_settings(config.features):
                frames = cache_features(self._corpus, split, work, features)
            layers["teacher"] = cache_teacher(frames, teacher, work / "states", self._place)
        return layers

    def _augmenter(self) -> Augmenter:
        features = self.config.features
        banks: list[NDArray[np.float64]] = [band_centres(features.cepstra)]
        if features.encoder is not None:
            from asr.pretrained.rows import mel_centres

            banks += filter(len, [mel_centres(features.encoder)])
        rows = np.concatenate([self._noise.read(clip) for clip in range(len(self._noise))])
        noise = torch.from_numpy(rows[:, SPECTRUM:][:, : sum(map(len, banks))]).float()
        noise[:, : features.cepstra] = noise[:, : features.cepstra] @ dct(features.cepstra)
        return Augmenter(self.config.augment, banks, noise.to(self._place.device))

    def _sample(self) -> dict[str, Tensor]:
        """A few training clips joined, as the graph's inputs."""
        store = self.stores["train"]
        numbers = np.random.default_rng(0).permutation(np.flatnonzero(store.syllables.lengths))
        clips = [network_inputs(store.features(number)) for number in numbers[:16]]
        sample = {
            name: torch.from_numpy(np.concatenate([c[name] for c in clips])[:_CALIBRATION_FRAMES])
            for name in clips[0]
        }
        if self._encoder is not None:
            with torch.no_grad():
                sample["encoded"] = self._encoder.cpu()(sample.pop("rows")[None])[0]
        return sample


def train_acoustic(corpus: Path, work: Path, model: Path, config: AcousticConfig) -> None:
    """Write `acoustic.onnx` and its keys of `model.json`. Under torchrun every process calls it."""
    with placed(config) as place:
        if place.rank:
            place.wait()  # for the first process to fill the caches
        run = AcousticRun(corpus, work, config, place)
        if not place.rank:
            place.wait()
        dev = run.batches("dev") if "dev" in run.stores else None
        run.trainer().run(run.batches("train"), dev, run.checkpoints())
    if not place.rank:
        run.export(model)
