"""Training speed and memory: feature preparation, the cost of loading batches, and corpus size.

python -m egs.benchmarks.training [--clips 100] [--steps 10]
"""

import os
import tempfile
import time
from itertools import islice
from pathlib import Path

import soundfile
from torch.utils.data import default_convert

from asr.audio import read_audio
from asr.corpora import load_info
from asr.corpora.config import CorpusConfig, Source
from asr.corpora.preparation import prepare
from asr.frames import FRAME_SECONDS, SAMPLE_RATE
from asr.training.config import AcousticConfig
from asr.training.data.extraction import cache_features
from asr.training.devices import placed
from asr.training.pipeline import AcousticRun
from egs.benchmarks.harness import TONEASR, clips, header, parser, row, run

RECIPE = Path(__file__).parents[1] / "commonvoice" / "commonvoice.toml"
BATCH_SECONDS = 60


def corpus_of(recordings: list[tuple[Path, str, str]], copies: int, folder: Path) -> Path:
    """A prepared corpus with each recording under `copies` names."""
    folder.mkdir()
    rows = ["audio\tspeaker\ttext\n"]
    for copy in range(copies):
        for path, speaker, text in recordings:
            os.link(path, folder / f"{copy}-{path.name}")
            rows.append(f"{copy}-{path.name}\t{copy}-{speaker}\t{text}\n")
    (folder / "train.tsv").write_text("".join(rows), encoding="utf-8")
    source = Source(folder / "train.tsv", split="train", heldout=0)
    prepare(CorpusConfig((source,), dev=0, test=0), "zh", folder / "corpus")
    return folder / "corpus"


def step_speeds(corpus: Path, work: Path, steps: int) -> tuple[float, float]:
    """Audio seconds a second, on batches that are ready and through the trainer's loader."""
    config = AcousticConfig(steps=steps, batch_seconds=BATCH_SECONDS)
    with placed(config) as place:
        prepared = AcousticRun(corpus, work, config, place)
        trainer, batches = prepared.trainer(), prepared.batches("train")
        ready = [default_convert(batches[step]) for step in range(steps)]
        audio = sum(int(batch["lengths"].sum()) for batch in ready) * FRAME_SECONDS
        speeds = []
        for source in (ready, ready, trainer.loader(batches, 0)):  # the first warms up
            began = time.perf_counter()
            losses = [trainer.step(step, batch) for step, batch in enumerate(source)]
            float(losses[-1]["ctc"])  # waits for a GPU
            speeds.append(audio / (time.perf_counter() - began))
    return speeds[1], speeds[2]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--clips", type=int, default=100)
    options.add_argument("--steps", type=int, default=10)
    args = options.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch, recordings = Path(name), []
        for clip in islice(clips(args, "common-voice/train"), args.clips):
            soundfile.write(
                path := scratch / f"{clip.audio.stem}.wav", read_audio(clip.audio), SAMPLE_RATE
            )
            recordings.append((path, clip.speaker, clip.text))
        corpora = [corpus_of(recordings, copies, scratch / f"x{copies}") for copies in (1, 10)]
        features = AcousticConfig().features
        cache_features(corpora[0], "train", scratch / "x1/acoustic", features)  # compiles
        began = time.perf_counter()
        cache_features(corpora[1], "train", scratch / "x10/acoustic", features)
        speed = load_info(corpora[1]).splits["train"].seconds / (time.perf_counter() - began)
        header("what", "figure")
        row("feature preparation from wav", f"{speed:.0f}x real time")
        bare, loaded = step_speeds(corpora[1], scratch / "x10/acoustic", args.steps)
        row("the bare training step", f"{bare:.0f} audio seconds a second")
        row("with data loading", f"{loaded:.0f} ({loaded / bare:.0%})")
        for corpus in corpora:
            command = [*TONEASR, "train", RECIPE, "--data", scratch, "-o", corpus.parent]
            command += ["--prepared", corpus, "--stage", "acoustic", "--set", "acoustic.steps=3"]
            peak = run([*command, "--set", f"acoustic.batch_seconds={BATCH_SECONDS}"]).megabytes
            minutes = load_info(corpus).splits["train"].seconds / 60
            row(f"peak memory, {minutes:.0f} minutes of speech", f"{peak:.0f} MB")


if __name__ == "__main__":
    main()
