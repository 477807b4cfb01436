"""A picture of a recording: F0 over the spectrogram, with each syllable's tone and its target."""

import logging
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import font_manager, patheffects
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullLocator, ScalarFormatter
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from asr.frames import FRAME_SECONDS, SAMPLE_RATE
from asr.outputs.figures import save_figure
from asr.outputs.syllables import drawing_range, syllables_of
from asr.result import Result, SpokenSyllable
from asr.tones.verdicts import RIGHT, UNSURE, WRONG
from tone.contours import TIMES

LONGEST_SECONDS = 60.0  # from the start of a recording

_ROW_SECONDS = 5.0
_MARGIN_SECONDS = 0.15
_TOP_HERTZ = 4000
_WINDOW, _HOP, _FFT = 128, 32, 512  # samples; a wide band shows formants and leaves F0 to the line
_DECIBELS = 55
# By verdict. They are apart for colour-blind readers too.
_COLOURS = {"": "#0072B2", RIGHT: "#0072B2", UNSURE: "#A07C00", WRONG: "#D55E00"}
_TARGET: dict[str, Any] = {"color": "black", "lw": 1.4, "ls": (0, (2, 1.5))}

logger = logging.getLogger(__name__)


def save_plot(result: Result, samples: NDArray[np.float32], path: Path | str) -> None:
    """`samples` is the recording at 16 kHz, as from `read_audio`. The suffix picks the format."""
    save_figure(draw(result, samples), path)


def draw(result: Result, samples: NDArray[np.float32]) -> Figure:
    spoken = [syllable for syllable in syllables_of(result) if syllable.heard]
    syllables = [syllable for syllable in spoken if syllable.end <= LONGEST_SECONDS]
    if len(syllables) < len(spoken):
        logger.warning("%s: the plot shows the first %.0f s", result.audio, LONGEST_SECONDS)
    rows = _rows(syllables, min(result.duration, LONGEST_SECONDS))
    seconds = max(end - start for start, end, _ in rows)
    figure = Figure((max(2 + 2.4 * seconds, 6), 0.5 + 3.1 * len(rows)), layout="constrained")
    font = _font_with("".join(sorted({c for s in syllables for c in s.text})))
    heights = [*drawing_range(syllables), *(hertz for s in syllables for hertz in s.target)]
    for axes, (start, _, row) in zip(
        figure.subplots(len(rows), squeeze=False)[:, 0], rows, strict=True
    ):
        _spectrogram(axes, samples, start, start + seconds)
        pitch = _pitch_axes(axes, min(heights) / 1.2, max(heights) * 1.2)
        for syllable in row:
            _syllable(pitch, syllable, font)
    axes.set_xlabel("seconds")
    verdicts = {syllable.verdict for syllable in syllables}
    handles = [
        Line2D([], [], color=colour, lw=3, label=f"F0, {verdict or 'with the tone heard'}")
        for verdict, colour in _COLOURS.items()
        if verdict in verdicts
    ]
    if any(syllable.target for syllable in syllables):
        handles.append(Line2D([], [], label="target", **_TARGET))
    figure.legend(handles=handles, loc="outside lower right", ncols=4, frameon=False)
    return figure


def _rows(
    syllables: Sequence[SpokenSyllable], duration: float
) -> list[tuple[float, float, list[SpokenSyllable]]]:
    """Each row's start, end and syllables. Rows are about equal, and cut no syllable."""
    if not syllables:
        return [(0.0, min(max(duration, _MARGIN_SECONDS), _ROW_SECONDS), [])]
    total = syllables[-1].end - syllables[0].start
    length = total / np.ceil(total / _ROW_SECONDS)
    rows: list[list[SpokenSyllable]] = []
    for syllable in syllables:
        if not rows or syllable.start >= rows[-1][0].start + length:
            rows.append([])
        rows[-1].append(syllable)
    return [
        (max(row[0].start - _MARGIN_SECONDS, 0), min(row[-1].end + _MARGIN_SECONDS, duration), row)
        for row in rows
    ]


