"""Heard tones against people's labels, and syllable and rime boundaries against Kaldi's.

python -m egs.benchmarks.tones [--model M] [--every N] [--only heard lone boundaries]
"""

import argparse
import csv
import lzma
import re
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from sklearn.metrics import accuracy_score, confusion_matrix, f1_score, recall_score

from asr import Recognizer
from asr.frames import FRAME_SECONDS
from asr.model import DEFAULT_MODEL
from asr.result import Result, SpokenSyllable
from asr.spoken import Stretch
from asr.tones.analysis import Hearing, ToneAnalyser
from egs.benchmarks import harness

TONES = list("12345")
Row = dict[str, str]


class Bench:
    """`tones` with the network run once for each file, however many prompts it is given."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments, self.data = arguments, arguments.data / "zh"
        self.recognizer = Recognizer.load(arguments.model, threads=arguments.threads)
        self.analyser = ToneAnalyser(self.recognizer.listener)
        self._stretches: dict[str, list[Stretch]] = {}

    def rows(self, name: str, kind: str | None = None, most: int | None = None) -> list[Row]:
        """A table's rows, evenly thinned, each with `text` and the full path of its `audio`."""
        path = self.data / f"{name}.tsv"
        with path.open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        rows = [row for row in rows if kind in (None, row.get("kind"))]
        for row in rows:
            row["audio"] = str(path.parent / (row.get("audio") or f"clips/{row['path']}"))
            row["text"] = row.get("text") or row["sentence"]
        return rows[:: self.arguments.every * -(-len(rows) // (most or len(rows)))]

    def hear(self, row: Row, text: str | None = None) -> Hearing:
        if (audio := row["audio"]) not in self._stretches:
            self._stretches[audio] = list(self.recognizer.stretches(audio))
        return self.analyser.hear(audio, self._stretches[audio], 0.0, text or row["text"])

    def tones(self, row: Row, text: str | None = None) -> Result:
        return self.analyser.conclude(self.hear(row, text))


def syllables(result: Result) -> list[SpokenSyllable]:
    return [syllable for word in result.words for syllable in word.syllables]


def report(name: str, truth: Sequence[str], heard: Sequence[str]) -> None:
    """A syllable that wasn't found counts as misheard."""
    present = sorted(set(truth))
    recalls = recall_score(truth, heard, labels=present, average=None)
    print(f"\n{name}: {len(truth)} syllables, heard {accuracy_score(truth, heard):.1%}", end="")
    if "5" in present:
        print(f", neutral F1 {f1_score(truth, heard, labels=['5'], average='macro'):.2f}", end="")
    print("\n  label  heard" + "".join(f"{tone:>6}" for tone in TONES) + "  accuracy")
    matrix = dict(zip(TONES, confusion_matrix(truth, heard, labels=TONES), strict=True))
    for tone, recall in zip(present, recalls, strict=True):
        print(f"  {tone:<12}" + "".join(f"{count:6}" for count in matrix[tone]) + f"{recall:10.1%}")


def heard(bench: Bench) -> None:
    """Against the makers' pinyin where there is any, with every tone of the prompt made wrong."""
    for name in ("baker/dev", "aishell3/test"):
        pairs = []
        for row in bench.rows(name):
            prompt = re.sub("[1-5]", lambda tone: "34123"[int(tone[0]) - 1], row["pinyin"])
            said = syllables(bench.tones(row, prompt))
            pairs += zip(re.findall("[1-5]", row["pinyin"]), [s.heard for s in said], strict=True)
        report(name, *zip(*pairs, strict=True))
    for name in ("common-voice/test", "everyday/test"):
        said = [one for row in bench.rows(name) for one in syllables(bench.tones(row))]
        pairs = [(one.expected, one.heard) for one in said if len(one.accepted) < len(TONES)]
        report(f"{name}, against expected tones", *zip(*pairs, strict=True))


def lone(bench: Bench) -> None:
    analyser = bench.analyser
    for name in ("voices/dev", "syllables/test"):
        rows = [row for row in bench.rows(name) if row["text"][-1] in "1234"]
        truth, hearings = [row["text"][-1] for row in rows], [*map(bench.hear, rows)]
        spoken: dict[str, list[SpokenSyllable]] = {}
        for row, hearing in zip(rows, hearings, strict=True):
            spoken.setdefault(row["speaker"], []).extend(hearing.spoken)
        known = {speaker: analyser.speaker(speaker, said) for speaker, said in spoken.items()}
        for how, speakers in (("each clip by itself", {}), ("with its speaker's others", known)):
            results = map(analyser.conclude, hearings, [speakers.get(r["speaker"]) for r in rows])
            report(f"{name}, {how}", truth, [syllables(result)[0].heard for result in results])


def kaldi_times(phones: Sequence[str]) -> np.ndarray:
    """Each syllable's start, rime start and end, from a phone a frame. A rime has a tone."""
    times, start, frame = [], 0, 0
    for phone, repeats in groupby(phones):
        began, frame = frame, frame + len(list(repeats))
        if re.search(r"\d", phone):
            times.append((start, began, frame))
        if re.search(r"\d|SIL|SPN", phone):
            start = frame
    return np.array(times) * FRAME_SECONDS


def boundaries(bench: Bench) -> None:
    with lzma.open(bench.data / "aishell1/kaldi-phones.txt.xz", "rt", encoding="utf-8") as file:
        phones = dict(line.split(maxsplit=1) for line in file)
    gaps = []
    for row in bench.rows("aishell1/train", most=200):
        if (name := Path(row["audio"]).stem) in phones:
            theirs = kaldi_times(phones[name].split())
            ours = np.array([(s.start, s.rime_start, s.end) for s in bench.hear(row).spoken])
            if ours.shape == theirs.shape:
                gaps.append(abs(1000 * (ours - theirs)).round())
    print(f"\naishell1/train: gaps to Kaldi's boundaries in {len(gaps)} clips")
    for name, sizes in zip(("start", "rime start", "end"), np.vstack(gaps).T, strict=True):
        print(f"  {name}: median {np.median(sizes):.0f} ms, {np.mean(sizes <= 50):.1%} within 50")


def run(description: str | None, *parts: Callable[[Bench], None]) -> None:
    named = {part.__name__: part for part in parts}
    parser = harness.parser(description)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--judge", default="zh-small", help="the model that hears corrected audio")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--only", nargs="+", choices=named, default=list(named))
    bench = Bench(parser.parse_args())
    for name in bench.arguments.only:
        named[name](bench)


if __name__ == "__main__":
    run(__doc__, heard, lone, boundaries)
