"""The training loop, the same on a CPU, a GPU and under torchrun."""

import logging
import time
from collections import Counter
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from typing import Any, cast

import torch
from torch import Tensor
from torch.nn.parallel import DistributedDataParallel
from torch.utils.data import DataLoader, Dataset, default_convert

from asr.frames import FRAME_SECONDS
from asr.runtime.progress import progress
from asr.training.checkpoints import Checkpoints
from asr.training.config import AcousticConfig
from asr.training.data.batches import IGNORED, Batches
from asr.training.devices import Place
from asr.training.objective import WEIGHTS, Batch, Objective
from asr.training.optimiser import optimisers, rate_at
from lexicons.errors import ToneasrError

_DEV_UTTERANCES = 500
log = logging.getLogger(__name__)


class Trainer:
    def __init__(self, objective: Objective, config: AcousticConfig, place: Place) -> None:
        self.objective, self._config, self._place = objective.to(place.device), config, place
        self._model = DistributedDataParallel(objective) if place.ranks > 1 else objective
        self._optimisers = optimisers(
            objective, objective.pretrained, config.weight_decay, place.dtype
        )
        self._scaler = torch.GradScaler(place.device.type, enabled=place.dtype == torch.float16)
        self._trained = {n: p for n, p in objective.named_parameters() if p.requires_grad}

    def step(self, number: int, batch: Batch) -> dict[str, Tensor]:
        config = self._config
        torch.manual_seed(hash((config.seed, number, self._place.rank)) % 2**63)
        losses, _ = self._model(batch, self._place.dtype)
        total = torch.stack([WEIGHTS[name] * loss for name, loss in losses.items()]).sum()
        self._scaler.scale(total).backward()
        for optimiser in self._optimisers:
            self._scaler.unscale_(optimiser)
        torch.nn.utils.clip_grad_norm_(self._trained.values(), 2.0)
        rate = config.learning_rate * rate_at(number, config.steps)
        for optimiser in self._optimisers:
            for group in optimiser.param_groups:
                group["lr"] = rate * group.get("scale", 1.0)
            self._scaler.step(optimiser)
            optimiser.zero_grad()
        self._scaler.update()
        return {name: loss.detach() for name, loss in losses.items()}

    def run(self, batches: Batches, dev: Batches | None, checkpoints: Checkpoints) -> None:
        """Train from the latest checkpoint on, and leave the averaged weights in `objective`."""
        config, leader = self._config, self._place.rank == 0
        marks = [*range(config.checkpoint_steps, config.steps, config.checkpoint_steps)]
        marks.append(config.steps)
        averaged = [mark for mark in marks[-config.averaged :] if mark > 0.85 * config.steps]
        done = self._resume(checkpoints)
        loader = self.loader(batches, done)
        if leader:
            loader = progress(loader, "training", config.steps, done)
        totals: Counter[str] = Counter()
        seconds, since = 0.0, time.monotonic()
        for number, batch in enumerate(loader, done):
            totals.update(self.step(number, batch))
            seconds += int(batch["lengths"].sum()) * FRAME_SECONDS * self._place.ranks
            if leader and number + 1 in marks:
                figures = {f"loss/{n}": float(v) / (number + 1 - done) for n, v in totals.items()}
                figures["audio_seconds_a_second"] = seconds / (time.monotonic() - since)
                if not all(weight.isfinite().all() for weight in self._trained.values()):
                    raise ToneasrError("training diverged: lower learning_rate")
                checkpoints.save(self._state(number + 1), number + 1 in averaged)
                _report(checkpoints, number + 1, figures | (self.evaluate(dev) if dev else {}))
                totals.clear()
                done, seconds, since = number + 1, 0.0, time.monotonic()
        if leader:
            self.objective.load_state_dict(checkpoints.average(averaged), strict=False)

    @torch.no_grad()
    def evaluate(self, dev: Batches) -> dict[str, float]:
        """CTC loss a unit, and the share of spoken steps that get the wrong contour."""
        self.objective.eval()
        loss = units = wrong = steps = 0.0
        for batch in map(default_convert, dev.in_order(_DEV_UTTERANCES)):
            losses, outputs = self.objective(batch, self._place.dtype)
            loss, units = loss + float(losses["ctc"]), units + int(batch["counts"].sum())
            spoken = batch["contours"] != IGNORED
            missed = outputs.contour_log_probs.argmax(-1).cpu() != batch["contours"]
            wrong, steps = wrong + int(missed[spoken].sum()), steps + int(spoken.sum())
        self.objective.train()
        return {"dev/ctc": loss / units, "dev/contour_error": wrong / steps}

    def loader(self, batches: Batches, done: int) -> Iterable[Batch]:
        cuda, workers = self._place.device.type == "cuda", self._place.loaders(self._config.workers)
        steps = range(done, self._config.steps)
        dataset = cast(Dataset[Batch], batches)
        return DataLoader(dataset, None, sampler=steps, num_workers=workers, pin_memory=cuda)

    def _state(self, step: int) -> dict[str, Any]:
        return {
            "step": step,
            "weights": {name: weight.detach() for name, weight in self._trained.items()},
            "optimisers": [optimiser.state_dict() for optimiser in self._optimisers],
            "scaler": self._scaler.state_dict(),
        }

    def _resume(self, checkpoints: Checkpoints) -> int:
        state = checkpoints.latest()
        if state is None:
            return 0
        self.objective.load_state_dict(state["weights"], strict=False)
        for optimiser, saved in zip(self._optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
        if state["scaler"]:
            self._scaler.load_state_dict(state["scaler"])
        log.info("resuming after step %d", state["step"])
        return int(state["step"])


def _report(checkpoints: Checkpoints, step: int, figures: Mapping[str, float]) -> None:
    log.info("step %d: %s", step, ", ".join(f"{n} {v:.4g}" for n, v in figures.items()))
    if find_spec("tensorboard"):
        from torch.utils.tensorboard import SummaryWriter

        with SummaryWriter(checkpoints.folder) as board:
            for name, value in figures.items():
                board.add_scalar(name, value, step)
