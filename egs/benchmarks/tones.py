"""Heard tones against people's labels, their calibration, syllable boundaries and mismatch flags.

python -m egs.benchmarks.tones [--model M] [--only heard lone boundaries ...]
"""

import argparse
import csv
import lzma
import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from asr import Recognizer
from asr.audio import read_audio
from asr.frames import FRAME_SECONDS, SAMPLE_RATE
from asr.model import DEFAULT_MODEL
from asr.result import Result, SpokenSyllable
from egs.benchmarks.harness import TONEASR, run
from lexicons.errors import ToneasrError
from tone import metrics
from tone.resynthesis import Voice

TONES = "12345"
DATA = Path("../shared/data")


def table(path: Path, most: int | None = None) -> list[dict[str, str]]:
    """At most `most` rows, evenly spaced, with the audio's full path."""
    with path.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    for row in rows:
        row["audio"] = str(path.parent / (row.get("audio") or f"clips/{row['path']}"))
    return rows[:: -(-len(rows) // (most or len(rows)))]


def listen(recognizer: Recognizer, audios: Sequence, texts: Sequence[str | None]) -> list[Result]:
    results = list(recognizer.tones_many(zip(audios, texts, strict=True)))
    for result in results:
        if isinstance(result, ToneasrError):
            raise result
    return results


def syllables(result: Result) -> list[SpokenSyllable]:
    return [syllable for word in result.words for syllable in word.syllables]


def wrong_tones(pinyin: str) -> str:
    return re.sub("[1-5]", lambda tone: "34123"[int(tone[0]) - 1], pinyin)


def labelled(results: Sequence[Result], pinyins: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Every label and its probabilities. A clip that lost a syllable counts as all wrong."""
    truth, rows = [], []
    for result, pinyin in zip(results, pinyins, strict=True):
        labels = [TONES.index(sound[-1]) for sound in pinyin.split()]
        found = [[one.probabilities[tone] for tone in TONES] for one in syllables(result)]
        truth += labels
        rows += found if len(found) == len(labels) else list(np.eye(5)[np.subtract(labels, 1)])
    return np.array(truth), np.array(rows)


def heard_matrix(recognizer: Recognizer, path: Path, column: str = "pinyin") -> np.ndarray:
    """The confusion matrix over a table with people's pinyin, prompted with wrong tones."""
    rows = table(path)
    pinyins = [row[column] for row in rows]
    results = listen(recognizer, [row["audio"] for row in rows], [*map(wrong_tones, pinyins)])
    truth, probabilities = labelled(results, pinyins)
    return metrics.confusion(truth, probabilities.argmax(axis=1), len(TONES))


def show(matrix: np.ndarray) -> None:
    print("  label  heard" + "".join(f"{tone:>6}" for tone in TONES) + "  accuracy")
    for tone, row, recall in zip(TONES, matrix, metrics.recalls(matrix), strict=True):
        if row.any():
            print(f"  {tone:<12}" + "".join(f"{count:6}" for count in row) + f"{recall:10.1%}")


def heard(recognizer: Recognizer, data: Path) -> None:
    for name in ("baker/dev", "aishell3/test"):
        rows = table(data / f"{name}.tsv")
        audios, pinyins = [row["audio"] for row in rows], [row["pinyin"] for row in rows]
        truth, right = labelled(listen(recognizer, audios, pinyins), pinyins)
        _, wrong = labelled(listen(recognizer, audios, [*map(wrong_tones, pinyins)]), pinyins)
        matrix = metrics.confusion(truth, right.argmax(axis=1), len(TONES))
        print(
            f"{name}: {len(truth)} syllables, heard {metrics.accuracy(matrix):.1%}; with wrong "
            f"tones in the prompt {np.mean(wrong.argmax(axis=1) == truth):.1%}, and no probability "
            f"moves by more than {np.abs(right - wrong).max():.1g}\n"
            f"  neutral F1 {metrics.f1_scores(matrix)[-1]:.2f}, "
            f"calibration error {metrics.calibration_error(right, truth):.3f}"
        )
        show(matrix)


def lone(recognizer: Recognizer, data: Path) -> None:
    matrix = heard_matrix(recognizer, data / "syllables/test.tsv", "text")
    matrix[-1] = 0
    print(f"syllables/test: {matrix.sum()} in four tones, heard {metrics.accuracy(matrix):.1%}")
    show(matrix)


def kaldi_spans(phones: Sequence[str]) -> np.ndarray:
    """Each syllable's start and end, from a phone a frame. A rime, which has a tone, ends one."""
    spans, start, frame = [], 0, 0
    for phone, repeats in groupby(phones):
        frame += len(list(repeats))
        if re.search(r"\d", phone):
            spans.append((start, frame))
        if re.search(r"\d|SIL|SPN", phone):
            start = frame
    return np.array(spans) * FRAME_SECONDS


def boundaries(recognizer: Recognizer, data: Path) -> None:
    with lzma.open(data / "aishell1/kaldi-phones.txt.xz", "rt", encoding="utf-8") as file:
        phones = dict(line.split(maxsplit=1) for line in file)
    rows = [r for r in table(data / "aishell1/train.tsv", 200) if Path(r["audio"]).stem in phones]
    gaps = []
    for result in listen(recognizer, [row["audio"] for row in rows], [row["text"] for row in rows]):
        theirs = kaldi_spans(phones[Path(result.audio).stem].split())
        ours = np.array([(one.start, one.end) for one in syllables(result)])
        if ours.shape == theirs.shape:
            gaps.append(1000 * (ours - theirs))
    signed = np.vstack(gaps)
    sizes = np.abs(signed).round()
    print(
        f"aishell1 boundaries: {len(gaps)} of {len(rows)} clips have Kaldi's syllable count; "
        f"median gap {np.median(sizes):.0f} ms, mean {sizes.mean():.0f} ms, "
        f"{np.mean(sizes <= 50):.1%} within 50 ms, mean offset {signed.mean():+.0f} ms"
    )


def resynthesis(recognizer: Recognizer, data: Path, split: str = "test") -> None:
    """Two-syllable words take the F0 of another such word, and should then be heard as that one."""
    rows = [row for row in table(data / f"words/{split}.tsv", 400) if len(row["text"]) == 2]
    words = []
    for row in rows:
        samples = read_audio(row["audio"])
        voice = Voice.analyse(samples, SAMPLE_RATE)
        said = syllables(recognizer.tones(samples, SAMPLE_RATE, text=row["text"]))
        contours = [voice.contour(one.start, one.end) for one in said]
        full = len(said) == 2 and all(one.expected != "5" for one in said)
        if full and all(contour is not None for contour in contours):
            words.append((row["text"], voice, said, contours))
    control, swapped = [], []
    for place, (text, voice, said, _) in enumerate(words):
        again = syllables(recognizer.tones(voice.samples(), SAMPLE_RATE, text=text))
        control += [one.heard == one.expected for one in again]
        _, _, model, contours = words[(place + len(words) // 2) % len(words)]
        for one, contour in zip(said, contours, strict=True):
            voice = voice.with_contour(one.start, one.end, contour)
        again = syllables(recognizer.tones(voice.samples(), SAMPLE_RATE, text=text))
        swapped += [
            (one.heard == new.expected, one.heard == one.expected)
            for one, new in zip(again, model, strict=False)
            if one.expected != new.expected
        ]
    new, old = np.mean(swapped, axis=0)
    print(
        f"words/{split} with another word's F0: of {len(swapped)} changed syllables, {new:.1%} are "
        f"heard in the new tone and {old:.1%} in the word's own; resynthesised with their own F0, "
        f"{np.mean(control):.1%} of {len(control)} keep it"
    )


def mismatch(recognizer: Recognizer, data: Path, split: str = "test") -> None:
    rows = table(data / f"common-voice/{split}.tsv", 80)
    audios, texts = [row["audio"] for row in rows], [row["sentence"] for row in rows]
    cases = {
        "their own": texts,
        "another clip's": texts[1:] + texts[:1],
        "the first half": [text[: len(text) // 2] for text in texts],
        "five characters added": [text + "今天天气好" for text in texts],
    }
    for name, prompts in cases.items():
        results = listen(recognizer, audios, prompts)
        flagged = sum(any("no reading" not in w for w in result.warnings) for result in results)
        fit = np.median([result.fit for result in results])
        print(
            f"common-voice/{split}, {name}: {flagged} of {len(rows)} flagged, median fit {fit:.2f}"
        )


def speed(recognizer: Recognizer, data: Path) -> None:
    path = data / "common-voice/test.tsv"
    commands = {
        "decode": [row["audio"] for row in table(path)],
        "tones": ["--transcripts", str(path)],
    }
    for name, arguments in commands.items():
        command = [*TONEASR, name, *arguments, "--model", recognizer.model.path, "--format", "json"]
        seconds = min(run(command).seconds for _ in range(3))
        print(f"`{name}` over common-voice/test, whole process, best of three: {seconds:.1f} s")


def main() -> None:
    parts = {
        part.__name__: part for part in (heard, lone, boundaries, resynthesis, mismatch, speed)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--threads", type=int)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    recognizer = Recognizer.load(arguments.model, threads=arguments.threads, fork=True)
    for name in arguments.only:
        parts[name](recognizer, arguments.data / "zh")


if __name__ == "__main__":
    main()
