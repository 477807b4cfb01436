"""Scores as text for people and as JSON for programs."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from asr.scoring.edits import align
from asr.scoring.rates import compare
from asr.scoring.scores import Scores
from lexicons.support.columns import padded

TITLES = {
    "cer": "CER",
    "ser": "syllable error",
    "toned": "spoken syllable error, with tone",
    "toneless": "spoken syllable error, toneless",
    "tone": "tone error",
}
CONFUSIONS_SHOWN = 6
TOKENS_A_LINE = 30


def as_json(scores: Scores, baseline: Scores | None = None) -> dict[str, Any]:
    report: dict[str, Any] = {"utterances": len(scores.references)}
    for name, rate in scores.rates.items():
        kinds = zip(("substitutions", "deletions", "insertions"), rate.edits.T, strict=True)
        report[name] = {
            "percent": rate.percent,
            "interval": rate.interval,
            "tokens": int(rate.lengths.sum()),
            **{kind: int(counts.sum()) for kind, counts in kinds},
        }
        if baseline:
            report[name]["against"] = asdict(compare(rate, baseline.rates[name]))
    report["parts"] = {
        name: {
            "percent": part.percent,
            "values": {v: {"wrong": w, "said": s} for v, (w, s) in part.by_value().items()},
            "confusions": [[*pair, count] for pair, count in part.mistakes.most_common()],
        }
        for name, part in scores.parts.items()
    }
    return report


def as_text(scores: Scores, baseline: Scores | None = None) -> str:
    title = f"{len(scores.references):,} utterances"
    lines = [f"{title:<34}{'% [95% interval]':<22}{'tokens':>8}{'sub':>7}{'del':>7}{'ins':>7}"]
    for name, rate in scores.rates.items():
        edits = "".join(f"{count:>7}" for count in rate.edits.sum(axis=0))
        lines.append(f"{TITLES[name]:<34}{rate!s:<22}{rate.lengths.sum():>8}{edits}")
    if baseline:
        lines += ["", f"{'less the baseline':<34}{'points [95% interval]':<24}better in"]
        for name, rate in scores.rates.items():
            change = compare(rate, baseline.rates[name])
            lines.append(f"{TITLES[name]:<34}{change!s:<24}{change.better:.1%} of resamples")
    lines += ["", f"{'part':<7}{'% wrong':>7}  commonest, as reference>hypothesis"]
    for name, part in scores.parts.items():
        common = part.mistakes.most_common(CONFUSIONS_SHOWN)
        listed = ", ".join(f"{said}>{heard} ({count})" for (said, heard), count in common)
        lines.append(f"{name:<7}{part.percent:>7.1f}  {listed}".rstrip())
    tones = scores.parts["tone"].by_value().items()
    listed = ", ".join(f"{tone}: {100 * wrong / said:.1f}" for tone, (wrong, said) in tones)
    return "\n".join([*lines, f"% wrong by tone: {listed}"]) + "\n"


def listing(names: Sequence[str], scores: Scores) -> Iterator[str]:
    """Each reference above its hypothesis, with S, D and I under the errors."""
    utterances = zip(names, scores.references, scores.hypotheses, scores.main.errors, strict=True)
    for name, said, heard, errors in utterances:
        yield f"{name}  {errors}/{len(said)} wrong\n"
        columns = [_column(i, j, said, heard) for i, j in align(said, heard)]
        for first in range(0, len(columns), TOKENS_A_LINE):
            rows = zip(*columns[first : first + TOKENS_A_LINE], strict=True)
            for label, row in zip(("ref", "hyp", "   "), rows, strict=True):
                if line := f"{label} {' '.join(row)}".rstrip():
                    yield f"{line}\n"
        yield "\n"


def _column(i: int | None, j: int | None, said: Sequence[str], heard: Sequence[str]) -> list[str]:
    top, bottom = "*" if i is None else said[i], "*" if j is None else heard[j]
    mark = "I" if i is None else "D" if j is None else "S" if top != bottom else ""
    return padded([top, bottom, mark or " "])
