"""A probe's results as tables and as a plot."""

from collections.abc import Sequence
from pathlib import Path

from asr.probing.states import ProbeReport
from lexicons.support.atomic import replacing
from lexicons.support.columns import aligned
from tone.probe import FEWEST_VOWELS, FOLDS, LayerScores, VowelCodes


def tables(report: ProbeReport) -> str:
    counts = ", ".join(f"tone {tone}: {count:,}" for tone, count in report.syllables.items())
    summary = (
        f"{report.encoder}: {sum(report.syllables.values()):,} syllables ({counts}), "
        f"speakers: {report.speakers}\n"
        f"Tested on held-out {report.held_out}, in {FOLDS} folds. MCC is Matthews correlation."
    )
    parts = [summary, "All tones\n" + _table([_tone_row(scores) for scores in report.layers])]
    if rows := [row for scores in report.layers if (row := _neutral_row(scores))]:
        parts.append("Neutral against full tones, and the full tones alone\n" + _table(rows))
    if report.vowels:
        rows = [_vowel_row(vowel) for vowel in report.vowels]
        parts.append("Codevectors of full and neutral vowels\n" + _table(rows))
    elif report.vowels is not None:
        parts.append(f"Codevectors: no vowel occurs {FEWEST_VOWELS} times both full and neutral.")
    return "\n\n".join(parts)


def _tone_row(scores: LayerScores) -> dict[str, str]:
    return {
        "layer": str(scores.layer),
        "accuracy": f"{scores.tones.accuracy:.1%}",
        "MCC": f"{scores.tones.matthews:.3f}",
        **{f"F1 {tone}": f"{f1:.3f}" for tone, f1 in scores.tones.f1.items()},
        "rime accuracy": f"{scores.rime_accuracy:.1%}",
    }


def _neutral_row(scores: LayerScores) -> dict[str, str]:
    if not scores.neutral or not scores.full:
        return {}
    return {
        "layer": str(scores.layer),
        "accuracy": f"{scores.neutral.accuracy:.1%}",
        "MCC": f"{scores.neutral.matthews:.3f}",
        **{f"F1 {kind}": f"{f1:.3f}" for kind, f1 in scores.neutral.f1.items()},
        "accuracy among full": f"{scores.full.accuracy:.1%}",
        "MCC among full": f"{scores.full.matthews:.3f}",
    }


def _vowel_row(vowel: VowelCodes) -> dict[str, str]:
    return {
        "rime": vowel.rime,
        "full": str(vowel.full),
        "neutral": str(vowel.neutral),
        "full code": "/".join(map(str, vowel.full_code)),
        "neutral code": "/".join(map(str, vowel.neutral_code)),
        "distance": f"{vowel.distance:.3f}",
        "p": f"{vowel.p_value:.3f}",
    }


def _table(rows: Sequence[dict[str, str]]) -> str:
    lines = [list(rows[0]), *(list(row.values()) for row in rows)]
    return "\n".join(aligned(lines, right=range(len(rows[0]))))


def plot(report: ProbeReport, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(13, 4), layout="constrained")
    figure.suptitle(report.encoder, parse_math=False)
    accuracy, f1, matthews = figure.subplots(1, 3)
    layers = [scores.layer for scores in report.layers]
    tones = [scores.tones for scores in report.layers]
    full = [scores.full for scores in report.layers if scores.full and scores.neutral]
    neutral = [scores.neutral for scores in report.layers if scores.neutral]
    for label, rows in {"all tones": tones, "among full": full, "neutral or full": neutral}.items():
        if rows:
            accuracy.plot(layers, [row.accuracy for row in rows], "o-", label=label)
            matthews.plot(layers, [row.matthews for row in rows], "o-", label=label)
    accuracy.plot(layers, [scores.rime_accuracy for scores in report.layers], "k.--", label="rimes")
    for tone in report.syllables:
        f1.plot(layers, [row.f1[tone] for row in tones], "o-", label=f"tone {tone}")
    for axes, title in ((accuracy, "Accuracy"), (f1, "F1"), (matthews, "Matthews correlation")):
        axes.set(title=title, xlabel="layer (0 is the convolutional output)")
        axes.set_xticks(layers[:: len(layers) // 17 + 1])
        axes.grid(alpha=0.3)
        axes.legend()
    with replacing(path) as draft:
        figure.savefig(draft, dpi=120)
