"""Decoding references' audio with a model, and writing the score report."""

import json
import logging
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from asr.audio import Audio, read_audio
from asr.corpora import Utterance
from asr.frames import SAMPLE_RATE
from asr.recognizer import Recognizer
from asr.scoring import score_texts
from asr.scoring.report import as_json, as_text, listing
from asr.scoring.transcripts import Transcript
from lexicons.errors import ToneasrError
from lexicons.support.atomic import write_text

logger = logging.getLogger(__name__)


def transcribe(recognizer: Recognizer, clips: Sequence[Transcript | Utterance]) -> list[str]:
    """A clip that can't be decoded gets a warning and no text, so it counts as deleted."""
    texts, failures = [], []
    for result in recognizer.decode_many(_audio(clips)):
        if isinstance(result, ToneasrError):
            failures.append(result)
        texts.append("" if isinstance(result, ToneasrError) else result.text)
    if len(failures) == len(clips):
        raise ToneasrError(f"no recording could be decoded: {failures[0]}")
    for failure in failures:
        logger.warning("counted as deleted: %s", failure)
    return texts


def _audio(clips: Sequence[Transcript | Utterance]) -> Iterator[Audio]:
    for clip in clips:
        whole = not clip.start and clip.end is None
        if whole or not os.path.isfile(clip.audio):  # noqa: PTH113
            yield clip.audio
        else:
            yield read_audio(clip.audio, clip.start, clip.end), SAMPLE_RATE


def evaluate(model: Path, utterances: Sequence[Utterance], folder: Path) -> str:
    """Write the hypotheses, an aligned listing and the scores to `folder`. Returns the report."""
    recognizer = Recognizer.load(model)
    names, texts = [utterance.id for utterance in utterances], transcribe(recognizer, utterances)
    scores = score_texts([utterance.text for utterance in utterances], texts, recognizer.language)
    rows = ({"id": name, "text": text} for name, text in zip(names, texts, strict=True))
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    write_text(folder / "hypotheses.jsonl", "".join(lines))
    write_text(folder / "aligned.txt", "".join(listing(names, scores)))
    write_text(folder / "report.txt", report := as_text(scores))
    write_text(folder / "scores.json", json.dumps(as_json(scores), ensure_ascii=False) + "\n")
    return report.rstrip()
