"""How well `tones` times a long script that doesn't match its recording.

A table's clips are joined into one recording. A quarter of their sentences are left out of the
script, half of those in one run, and ten sentences that nobody says are put in.
"""

import random
import time
from itertools import islice

import numpy as np

from asr import Recognizer
from asr.audio import read_audio
from asr.frames import SAMPLE_RATE
from asr.model import DEFAULT_MODEL
from asr.outputs.cues import cues
from asr.outputs.syllables import syllables_of
from egs.benchmarks import harness

ADDED = 10
SLACK = 0.1  # seconds that a syllable may reach beyond its own clip


def main() -> None:
    options = harness.parser(__doc__)
    options.add_argument("--model", default=DEFAULT_MODEL)
    options.add_argument("--minutes", type=float, default=15)
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--threads", type=int)
    args = options.parse_args()
    rng, clips = random.Random(args.seed), harness.clips(args)

    sounds, said, clock = [], [], 0.0  # `said` has each sentence, and its clip's start and end
    for clip in clips[:-ADDED]:
        if clock < 60 * args.minutes:
            sounds.append(read_audio(clip.audio))
            start, clock = clock, clock + len(sounds[-1]) / SAMPLE_RATE
            said.append((clip.text, (start - SLACK, clock + SLACK)))
    script, eighth = list(said), len(said) // 8
    gap = rng.randrange(len(script) - eighth)
    del script[gap : gap + eighth]
    for _ in range(len(said) // 4 - eighth):
        del script[rng.randrange(len(script))]
    for clip in clips[-ADDED:]:
        script.insert(rng.randrange(len(script) + 1), (clip.text, None))

    recognizer = Recognizer.load(args.model, threads=args.threads)
    language, began = recognizer.language, time.process_time()
    text = "\n".join(sentence for sentence, _ in script)
    result = recognizer.tones(np.concatenate(sounds), SAMPLE_RATE, text=text)
    seconds = time.process_time() - began

    syllables, subtitles = iter(syllables_of(result)), list(cues([result], language, None))
    whole = subtitled = invented = 0
    for sentence, span in script:
        count = sum(len(word.syllables) for word in language.read(sentence).words)
        placed = [syllable for syllable in islice(syllables, count) if syllable.heard]
        if span is None:
            invented += bool(placed)
            continue
        first, last = span
        whole += sum(first <= one.start and one.end <= last for one in placed) == count
        shown = "".join(cue.text for cue in subtitles if first <= cue.start < last)
        subtitled += "".join(sentence.split()) in "".join(shown.split())
    kept = len(script) - ADDED
    harness.header("set", "minutes", "sentences", "placed whole", "subtitled", "invented", "CPU s")
    shares = f"{whole / kept:.1%}", f"{subtitled / kept:.1%}", f"{invented} of {ADDED}"
    harness.row(args.set, f"{clock / 60:.1f}", kept, *shares, f"{seconds:.0f}")


if __name__ == "__main__":
    main()
