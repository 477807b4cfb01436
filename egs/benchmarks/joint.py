"""What joint decoding adds to its first pass and to the decoder's own guess, and what it costs.

python -m egs.benchmarks.joint [--model zh-large] [--set everyday/test] [--every 6] [--guess]

The encoder runs once for all the rows, and its time is in each. `--save` keeps the transcripts.
"""

import json
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import mean

from asr import Recognizer
from asr.decoding.joint.opinion import guess
from asr.frames import FRAME_SECONDS
from asr.spoken import Stretch
from egs.benchmarks.harness import clips, header, parser, row
from egs.benchmarks.peers import by_kind, kinds_of


def main() -> None:
    options = parser(__doc__)
    options.set_defaults(set="everyday/test", every=6)
    options.add_argument("--model", default="zh-large")
    options.add_argument("--guess", action="store_true", help="also run the decoder alone")
    options.add_argument("--save", type=Path)
    args = options.parse_args()
    recognizer = Recognizer.load(args.model, threads=1)
    transcriber, join = recognizer.transcriber, recognizer.language.join
    judges = replace(transcriber.joint.judges, proofreader=None)
    unread = replace(transcriber, joint=replace(transcriber.joint, judges=judges))

    def decoder_alone(stretch: Stretch) -> str:
        decoder = transcriber.joint.judges.decoder
        hints = [systems["first pass"](stretch)]
        return decoder.text(guess(decoder, decoder.listen(stretch.acoustics.hidden), hints))

    systems: dict[str, Callable[[Stretch], str]] = {
        "first pass": lambda stretch: join(transcriber.first_pass.best(stretch).texts),
        **({"the decoder's guess": decoder_alone} if args.guess else {}),
        "not proofread": lambda stretch: join(unread.best(stretch).texts),
        "joint": lambda stretch: join(transcriber.best(stretch).texts),
    }
    chosen, records, seconds = clips(args), [], 0.0
    spent = dict.fromkeys(systems, 0.0)
    for clip in chosen:
        began = time.process_time()
        stretches = list(recognizer.stretches(clip.audio))
        encoding = time.process_time() - began
        seconds += sum(len(stretch.features.energy) for stretch in stretches) * FRAME_SECONDS
        records.append({"audio": str(clip.audio)})
        for name, transcribe in systems.items():
            began = time.process_time()
            records[-1][name] = join(list(map(transcribe, stretches)))
            spent[name] += encoding + time.process_time() - began

    kinds = kinds_of(args.data / "zh" / f"{args.set}.tsv")[:: args.every]
    header("system", "CER", *dict.fromkeys(kinds), "times real time, one core")
    for name in systems:
        heard = [record[name] for record in records]
        rates = by_kind(kinds, [clip.text for clip in chosen], heard).values()
        row(name, *(f"{x:.1f}" for x in (mean(rates), *rates, seconds / spent[name])))
    if args.save:
        lines = (json.dumps(x | {"text": x["joint"]}, ensure_ascii=False) + "\n" for x in records)
        args.save.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
