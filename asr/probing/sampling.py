"""A sample of a corpus with each syllable's span, for probing."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from asr.audio import read_audio
from asr.corpora import Utterance, load_info, load_split
from asr.corpora.config import CorpusConfig, Source
from asr.corpora.preparation import prepare
from asr.recognizer import Recognizer
from lexicons.errors import ModelError, ToneasrError
from lexicons.words import Syllable
from tone.spans import in_sequence

log = logging.getLogger(__name__)

LONGEST_CLIP = 30.0  # seconds
_LEAST_FIT = 0.5  # a syllable that fits the audio worse was probably not what was said


@dataclass(frozen=True, slots=True)
class AlignedClip:
    samples: NDArray[np.float32]
    speaker: str
    syllables: Sequence[Syllable]
    spans: NDArray[np.int64]  # (syllables, 2): [start, end) frames


def read_corpus(path: Path, split: str, language: str, encoding: str = "") -> list[Utterance]:
    """One split of a prepared corpus, or of any corpus that `prepare` reads."""
    if (path / "corpus.json").is_file():
        if (found := load_info(path).language) != language:
            raise ToneasrError(f'{path} is in "{found}": give a --model for that language')
        return list(load_split(path, split))
    source = Source(path, split=split, heldout=0, encoding=encoding)  # type: ignore[arg-type]
    with TemporaryDirectory() as folder:
        info = prepare(CorpusConfig((source,), dev=0, test=0), language, Path(folder))
        if info.dropped:
            log.warning("%d clips are unusable: `toneasr prepare` lists why", info.dropped)
        return list(load_split(folder, split))


def sample(utterances: Iterable[Utterance], seconds: float) -> list[Utterance]:
    """About that much speech, taken from each speaker in turn."""
    by_speaker = defaultdict(list)
    for utterance in utterances:
        if utterance.words and not utterance.unreadable and utterance.duration <= LONGEST_CLIP:
            by_speaker[utterance.source, utterance.speaker].append(utterance)
    chosen = []
    for utterance in filter(None, chain.from_iterable(zip_longest(*by_speaker.values()))):
        if seconds <= 0:
            break
        chosen.append(utterance)
        seconds -= utterance.duration
    return chosen


def aligned(utterances: Iterable[Utterance], recognizer: Recognizer) -> Iterator[AlignedClip]:
    """The alignment ignores tones, so the spans give none away. Bad clips are reported."""
    listener = recognizer.listener
    for utterance in utterances:
        try:
            samples = read_audio(utterance.audio, utterance.start, utterance.end)
            stretch, written = recognizer.analyse(samples), utterance.syllables
            posteriors = listener.aligner.toneless(stretch.acoustics.log_probs)
            alignment = listener.aligner.force(posteriors, [each.phones for each in written])
        except ModelError:
            raise
        except ToneasrError as error:
            log.warning("skipped %s: %s", utterance.id, error)
            continue
        if (good := alignment.fits >= _LEAST_FIT).any():
            spans = listener.evidence(stretch, in_sequence(alignment.spikes)).spans[good, 1]
            syllables = [written[place] for place in alignment.found[good]]
            yield AlignedClip(samples, f"{utterance.source}/{utterance.speaker}", syllables, spans)
