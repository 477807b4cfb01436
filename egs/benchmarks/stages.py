"""Where decoding's CPU time goes, on one core.

OPENBLAS_NUM_THREADS=1 python -m egs.benchmarks.stages [--model M] [--every 4]
"""

import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from asr import Recognizer
from asr.audio import read_audio
from asr.audio.cutting import cut, is_steady
from asr.features import extract
from asr.frames import SAMPLE_RATE
from asr.lattice.paths import best_path
from asr.model import DEFAULT_MODEL
from asr.outputs.json_lines import JsonWriter
from asr.result import Result
from asr.spoken import Stretch
from egs.benchmarks.harness import HELLO, clips, header, parser, row
from tone.trackers import TRACKERS


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--model", default=DEFAULT_MODEL)
    args = options.parse_args()
    recognizer = Recognizer.load(args.model, threads=1)
    recognizer.decode(HELLO)
    transcriber, weights = recognizer.transcriber, recognizer.weights
    settings = recognizer.model.info.features
    spent: dict[str, float] = defaultdict(float)

    def timed(stage: str, function: Callable[..., Any], *arguments: Any) -> Any:
        began = time.process_time()
        result = function(*arguments)
        spent[stage] += time.process_time() - began
        return result

    seconds = 0.0
    for clip in clips(args):
        samples = timed("read and resample", read_audio, clip.audio)
        seconds += len(samples) / SAMPLE_RATE
        for piece in timed("cut", list, cut([samples])):
            timed("cut", is_steady, piece.samples)
            features = timed("MFCC", extract, piece.samples, settings)
            timed(
                "F0", TRACKERS[recognizer.model.info.features.tracker], piece.samples, SAMPLE_RATE
            )
            stretch = Stretch(0, features, timed("network", recognizer.acoustic, features))
            [lattice] = timed("search", transcriber.search, [stretch.acoustics.log_probs], weights)
            lattice = timed("rescoring", recognizer.rescore, lattice, stretch)
            path = timed("search", best_path, lattice, weights)
            _, words = timed("times, tones and confidence", transcriber.words, path, stretch)
            timed("JSON", list, JsonWriter(recognizer.language)([Result("", "", words, 0)]))
    spent["MFCC"] -= spent["F0"]  # `extract` makes both
    header("stage", "CPU seconds for 1000 s of audio")
    for stage, cost in (*spent.items(), ("all", sum(spent.values()))):
        row(stage, f"{1000 * cost / seconds:.2f}")


if __name__ == "__main__":
    main()
