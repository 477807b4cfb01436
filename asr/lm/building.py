"""From text files to a language model and its lexicon, or to an adapted model."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from asr.lm.adaptation import overlay
from asr.lm.config import LmConfig
from asr.lm.counting import Text, count_ngrams
from asr.lm.lexicon import Lexicon
from asr.lm.mixing import best_weights, mix
from asr.lm.model import NgramModel
from asr.lm.ngrams import Ngrams
from asr.lm.pruning import choose_ngrams
from asr.lm.smoothing import kneser_ney
from asr.lm.texts import Source, read_texts, sentences
from asr.lm.vocabulary import Vocabulary, choose_vocabulary, rewritten, split_word
from lexicons.language import Language

log = logging.getLogger(__name__)

_HEADER_BYTES = 2000  # lm.json, and the headers of the arrays
_OWN_SHARE = 0.5  # the most of the size limit that goes to the in-domain text
_FOREIGN_LOG_PROB = -12.0  # at least. So few words gain so little that no other need pay for it


def build_language(
    sources: Sequence[Source],
    language: Language,
    folder: Path,
    config: LmConfig,
    transcripts: Sequence[Path] = (),
    dev: Iterable[str] = (),
) -> None:
    """Write `lexicon/` and `lm/` into a model's folder. `transcripts` is in-domain text.

    Unless every source has a weight, they are mixed so as to predict the lines of `dev`.
    """
    vocabulary = choose_vocabulary(read_texts(sources, transcripts, language), language, config)
    weights = [source.weight for source in sources]
    estimate_model(vocabulary, config, weights, sentences(dev, language)).save(folder / "lm")
    Lexicon.compile(vocabulary.entries, language).save(folder / "lexicon")


def estimate_model(
    vocabulary: Vocabulary,
    config: LmConfig,
    weights: Sequence[float | None],
    dev: Iterable[Sequence[str]] = (),
) -> NgramModel:
    """`weights` has one for each general text. With any missing and no `dev`, size decides."""
    words, general, own = vocabulary.texts.words, vocabulary.texts.general, vocabulary.texts.own
    room = config.megabytes * 1e6 - len("\n".join(words).encode()) - _HEADER_BYTES
    used = [number for number, text in enumerate(general) if len(text)]
    upper = _estimate(own, words, config, _OWN_SHARE * room) if used and len(own) else None
    counts = []
    for number in used or [-1]:
        counts.append(count_ngrams([*general, own][number], len(words), config.order))
        counts[-1][0].count[:] += vocabulary.split_counts[number]

    def pruned(shares: Sequence[float]) -> list[Ngrams]:
        masks = choose_ngrams(counts, shares, room, config.bits, vocabulary.doubt, upper)
        return [kneser_ney(words, *text) for text in zip(counts, masks, strict=True)]

    shares = [weight for number in used if (weight := weights[number]) is not None]
    if len(shares) < len(counts):
        shares = [float(text[0].count.sum()) for text in counts]
        if len(counts) > 1 and (held_out := list(dev)):
            shares = best_weights(pruned(shares), held_out)
            log.info("the texts' weights, in order: %s", ", ".join(f"{x:.3f}" for x in shares))
    shares = [share / sum(shares) for share in shares]
    ngrams = mix(pruned(shares), shares)
    if upper is not None:
        ngrams = overlay(ngrams, upper, config.transcript_weight)
    unigrams = ngrams.levels[0].log_prob
    unigrams[vocabulary.foreign] = unigrams[vocabulary.foreign].clip(_FOREIGN_LOG_PROB)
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


def _estimate(text: Text, words: Sequence[str], config: LmConfig, room: float) -> Ngrams:
    """A model of one text that fits in `room` bytes."""
    counts = count_ngrams(text, len(words), config.order)
    return kneser_ney(words, counts, *choose_ngrams([counts], [1.0], room, config.bits))