def _spectrogram(axes: Axes, samples: NDArray[np.float32], start: float, end: float) -> None:
    shown = samples[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]
    if len(shown) > _WINDOW:
        emphasised = np.pad(shown[1:] - 0.95 * shown[:-1], _WINDOW // 2)
        windows = sliding_window_view(emphasised, _WINDOW)[::_HOP] * np.hanning(_WINDOW)
        spectrum = np.abs(np.fft.rfft(windows, _FFT))[:, : _FFT * _TOP_HERTZ // SAMPLE_RATE]
        decibels = 20 * np.log10(spectrum / (spectrum.max() + 1e-12) + 1e-6)
        axes.imshow(
            decibels.T,
            "Greys",
            vmin=-_DECIBELS,
            vmax=12,  # never black, so that the F0 line shows
            origin="lower",
            aspect="auto",
            extent=(start, start + len(shown) / SAMPLE_RATE, 0, _TOP_HERTZ / 1000),
        )
    axes.set(xlim=(start, end), ylim=(0, _TOP_HERTZ / 1000), ylabel="spectrum (kHz)")


def _pitch_axes(axes: Axes, low: float, high: float) -> Axes:
    pitch = axes.twinx()
    pitch.set(yscale="log", ylim=(low, high), ylabel="F0 (Hz)")
    pitch.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    pitch.yaxis.set_major_formatter(ScalarFormatter())
    pitch.yaxis.set_minor_locator(NullLocator())
    pitch.yaxis.tick_left()
    pitch.yaxis.set_label_position("left")
    axes.yaxis.tick_right()
    axes.yaxis.set_label_position("right")
    return pitch


def _syllable(axes: Axes, syllable: SpokenSyllable, font: FontProperties | None) -> None:
    colour = _COLOURS[syllable.verdict]
    for edge in (syllable.start, syllable.end):
        axes.axvline(edge, color="0.25", lw=0.7, ls=(0, (4, 3)))
    axes.plot(
        syllable.start + (np.arange(len(syllable.f0)) + 0.5) * FRAME_SECONDS,
        [hertz or np.nan for hertz in syllable.f0],
        color=colour,
        lw=2.6,
        solid_capstyle="round",
        path_effects=[patheffects.withStroke(linewidth=4.6, foreground="white")],
    )
    if syllable.target and syllable.rime_start is not None:
        times = syllable.rime_start + TIMES * (syllable.end - syllable.rime_start)
        axes.plot(times, syllable.target, **_TARGET)

    def label(text: str, height: float, **style: Any) -> None:
        axes.annotate(
            text,
            ((syllable.start + syllable.end) / 2, 1),
            (0, height),
            xycoords=("data", "axes fraction"),
            textcoords="offset points",
            ha="center",
            parse_math=False,
            **style,
        )

    written = {WRONG: f"{syllable.expected}≠{syllable.heard}", UNSURE: f"{syllable.expected}?"}
    tones = written.get(syllable.verdict, syllable.heard)
    label(tones, 5, color=colour, weight="bold", size=11)
    room = 172 * (syllable.end - syllable.start)  # points
    label(syllable.base, 20, size=min(max(room / (0.62 * len(syllable.base) + 0.3), 6), 10))
    if font is not None and not syllable.text.isascii():
        label(syllable.text, 36, fontproperties=font, size=13)


@lru_cache(maxsize=16)
def _font_with(characters: str) -> FontProperties | None:
    """An installed font that has them all. With none, romanised labels stand alone."""
    fonts = sorted(
        font_manager.fontManager.ttflist,
        key=lambda font: (font.style != "normal", font.weight != 400, "Sans" not in font.name),
    )
    for font in fonts:
        if font.name.replace(" ", "").lstrip(".").startswith("LastResort"):  # it draws the boxes
            continue
        try:
            face = font_manager.get_font(font.fname)
        except (OSError, RuntimeError):  # Matplotlib's list outlives uninstalled fonts
            continue
        if all(face.get_char_index(ord(character)) for character in characters):
            return FontProperties(fname=font.fname)
    return None
