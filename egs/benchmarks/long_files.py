"""Speed and memory of `toneasr decode` on one short file, a batch, and long recordings.

python -m egs.benchmarks.long_files [--model M] [--minutes 10 120]
"""

import tempfile
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import soundfile

from asr.audio import read_audio
from asr.frames import SAMPLE_RATE
from asr.model import DEFAULT_MODEL
from egs.benchmarks.harness import TONEASR, clips, header, parser, row, run


def write_long(path: Path, files: Sequence[Path], seconds: float) -> Path:
    """The files end to end, again and again."""
    left = round(seconds * SAMPLE_RATE)
    with soundfile.SoundFile(path, "w", SAMPLE_RATE, 1, "PCM_16") as long:
        for file in cycle(files):
            samples = read_audio(file)[:left]
            long.write(samples.clip(-1, 1))
            if not (left := left - len(samples)):
                break
    return path


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--model", default=DEFAULT_MODEL)
    options.add_argument("--minutes", nargs="*", type=float, default=[10, 120])
    args = options.parse_args()
    files = [clip.audio for clip in clips(args)]
    decode = [*TONEASR, "decode", "--format", "json", "--model", args.model]

    def report(name: str, inputs: Sequence[Path], seconds: float, repeats: int = 1) -> None:
        runs = sorted((run([*decode, *inputs]) for _ in range(repeats)), key=lambda r: r.seconds)
        done = runs[repeats // 2]
        row(name, f"{done.seconds:.2f}", f"{seconds / done.seconds:.0f}×", f"{done.megabytes:.0f}")

    header("input", "seconds", "speed", "MB, largest process")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "long.wav")
        report("5 seconds, median of 5", [write_long(path, files, 5)], 5, repeats=5)
        total = sum(len(read_audio(file)) for file in files) / SAMPLE_RATE
        report(f"{len(files)} clips, {total / 60:.0f} minutes", files, total)
        for minutes in args.minutes:
            report(f"{minutes:g} minutes", [write_long(path, files, 60 * minutes)], 60 * minutes)


if __name__ == "__main__":
    main()
