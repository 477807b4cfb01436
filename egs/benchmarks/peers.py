"""Error rates and whole-process speed of our models and of faster-whisper, in one run.

python -m egs.benchmarks.peers [--set everyday/test] [--models zh-base] [--peers tiny base]

Where the set has a `kind` column, CER is the mean of its kinds. Transcripts are kept in CACHE.
"""

import csv
import re
import sys
from pathlib import Path
from statistics import mean

import numpy as np
import soundfile

from asr.audio import read_audio
from asr.frames import SAMPLE_RATE
from asr.model import DEFAULT_MODEL
from asr.scoring import text_error_rate
from egs.benchmarks.harness import HELLO, TONEASR, clips, header, parser, row, run, texts
from lexicons.language import get_language

PEER = [sys.executable, Path(__file__).with_name("whisper_peer.py")]


def han_only(lines: list[str]) -> list[str]:
    """So that no system is charged for how it spells a word in letters."""
    return [re.sub("[A-Za-z]+", " ", line) for line in lines]


def kinds_of(table: Path) -> list[str]:
    with table.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [row.get("kind", "all") for row in rows]


def by_kind(kinds: list[str], said: list[str], heard: list[str]) -> dict[str, float]:
    pairs = np.array([han_only(said), han_only(heard)], object)
    return {
        kind: text_error_rate(*pairs[:, np.equal(kinds, kind)].tolist(), get_language("zh")).percent
        for kind in dict.fromkeys(kinds)
    }


def main() -> None:
    options = parser(__doc__)
    options.set_defaults(set="everyday/test")
    options.add_argument("--models", nargs="*", default=[DEFAULT_MODEL])
    options.add_argument("--peers", nargs="*", default=["tiny"])
    options.add_argument("--threads", type=int, default=2)
    options.add_argument("--cache", type=Path, default=Path("exp/peers"))
    options.add_argument("--reuse", action="store_true", help="score kept transcripts, untimed")
    options.add_argument(
        "--joined", action="store_true", help="one long recording, and the peers' batched pipeline"
    )
    args = options.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    chosen = clips(args)
    files, said = [clip.audio for clip in chosen], [clip.text for clip in chosen]
    kinds = kinds_of(args.data / "zh" / f"{args.set}.tsv")[:: args.every]
    sounds = [read_audio(file) for file in files]
    if args.joined:
        sounds = [np.concatenate([np.pad(sound, (0, SAMPLE_RATE // 2)) for sound in sounds])]
        files, said, kinds = [args.cache / "joined.wav"], ["".join(said)], ["all"]
        soundfile.write(files[0], sounds[0], SAMPLE_RATE)
    seconds = sum(map(len, sounds)) / SAMPLE_RATE
    print(f"{args.set}: {len(chosen)} clips, {seconds:.0f} s, {args.threads} threads\n")

    batched = ["--batched"] * args.joined
    systems = {size: [*PEER, size, "--cache", args.cache, *batched] for size in args.peers}
    systems |= {name: [*TONEASR, "decode", "-f", "json", "--model", name] for name in args.models}
    header("system", "CER", *dict.fromkeys(kinds), "seconds", "speed", "MB")
    for name, command in systems.items():
        saved = args.cache / f"{Path(name).name}.{args.set.replace('/', '-')}.jsonl"
        timing = ["", "", ""]
        if args.reuse and saved.exists() and not args.joined:
            output = saved.read_text(encoding="utf-8")
        else:
            command += ["--threads", args.threads]
            run([*command, HELLO])  # converts or compiles, and fills the disk cache
            done = run([*command, *files])
            output, speed = done.stdout, seconds / done.seconds
            timing = [f"{done.seconds:.1f}", f"{speed:.1f}×", f"{done.megabytes:.0f}"]
            if args.every == 1 and not args.joined:
                saved.write_text(output, encoding="utf-8")
        rates = by_kind(kinds, said, texts(output, files)).values()
        label = f"faster-whisper {name}" if name in args.peers else name
        row(label, *(f"{rate:.1f}" for rate in (mean(rates), *rates)), *timing)


if __name__ == "__main__":
    main()
