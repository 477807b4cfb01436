"""From text files to a language model and its lexicon, or to an adapted model."""

import logging
from collections.abc import Sequence
from pathlib import Path

from asr.lm.adaptation import overlay
from asr.lm.config import LmConfig
from asr.lm.counting import Text, count_ngrams
from asr.lm.lexicon import Lexicon
from asr.lm.model import NgramModel
from asr.lm.ngrams import Ngrams
from asr.lm.pruning import choose_ngrams
from asr.lm.smoothing import kneser_ney
from asr.lm.texts import read_texts
from asr.lm.vocabulary import Vocabulary, choose_vocabulary, rewritten, split_word
from lexicons.language import Language

log = logging.getLogger(__name__)

_HEADER_BYTES = 2000  # lm.json, and the headers of the arrays
_OWN_SHARE = 0.5  # the most of the size limit that goes to the in-domain text


def build_language(
    texts: Sequence[Path],
    language: Language,
    folder: Path,
    config: LmConfig,
    transcripts: Sequence[Path] = (),
) -> None:
    """Write `lexicon/` and `lm/` into a model's folder. `transcripts` is in-domain text."""
    vocabulary = choose_vocabulary(read_texts(texts, transcripts, language), language, config)
    estimate_model(vocabulary, config).save(folder / "lm")
    Lexicon.compile(vocabulary.entries, language).save(folder / "lexicon")


def estimate_model(vocabulary: Vocabulary, config: LmConfig) -> NgramModel:
    words, general, own = vocabulary.texts.words, vocabulary.texts.general, vocabulary.texts.own
    room = config.megabytes * 1e6 - len("\n".join(words).encode()) - _HEADER_BYTES
    if len(general) and len(own):
        upper = _estimate(own, words, config, _OWN_SHARE * room)
        lower = _estimate(general, words, config, room, vocabulary, upper)
        ngrams = overlay(lower, upper, config.transcript_weight)
    else:
        text = general if len(general) else own
        ngrams = _estimate(text, words, config, room, vocabulary)
    log.info("kept %s", ", ".join(f"{len(x):,} {n}-grams" for n, x in enumerate(ngrams.levels, 1)))
    return NgramModel.from_ngrams(ngrams, config.bits)


def adapt_model(
    model: NgramModel,
    texts: Sequence[Path],
    language: Language,
    config: LmConfig,
    encoding: str | None = None,
) -> NgramModel:
    """`model` with the n-grams of `texts` laid over it. They add `config.megabytes` at most."""
    found = read_texts([], texts, language, encoding)
    log_probs = dict(zip(model.words, model.unigrams.tolist(), strict=True))
    pieces = {
        word: split_word(language.tokens(word), log_probs, language) or [word]
        for word in found.words
        if word not in log_probs
    }
    new = dict.fromkeys(p for parts in pieces.values() for p in parts if p not in log_probs)
    words = [*model.words, *new]
    text = rewritten(found, {word: [word] for word in found.words} | pieces, words).own
    own = _estimate(text, words, config, config.megabytes * 1e6)
    adapted = overlay(model.ngrams(), own, config.transcript_weight)
    return NgramModel.from_ngrams(adapted, min(max(model.arrays.prob_bits, 8), 16))


def _estimate(
    text: Text,
    words: Sequence[str],
    config: LmConfig,
    room: float,
    vocabulary: Vocabulary | None = None,
    beside: Ngrams | None = None,
) -> Ngrams:
    """A model that fits in `room` bytes, even with the n-grams of `beside` added."""
    counts = count_ngrams(text, len(words), config.order)
    doubt = None
    if vocabulary is not None:
        counts[0].count[:] += vocabulary.split_counts
        doubt = vocabulary.doubt
    return kneser_ney(words, counts, choose_ngrams(counts, room, config.bits, doubt, beside))
