"""Batches as a pure function of the step, so that a resumed or distributed run sees the same."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr.frames import FRAME_SECONDS, STEP_FRAMES
from asr.training.config import AcousticConfig, AugmentConfig
from asr.training.data.examples import Cut, Cutter
from asr.training.data.store import CHOICE, HERTZ, KIND, RIME, SPECTRUM, START, STOP, FeatureStore
from asr.training.data.tables import Table
from asr.units import Units
from tone.pitch import DELTA_DELTA, PITCH_DIM, REGISTER, REGISTER_SCALE, PitchTrack, pitch_stream

Arrays = dict[str, NDArray[Any]]
IGNORED = -100  # a target that costs nothing
WARPS = 31  # frequency warps, evenly spaced in log ratio; the middle one changes nothing
_LENGTHS = (128, 320, 512, 512, 768, 768, 1024)  # frames; the buckets that batches come in
_LONE_LENGTH = 96
_ONSET_BLUR = np.array([0.2, 0.65, 1, 0.65, 0.2], np.float32)
_SHORTEST_CHARGED = 200  # frames that a shorter example counts as, which bounds a batch's rows


class Layer(NamedTuple):
    """Rows cached beside the features, one for every `stride` frames."""

    table: Table
    stride: int


class Batches:
    """`batches[step]` is this process's share of that step's batch.

    rows (batch, frames, n): MFCC, then a pretrained encoder's input.  pitch: the pitch stream.
    lengths: real frames.  warp: a number below `WARPS`.  onset, speech: (batch, frames) targets.
    units, counts: CTC targets.  windows (batch, units, 2): the steps that each may be emitted in.
    step_units, contours: (batch, steps) targets.  share: of the whole batch's padded steps, one.
    """

    def __init__(
        self,
        store: FeatureStore,
        noise: Table,
        units: Units,
        contours: Sequence[str],
        config: AcousticConfig,
        layers: Mapping[str, Layer],
        rank: int = 0,
        ranks: int = 1,
    ) -> None:
        self._store, self._noise, self._config, self._layers = store, noise, config, layers
        self._rank, self._ranks = rank, ranks
        self._cutter = Cutter(store)
        self._spellings = [units.spell(phones, contour) for phones, contour in store.kinds]
        self._contours = [contours.index(contour) for _, contour in store.kinds]

    def __len__(self) -> int:
        return self._config.steps

    def __getitem__(self, step: int) -> Arrays:
        augment, seed = self._config.augment, self._config.seed
        rng = np.random.default_rng([seed, step])
        lone = rng.random() < augment.lone_syllables
        frames = _LONE_LENGTH if lone else int(rng.choice(_LENGTHS))
        count = self._config.batch_seconds / FRAME_SECONDS / max(frames, _SHORTEST_CHARGED)
        count = max(round(count), self._ranks)
        examples = [
            self._drawn(np.random.default_rng([seed, step, row]), augment, frames, lone)
            for row in range(self._rank, count, self._ranks)
        ]
        share = np.array(self._ranks * STEP_FRAMES / (count * frames), np.float32)
        return _collated(examples, frames) | {"share": share}

    def in_order(self, most: int) -> Iterator[Arrays]:
        """Up to `most` whole utterances, unchanged, in batches of like length."""
        aligned = np.flatnonzero(self._store.syllables.lengths)
        chosen = aligned[:: math.ceil(len(aligned) / most)]
        chosen = chosen[np.argsort(self._store.frames.lengths[chosen])]
        for group in np.array_split(chosen, math.ceil(len(chosen) / 32)):
            examples = [
                self._example(self._store.frames, self._cutter.whole(n), 1.0) for n in group
            ]
            frames = -(-len(examples[-1]["rows"]) // 128) * 128
            yield _collated(examples, frames) | {"share": np.array(1, np.float32)}

    def _drawn(
        self, rng: np.random.Generator, augment: AugmentConfig, frames: int, lone: bool
    ) -> Arrays:
        change = augment.tempo * rng.triangular(-1, 0, 1)
        tempo = math.exp(2 * change if lone else change + augment.haste)
        room = int(frames * tempo) - 1
        cuts: list[Cut] = []
        if rng.random() >= augment.non_speech:
            spliced = rng.random() < augment.splice
            cuts = (
                self._cutter.lone(rng, room) if lone else self._cutter.running(rng, room, spliced)
            )
        if not cuts:
            return self._non_speech(rng, frames)
        table, scenes = self._store.frames, self._store.scenes
        if scenes and not lone and rng.random() < self._config.scenes.share:
            table = scenes[rng.integers(len(scenes))]
        gaps = rng if rng.random() < augment.pitch_gaps else None
        example = self._example(table, cuts, tempo, gaps)
        warp = rng.integers(WARPS)
        example["warp"][...] = warp
        pitch = example["pitch"]
        pitch[:, : DELTA_DELTA + 1] *= math.exp(augment.pitch_range * rng.uniform(-1, 1))
        pitch[:, REGISTER] += (
            augment.warp * (warp / (WARPS // 2) - 1 + rng.normal(0, 0.4)) / REGISTER_SCALE
        )
        return example

    def _non_speech(self, rng: np.random.Generator, frames: int) -> Arrays:
        """A sound that is not speech, or the real background before someone starts to speak."""
        (clip,) = self._cutter.whole(int(rng.integers(len(self._store))))
        quiet = clip.syllables[0, START] - 10 if len(clip.syllables) else 0
        if quiet > 30 and rng.random() < 0.3:
            rows = self._store.frames.read(clip.utterance, 0, min(quiet, frames))
        else:
            rows = self._noise.read(int(rng.integers(len(self._noise))))
            rows = rows[rng.integers(max(len(rows) - frames, 1)) :][:frames]
        example = self._labelled(rows[: len(rows) // STEP_FRAMES * STEP_FRAMES], [], None)
        for name, (table, stride) in self._layers.items():
            example[name] = np.zeros((len(example["rows"]) // stride, table.info["columns"]), "f2")
        return example

    def _example(
        self,
        features: Table,
        cuts: Sequence[Cut],
        tempo: float,
        gaps: np.random.Generator | None = None,
    ) -> Arrays:
        starts = np.cumsum([0] + [cut.stop - cut.start for cut in cuts])
        frames = -(-math.ceil(starts[-1] / tempo) // STEP_FRAMES) * STEP_FRAMES
        source = np.minimum(((np.arange(frames) + 0.5) * tempo).astype(int), starts[-1] - 1)
        rows = np.concatenate([features.read(*cut[:3]) for cut in cuts])[source]
        syllables = np.concatenate([cut.syllables for cut in cuts])
        shifts = np.repeat(starts[:-1], [len(cut.syllables) for cut in cuts])[:, None]
        syllables[:, START : STOP + 1] = np.rint((syllables[:, START : STOP + 1] + shifts) / tempo)
        example = self._labelled(rows, syllables.tolist(), gaps)
        for name, (table, stride) in self._layers.items():
            blocks, places, held = [], [], 0
            for cut in cuts:
                first = cut.start // stride
                blocks.append(table.read(cut.utterance, first, -(-cut.stop // stride)))
                places.append(np.arange(cut.start, cut.stop) // stride - first + held)
                held += len(blocks[-1])
            example[name] = np.concatenate(blocks)[np.concatenate(places)[source[1::stride]]]
        return example

    def _labelled(
        self,
        rows: NDArray[np.float16],
        syllables: list[list[int]],
        gaps: np.random.Generator | None,
    ) -> Arrays:
        frames = len(rows)
        hertz = rows[:, HERTZ].astype(np.float64)
        if gaps is not None:  # as when noise defeats the tracker
            for start in gaps.integers(frames, size=1 + frames // 50):
                hertz[start : start + gaps.integers(3, 16)] = 0
        onset = np.zeros(frames + 1, np.float32)
        frame_units, contours = np.zeros(frames, np.int64), np.full(frames, IGNORED)
        units: list[int] = []
        choices: list[int] = []
        windows: list[tuple[int, int]] = []
        for syllable in syllables:
            start, rime, end = syllable[START], syllable[RIME], syllable[STOP]
            spelling = self._spellings[syllable[KIND]]
            onset[start] = 1
            frame_units[start:rime], frame_units[rime:end] = spelling[0], spelling[:2][-1]
            contours[start:end] = self._contours[syllable[KIND]]
            units += spelling
            choices += (syllable[CHOICE:] + [0] * len(spelling))[: len(spelling)]
            windows += [((start - 1) // STEP_FRAMES, end // STEP_FRAMES)] * len(spelling)
        middles = slice(STEP_FRAMES // 2, None, STEP_FRAMES)
        return {
            "rows": rows[:, SPECTRUM:],
            "pitch": pitch_stream(PitchTrack.from_measured(hertz)).reshape(frames, PITCH_DIM),
            "lengths": np.array(frames),
            "warp": np.array(WARPS // 2),
            "onset": np.convolve(onset, _ONSET_BLUR)[2:-3].clip(0, 1),
            "speech": contours != IGNORED,
            "step_units": frame_units[middles],
            "contours": contours[middles],
            "units": np.array(units, np.int64),
            "choices": np.array(choices, np.int64),
            "counts": np.array(len(units)),
            "windows": np.array(windows, np.int64).reshape(-1, 2),
        }


def _collated(examples: Sequence[Arrays], frames: int) -> Arrays:
    first, batch = examples[0], {}
    most_units = max(1, *(len(example["units"]) for example in examples))
    for name, sample in first.items():
        if not sample.ndim:
            batch[name] = np.stack([example[name] for example in examples])
            continue
        by_unit = name in ("units", "choices", "windows")
        length = most_units if by_unit else frames * len(sample) // len(first["rows"])
        batch[name] = np.zeros((len(examples), length, *sample.shape[1:]), sample.dtype)
        if name in ("step_units", "contours"):
            batch[name][:] = IGNORED
        for row, example in enumerate(examples):
            batch[name][row, : len(example[name])] = example[name]
    return batch
