"""Test the SE lexicon against speech: do its tones predict F0 better than citation tones do?

python -m egs.tibetan.contours [TABLE]... [--plot docs/tibetan-contours.png] [--every N]

A table has the columns `audio` and `text`. The default is the textbook's train and dev.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from asr import Recognizer
from asr.corpora.clips import Clip
from asr.corpora.table import read_table
from asr.result import Result
from egs.benchmarks.harness import header, row
from egs.tibetan.measuring import Measured, measured
from lexicons.tibetan.sounds import register_of
from lexicons.tibetan.units import SECOND
from tone.contours import TIMES

RESAMPLES = 1000
CONSTRUCTIONS = {
    "conditional": "verb + na",
    "temporal": "verb + dus, skabs",
    "imperfective": "verb + gi, rgyu",
    "prospective": "verb + gi, rgyu",
    "purposive": "verb + yag",
    "request": "verb + rogs",
}
UNSTRESSED = ("red", "'dug", "song", "gtogs")  # after a negator they are low, whatever their tone
SE2_WORD, NEGATION = "se2 word", "negator + verb"
GROUPS = (SE2_WORD, NEGATION, *dict.fromkeys(CONSTRUCTIONS.values()), "se0", "se1")


def se2_kind(second: Measured) -> str:
    assert second.before is not None
    if second.word.pos not in ("VERB", "AUX"):
        return SE2_WORD
    if "negator" in second.before.tags:
        return NEGATION
    return next((CONSTRUCTIONS[tag] for tag in CONSTRUCTIONS if tag in second.tags), SE2_WORD)


def groups(syllables: Sequence[Measured]) -> NDArray[np.str_]:
    names = [one.syllable.role for one in syllables]
    for place, one in enumerate(syllables):
        if one.syllable.role == SECOND:
            names[place - 1] = names[place] = se2_kind(one)
    return np.array(names)


def squared_errors(
    syllables: Sequence[Measured], label: Callable[[Measured], Hashable]
) -> NDArray[np.float64]:
    """(syllables, points). Each half of the clips is predicted by a regression on the other half.

    It has a mean contour for each label, and terms for the fall through a sentence and at a pause.
    """
    numbers: dict[Hashable, int] = {}
    labels = [numbers.setdefault(label(one), len(numbers)) for one in syllables]
    intonation = [(one.progress, one.final) for one in syllables]
    design = np.column_stack([np.eye(len(numbers))[labels], intonation])
    errors = np.array([one.semitones for one in syllables])
    odd = np.array([one.clip % 2 == 1 for one in syllables])
    for point, semitones in enumerate(errors.T.copy()):
        for half in (odd, ~odd):
            known = half & np.isfinite(semitones)
            weights = np.linalg.lstsq(design[known], semitones[known])[0]
            errors[~half, point] -= design[~half] @ weights
    return errors**2


def print_predictions(syllables: Sequence[Measured]) -> None:
    systems = [
        squared_errors(syllables, lambda one: None),
        squared_errors(syllables, lambda one: one.cited),
        squared_errors(syllables, lambda one: (one.syllable.role, one.syllable.expected)),
    ]
    names, clips = groups(syllables), np.array([one.clip for one in syllables])
    draws = np.random.default_rng(0).poisson(size=(RESAMPLES, clips.max() + 1))  # of whole clips
    header("syllables in", "count", "no tones", "citation", "SE", "SE less citation")
    for name in (*GROUPS, "all"):
        chosen = (names == name) | (name == "all")
        if not chosen.any():
            continue
        weights = np.vstack([np.ones(chosen.sum()), draws[:, clips[chosen]]])  # the first as it is
        points = weights @ np.isfinite(systems[0][chosen]).sum(axis=1)
        none, cited, se = (
            np.sqrt(weights @ np.nansum(errors[chosen], axis=1) / points.clip(1))
            for errors in systems
        )
        low, high = np.percentile(se - cited, [2.5, 97.5])
        difference = f"{se[0] - cited[0]:+.2f} [{low:+.2f}, {high:+.2f}]"
        row(name, f"{chosen.sum():,}", *(f"{e[0]:.2f}" for e in (none, cited, se)), difference)


def pattern_of(one: Measured) -> str:
    """The tones of the unit that this syllable ends."""
    first = one.before.syllable.expected if one.before and one.syllable.role == SECOND else ""
    return first + one.syllable.expected


def cases_of(one: Measured) -> list[str]:
    """The rows of the second table that a syllable counts in."""
    role, base, before = one.syllable.role, one.syllable.base, one.before
    cases = []
    if role == "se1" and not one.word.function and one.word.pos != "VERB":
        cases.append(f"se1 {one.syllable.expected}")
    if role == "se1" and not one.high and base.endswith(("'", "'i")):
        cases.append("low se1 in '" + base.rpartition("'")[2])
    if role == SECOND and se2_kind(one) == SE2_WORD:
        cases.append(f"end of {pattern_of(one)}")
    if before is None:
        return cases
    if role == SECOND and before.syllable.base == "mig":
        cases.append("end of an se2 after mig")
    if role == SECOND and one.word.pos == "VERB" and base not in UNSTRESSED:
        kind = se2_kind(one)
        if kind == NEGATION:
            aspirated = "aspirated " * one.syllable.phones[0].endswith("ʰ")
            register = register_of(one.syllable.citation)
            cases.append(f"negator + {aspirated * (register == 'high')}{register} verb")
        elif kind != SE2_WORD:
            cases.append(f"{register_of(before.syllable.expected)} {kind}")
    if role == "se0" and before.syllable.role == "se1" and not before.high:
        verbal = before.word.pos == "VERB" and not {"nominaliser", "causal"}.isdisjoint(one.tags)
        suffix = "tsang" if "causal" in one.tags else "pa"
        cases.append(f"low verb + {suffix}" if verbal else "low se1 + other se0")
    if base in ("dang", "lags", "la") and role in ("se0", "se1"):
        cases.append(base)
    return cases


def print_cases(syllables: Sequence[Measured]) -> None:
    cases = defaultdict(list)
    for one in syllables:
        for name in cases_of(one):
            cases[name].append((one.height, one.step, one.slope))
    header("last syllable of", "count", "height", "step", "slope")
    for name, rows in sorted(cases.items()):
        row(name, len(rows), *(f"{value:+.1f}" for value in np.nanmedian(rows, axis=0)))


def plot(syllables: Sequence[Measured], path: Path) -> None:
    """Mean contours of nouns and adjectives, of the constructions, and of se0."""
    panels: dict[str, dict[str, list[list[NDArray[np.float64]]]]] = {
        title: defaultdict(list)
        for title in ("se1 and se0", "se2 words", "Constructions that start low")
    }
    lone, words, constructions = panels.values()
    for one in syllables:
        if one.syllable.role == SECOND and one.before:
            pair, kind = [one.before.semitones, one.semitones], se2_kind(one)
            if kind == SE2_WORD:
                words[pattern_of(one)].append(pair)
            elif kind in GROUPS[1:5] and not one.before.high and one.word.pos == "VERB":
                constructions[kind.replace("verb", "V").partition(",")[0]].append(pair)
        elif one.syllable.role == "se0" or f"se1 {one.syllable.expected}" in cases_of(one):
            lone[one.syllable.expected].append([one.semitones])
    figure = Figure(figsize=(10, 3.2), layout="constrained")
    for axes, (title, lines) in zip(
        figure.subplots(1, 3, sharey=True), panels.items(), strict=True
    ):
        for colour, (name, contours) in enumerate(sorted(lines.items())):
            for place, mean in enumerate(np.nanmean(contours, axis=0)):
                label = None if place else f"{name} ({len(contours):,})"
                axes.plot(place + TIMES, mean, color=f"C{colour}", label=label)
        axes.set(title=title, xticks=[], xlabel="time through each rime", ylim=(-9, 5.5))
        axes.legend(fontsize=8, ncols=2, loc="lower center", frameon=False, columnspacing=1)
    figure.axes[0].set_ylabel("semitones from the median")
    figure.savefig(path, dpi=90)


def report(results: Sequence[Result], picture: Path | None) -> None:
    syllables = list(measured(results))
    print(f"{len({one.clip for one in syllables}):,} sentences. RMS error of F0 in semitones:")
    print_predictions(syllables)
    print("\nMedians in semitones:")
    print_cases(syllables)
    if picture:
        plot(syllables, picture)


def main() -> None:
    textbook = [Path(f"../shared/data/bo/textbook/{split}.tsv") for split in ("train", "dev")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, nargs="*", default=textbook)
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--every", type=int, default=1, help="use every nth clip only")
    args = parser.parse_args()
    clips = [clip for table in args.tables for clip in read_table(table) if isinstance(clip, Clip)]
    jobs = [(clip.audio, clip.text) for clip in clips[:: args.every]]
    results = Recognizer.load(language="bo").tones_many(jobs)
    report([result for result in results if isinstance(result, Result)], args.plot)


if __name__ == "__main__":
    main()
