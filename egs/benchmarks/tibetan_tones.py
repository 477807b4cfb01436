"""Tibetan speech through a borrowed Mandarin network, with nothing trained on Tibetan.

python -m egs.benchmarks.tibetan_tones [--split dev] [--only registers] [--trained MODEL]

The speech is a textbook's flashcards, and isolated words from a listening exercise's other
speakers. Neither has an open licence. `--trained` is a Tibetan model to compare boundaries with.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from asr import Recognizer
from asr.alignment.mismatch import DOUBTFUL_FIT
from asr.corpora.clips import Clip
from asr.corpora.table import read_table
from asr.model import DEFAULT_MODEL
from asr.result import Result, SpokenSyllable
from asr.tones.verdicts import RIGHT, UNSURE, WRONG
from lexicons.tibetan.sounds import register_of
from lexicons.words import Entry


def syllables(result: object) -> list[SpokenSyllable]:
    words = result.words if isinstance(result, Result) else ()
    return [syllable for word in words for syllable in word.syllables]


def share(name: str, flags: Iterable[bool]) -> None:
    counted = list(flags)
    print(f"{name}: {100 * np.mean(counted):.1f}% of {len(counted):,}", flush=True)


def has_register(said: SpokenSyllable) -> bool:
    """A syllable that is missing, or heard as toneless, has neither register."""
    return said.heard not in ("", "0") and register_of(said.heard) == register_of(said.expected)


def print_verdicts(name: str, said: Sequence[SpokenSyllable]) -> None:
    counts = Counter(one.verdict for one in said)
    shares = [f"{100 * counts[one] / len(said):.1f}% {one}" for one in (RIGHT, UNSURE, WRONG)]
    print(f"{name}, {len(said):,} syllables: {', '.join(shares)}")


class Benchmark:
    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._recognizer = Recognizer.load(args.model, language="bo", threads=args.threads)
        self._textbook = self._clips(f"textbook/{args.split}")

    def _clips(self, name: str) -> list[Clip]:
        rows = read_table(self._args.data / f"bo/{name}.tsv")
        return [row for row in rows if isinstance(row, Clip)][:: self._args.every]

    @cached_property
    def _aligned(self) -> list[object]:
        return list(self._recognizer.tones_many((c.audio, c.text) for c in self._textbook))

    def _length(self, clip: Clip) -> int:
        return len(self._recognizer.language.tokens(clip.text))

    def registers(self) -> None:
        """The first syllable of isolated words. Dev has only the textbook's, with no speakers."""
        words = [clip for clip in self._textbook if self._length(clip) <= 3]
        if self._args.split == "test":
            words = self._clips("minimal-pairs/test")
        for named in (True, False) if self._args.split == "test" else (False,):
            jobs = [(word.audio, word.text, word.speaker * named) for word in words]
            said = [syllables(result) for result in self._recognizer.tones_many(jobs)]
            name = f"isolated words, speakers {'named' if named else 'unnamed'}"
            share(f"{name}, register", (bool(own) and has_register(own[0]) for own in said))
            print_verdicts(name, [one for own in said for one in own])

    def swapped(self) -> None:
        """The textbook's two-syllable words, with a lexicon that gives each the other register."""
        language, jobs, entries = self._recognizer.language, [], []
        for clip in self._textbook:
            words = language.read(clip.text).words
            if [word.se for word in words] == [("se2",)]:
                tones = "LH" if words[0].syllables[0].expected == "H" else "HH"
                entries += map(Entry, language.pronounce(words[0].text, tones))
                jobs.append((clip.audio, clip.text))
        firsts = (syllables(result)[0] for result in self._recognizer.tones_many(jobs, entries))
        print_verdicts("the other register asked for, speakers unnamed", list(firsts))

    def sentences(self) -> None:
        said = [one for own in map(syllables, self._aligned) if len(own) > 3 for one in own]
        print_verdicts("sentences", said)
        share("sentences, tone heard as expected", (one.heard == one.expected for one in said))

    def mismatches(self) -> None:
        """Each clip is given its own text, and then another's of about the same length."""
        by_length = sorted(self._textbook, key=self._length)
        pairs = zip(by_length, by_length[1:], strict=False)
        jobs = [(clip.audio, other.text) for clip, other in pairs if clip.text != other.text]
        for name, results in (
            ("own", self._aligned),
            ("another", self._recognizer.tones_many(jobs)),
        ):
            fits = [result.fit or 0 for result in results if isinstance(result, Result)]
            share(f"{name} transcript flagged", (fit < DOUBTFUL_FIT for fit in fits))

    def word_list(self) -> None:
        """The textbook's lone words, each chosen from the list of them all."""
        language = self._recognizer.language
        clips = [clip for clip in self._textbook if len(language.read(clip.text).words) == 1]
        entries = [Entry(word) for clip in clips for word in language.pronounce(clip.text)]
        found = self._recognizer.decode_many([c.audio for c in clips], lexicon=entries, closed=True)
        share(
            "words chosen rightly from a list of them all",
            (
                isinstance(result, Result)
                and language.tokens(result.text) == language.tokens(clip.text)
                for clip, result in zip(clips, found, strict=True)
            ),
        )

    def boundaries(self) -> None:
        if not self._args.trained:
            return
        trained = Recognizer.load(self._args.trained, threads=self._args.threads)
        theirs = trained.tones_many((clip.audio, clip.text) for clip in self._textbook)
        gaps = [
            (abs(ours.start - other.start), abs(ours.end - other.end))
            for pair in zip(self._aligned, theirs, strict=True)
            for ours, other in zip(*map(syllables, pair), strict=False)
            if ours.heard and other.heard
        ]
        for name, own in zip(("starts", "ends"), 1000 * np.array(gaps).T, strict=True):
            median, most = np.percentile(own, [50, 90])
            print(
                f"{len(own):,} syllable {name}: median gap {median:.0f} ms, 90% within {most:.0f}"
            )


def main() -> None:
    parts = ("registers", "swapped", "sentences", "mismatches", "word_list", "boundaries")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--trained", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--only", choices=parts, nargs="+", default=parts)
    parser.add_argument("--every", type=int, default=1, help="use every nth clip only")
    parser.add_argument("--threads", type=int)
    args = parser.parse_args()
    benchmark = Benchmark(args)
    for name in args.only:
        getattr(benchmark, name)()


if __name__ == "__main__":
    main()
