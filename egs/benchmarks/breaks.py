"""Phrase breaks in our transcripts against the prompts' punctuation, beside a pause-only rule.

python -m egs.benchmarks.breaks [--model M]

The mark that ends a prompt isn't counted. The rule's pause length is the best on --tune.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from asr import Recognizer
from asr.corpora.clips import Clip
from asr.model import DEFAULT_MODEL
from asr.training.fitting.breaks import best_threshold, written_breaks
from egs.benchmarks.harness import clips, header, parser, row

JUNCTURE = np.dtype([("clip", int), ("pause", float), ("marked", bool), ("written", bool)])


def decode(recognizer: Recognizer, chosen: Sequence[Clip]) -> tuple[np.ndarray, np.ndarray]:
    """Every juncture between recognised words, and the number of marks in each prompt."""
    junctures, marks = [], []
    results = recognizer.decode_many((clip.audio for clip in chosen), punctuate=True)
    for number, (clip, result) in enumerate(zip(chosen, results, strict=True)):
        texts = [word.text for word in result.words]
        labels, count = written_breaks(clip.text, texts, recognizer.language)
        marks.append(count)
        junctures += [
            (number, after.start - word.end, bool(word.punctuation), label)
            for (word, after), label in zip(pairwise(result.words), labels, strict=True)
        ]
    return np.array(junctures, JUNCTURE), np.array(marks)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--model", default=DEFAULT_MODEL)
    options.add_argument("--tune", default="common-voice/dev")
    args = options.parse_args()
    recognizer = Recognizer.load(args.model, fork=True)
    dev, _ = decode(recognizer, clips(args, args.tune))
    pause = best_threshold(dev["pause"].round(2), dev["written"])
    test, marks = decode(recognizer, clips(args))
    draws = np.random.default_rng(0).integers(len(marks), size=(2000, len(marks)))
    rules = {f"pause of {pause:.2f} s": test["pause"].round(2) >= pause, "model": test["marked"]}
    header(f"{args.set}, {marks.sum()} breaks", "precision", "recall", "F1 [95% interval]")
    for name, called in rules.items():
        calls = np.bincount(test["clip"], called, len(marks))
        hits = np.bincount(test["clip"], called & test["written"], len(marks))
        resampled = 2 * hits[draws].sum(axis=1) / (calls + marks)[draws].sum(axis=1)
        low, high = np.percentile(resampled, [2.5, 97.5])
        f1 = f"{2 * hits.sum() / (calls + marks).sum():.2f} [{low:.2f}, {high:.2f}]"
        row(name, f"{hits.sum() / calls.sum():.2f}", f"{hits.sum() / marks.sum():.2f}", f1)


if __name__ == "__main__":
    main()
