"""Tibetan text to tones: Wiktionary's tones, coverage, word boundaries and speed.

python -m egs.benchmarks.tibetan_text [--data ../shared/data] [--split dev] [--only tones]
"""

import argparse
import re
import subprocess
import sys
import zlib
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from egs.tibetan.nanhai import documents, running_text
from lexicons.support.textfile import read_lines
from lexicons.tibetan import Tibetan
from lexicons.tibetan.boundaries import BoundaryScore
from lexicons.tibetan.scanning import Token, all_tokens, key_of, spellings_of
from lexicons.tibetan.script import LETTERS, TSHEG
from lexicons.tibetan.sounds import register_of
from lexicons.tibetan.sources import segmented_words, tagged_words
from lexicons.tibetan.spelling import parse

PITCHES = {"55": "H", "52": "F", "12": "R", "132": "L"}
TIMED = """
import sys, time
text = sys.stdin.read().splitlines()
start = time.perf_counter()
from lexicons.tibetan import Tibetan
language = Tibetan()
language.read("བོད་སྐད")
ready = time.perf_counter()
count = sum(len(word.syllables) for line in text for word in language.read(line).words)
print(ready - start, count, count / (time.perf_counter() - ready))
"""


def wiktionary(data: Path, split: str) -> dict[str, list[str]]:
    """Each word's tone patterns. The rules were written with only `dev` in view."""
    patterns: dict[str, list[str]] = {}
    for line in list(read_lines(data / "bo/reference/wikipron-lhasa.tsv"))[1:]:
        word, _, pitch = line.split("\t")
        if split == ("test" if zlib.crc32(word.encode()) % 2 else "dev") and pitch:
            tones = "".join(PITCHES[value] for value in pitch.split())
            # Wiktionary writes the low start of a longer word as 12.
            patterns.setdefault(word, []).append(re.sub("^R(?=.)", "L", tones))
    return patterns


def tones(data: Path, split: str) -> None:
    language = Tibetan()
    results: dict[str, list[bool]] = {}
    for word, patterns in wiktionary(data, split).items():
        ours = "".join(s.expected for w in language.read(word).words for s in w.syllables)
        ours = "LH" if ours == "LR" else ours
        first = register_of(ours[0]) in {register_of(pattern[0]) for pattern in patterns}
        results.setdefault("register of the first syllable", []).append(first)
        # Wiktionary leaves some second syllables unmarked, and has no one way with longer words.
        complete = [pattern for pattern in patterns if len(pattern) == len(ours)]
        if complete and len(ours) <= 2:
            for name in ("one or two syllables", ("one syllable", "two syllables")[len(ours) - 1]):
                results.setdefault(f"whole pattern, {name}", []).append(ours in complete)
    for name, right in sorted(results.items()):
        print(f"Wiktionary {split}, {name}: {100 * sum(right) / len(right):.1f}% of {len(right)}")


def coverage(data: Path, split: str) -> None:
    language = Tibetan()
    letters = re.compile(f"[{LETTERS}]+")
    kept = re.compile(rf"[{LETTERS}A-Za-z\u4e00-\u9fff]|(?!༧)\d")
    written = single = unread = lost = 0
    for document in documents(data, "all"):
        text = running_text(document)
        reading = language.read(text)
        chunks = letters.findall(text)
        written += len(chunks)
        single += sum(parse(chunk) is not None for chunk in chunks)
        unread += sum(len(letters.findall(stretch)) for stretch in reading.unreadable)
        lost += kept.findall(text) != kept.findall("".join(word.text for word in reading.words))
    print(
        f"Nanhai, {written:,} written syllables: {100 - 100 * unread / written:.3f}% read, "
        f"{100 * single / written:.2f}% without repair; {lost} documents lose a letter or digit"
    )


def _clauses(document: str) -> Iterator[list[str]]:
    words: list[str] = []
    for _, word in [*segmented_words(document), ("", "")]:
        if re.fullmatch(f"[{LETTERS}{TSHEG}]+", word) and spellings_of(word):
            words.append(word)
        elif words:
            yield words
            words = []


def _longest_match(tokens: list[Token], dictionary: set[str]) -> Iterator[int]:
    start = 0
    while start < len(tokens):
        for end in range(min(start + 12, len(tokens)), start, -1):
            key, last = key_of(tokens[start:end]), tokens[end - 1]
            stem = key.removesuffix(last.key) + last.stem
            if end == start + 1 or key in dictionary or stem in dictionary:
                break
        yield end - start
        start = end


def boundaries(data: Path, split: str) -> None:
    language = Tibetan()
    lists = [data / "bo/reference" / name for name in ("monlam-words.txt.xz", "botok-words.tsv.xz")]
    plain = {word.rstrip(TSHEG) for path in lists for word, _ in tagged_words(path)}
    ours, baseline = [], []
    for document in documents(data, split):
        for words in _clauses(document):
            text = TSHEG.join(words)
            tokens = all_tokens(text)
            true = set(accumulate(len(all_tokens(word)) for word in words)) - {len(tokens)}
            found = accumulate(len(word.syllables) for word in language.read(text).words)
            ours.append((true, set(found) - {len(tokens)}))
            baseline.append((true, set(accumulate(_longest_match(tokens, plain))) - {len(tokens)}))
    for name, pairs in (("toneasr", ours), ("longest match", baseline)):
        score = BoundaryScore.of(pairs)
        print(
            f"Nanhai {split}, {score.reference:,} word boundaries, {name}: precision "
            f"{score.precision:.3f}, recall {score.recall:.3f}, F1 {score.f1:.3f}"
        )


def speed(data: Path, split: str) -> None:
    """Each size is read by a new process, so nothing is cached."""
    for part in (split, "all"):
        text = "\n".join(map(running_text, documents(data, part)))
        run = subprocess.run(
            [sys.executable, "-c", TIMED], input=text, capture_output=True, text=True, check=True
        )
        ready, count, rate = map(float, run.stdout.split())
        print(f"{count:,.0f} syllables: ready in {ready:.2f} s, then {rate:,.0f} a second")


def main() -> None:
    parts = {part.__name__: part for part in (tones, coverage, boundaries, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--only", choices=parts, nargs="+", default=list(parts))
    arguments = parser.parse_args()
    for name in arguments.only:
        parts[name](arguments.data, arguments.split)


if __name__ == "__main__":
    main()
