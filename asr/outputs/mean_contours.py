"""A picture of each tone's mean contour: over all syllables, and by the tone before and after."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from asr.outputs.figures import save_figure
from asr.outputs.syllables import in_context, semitones
from asr.result import Result
from asr.tones.verdicts import WRONG
from lexicons.language import Language
from tone.contours import POINTS, TIMES

ALL, BEFORE, AFTER = "all", "before", "after"
PAUSE = "pause"

# Okabe and Ito's, which stay apart for colour-blind readers.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#F0E442", "#000000")
_LEAST_VOICED = 0.3  # the share of syllables that must have F0 at a step, for its mean to be drawn


class MeanContours:
    """`add` each result of `tones`, then `save`. Syllables are grouped by their expected tone."""

    def __init__(self, language: Language) -> None:
        self._tones = language.tones
        self._colours = {tone: _COLOURS[n % len(_COLOURS)] for n, tone in enumerate(self._tones)}
        # By tone, side and the tone on that side: rows of semitones, with NaN where unvoiced.
        self._contours: dict[tuple[str, str, str], list[np.ndarray]] = defaultdict(list)

    def add(self, result: Result) -> None:
        """Wrong tones are left out."""
        for before, syllable, after in in_context(result):
            contour = np.array(semitones(syllable, result), float)
            if syllable.verdict != WRONG and np.isfinite(contour).any():
                self._contours[syllable.expected, ALL, ""].append(contour)
                for side, other in (BEFORE, before), (AFTER, after):
                    context = other.expected if other else PAUSE
                    self._contours[syllable.expected, side, context].append(contour)

    def mean(self, tone: str, side: str = ALL, other: str = "") -> np.ndarray:
        """Semitones from each speaker's median at ten steps, or NaN where few were voiced."""
        rows = np.reshape(self._contours.get((tone, side, other), []), (-1, POINTS))
        voiced = np.isfinite(rows).sum(axis=0)
        enough = voiced > _LEAST_VOICED * len(rows)
        return np.where(enough, np.nansum(rows, axis=0) / np.maximum(voiced, 1), np.nan)

    def draw(self) -> Figure:
        tones = [tone for tone in self._tones if (tone, ALL, "") in self._contours]
        columns = max(len(tones), 1)
        figure = Figure((5 + 2.1 * columns, 6.2), layout="constrained")
        grid = figure.add_gridspec(2, 1 + columns, width_ratios=[2.2] + [1] * columns)
        overall = figure.add_subplot(grid[:, 0], title="Each tone")
        for tone in tones:
            self._line(overall, (tone, ALL, ""), tone, f"tone {tone}", width=3)
        _finish(overall)
        panels: list[Axes] = []
        for row, (side, word) in enumerate([(BEFORE, "after"), (AFTER, "before")]):
            for column, tone in enumerate(tones, 1):
                axes = figure.add_subplot(grid[row, column], sharey=panels[0] if panels else None)
                axes.set_title(f"Tone {tone}, {word} …", size=10)
                for other in (*self._tones, PAUSE):
                    self._line(axes, (tone, side, other), other, other, width=1.6)
                _finish(axes, size=7, ncols=2, handlelength=1, columnspacing=0.8)
                panels.append(axes)
        figure.supxlabel("time through the rime (in brackets: the number of syllables)", size=10)
        figure.supylabel("semitones from the speaker's median", size=10)
        return figure

    def save(self, path: Path | str) -> None:
        save_figure(self.draw(), path)

    def _line(
        self, axes: Axes, key: tuple[str, str, str], colour_of: str, label: str, width: float
    ) -> None:
        if count := len(self._contours.get(key, [])):
            colour = self._colours.get(colour_of, "0.55")
            axes.plot(TIMES, self.mean(*key), color=colour, lw=width, label=f"{label} ({count})")


def _finish(axes: Axes, size: int = 9, **legend: Any) -> None:
    axes.axhline(0, color="0.85", lw=0.8, zorder=0)
    axes.set(xlim=(0, 1), xticks=[0, 0.5, 1], xticklabels=["0", "50%", "100%"])
    axes.spines[["top", "right"]].set_visible(False)
    if axes.get_legend_handles_labels()[0]:
        axes.legend(fontsize=size, frameon=False, **legend)
