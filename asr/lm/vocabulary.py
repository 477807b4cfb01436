"""Choosing a model's words, and writing the others in them.

A word seen a few times has no useful n-grams. Split into commoner pieces, it teaches the model how
names and terms are put together, and so how to spell those that no text has. The word itself stays
as a unigram, since it knows its own reading and tones.
"""

import logging
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from asr.lattice import ranges
from asr.lm.config import LmConfig
from asr.lm.counting import Text
from asr.lm.lookup import RESERVED
from asr.lm.ngrams import Indices
from asr.lm.texts import Texts
from lexicons.errors import ReadingError
from lexicons.language import Language
from lexicons.words import Entry

log = logging.getLogger(__name__)

_MOST_TIMES = 20  # what an occurrence in a small or in-domain text counts for, in choosing words
_MISHEARD = 0.35  # for each syllable, since a long word has few near neighbours
_NEXT_READING = 0.2  # its odds against the one before, where the dictionary gives no shares
_FOREIGN = "eng"  # the part of speech of a dictionary's foreign words, such as WiFi


@dataclass(frozen=True, slots=True)
class Vocabulary:
    texts: Texts  # in the chosen words
    split_counts: Indices  # (general texts + 1, words): how often a word was there but was split
    doubt: NDArray[np.float32]  # how much each word needs its context to be recognised
    entries: Sequence[Entry]  # the readings of the words
    foreign: Indices  # the dictionary's foreign words, which people say more than they write


def choose_vocabulary(texts: Texts, language: Language, config: LmConfig) -> Vocabulary:
    size = len(texts.words)
    occurrences = np.array([np.bincount(t, minlength=size) for t in (*texts.general, texts.own)])
    lengths = occurrences.sum(axis=1).clip(1)
    # Or the largest text would choose the words alone.
    times = np.minimum(np.sqrt(lengths.max() / lengths), _MOST_TIMES)
    times[-1] = _MOST_TIMES
    ranked = np.argsort(-(times @ occurrences), kind="stable").tolist()
    totals = occurrences.sum(axis=0).tolist()
    counts = {texts.words[n]: totals[n] for n in ranked if n >= len(RESERVED)}
    readings = _readings(language.vocabulary() if config.rare_words else (), counts, language)
    lone = {text for text, entries in readings.items() if len(entries[0].word.syllables) == 1}
    seen = [text for text in counts if text in readings]
    foreign = {text: None for text, entries in readings.items() if entries[0].word.pos == _FOREIGN}
    whole = lone | foreign.keys()
    longer = [text for text in seen if text not in whole]
    common = [text for text in seen if text in whole] + longer[: config.words]

    total = sum(counts.values())
    log_probs = dict.fromkeys(lone, -math.log(2 * total))
    log_probs |= {text: math.log(counts[text] / total) for text in common}
    pieces = {text: [text] for text in common}
    for text in longer[config.words :]:
        syllables = [syllable.text for syllable in readings[text][0].word.syllables]
        pieces[text] = split_word(syllables, log_probs, language) or [text]
    in_text = dict.fromkeys(piece for parts in pieces.values() for piece in parts)
    rare = [text for text in dict.fromkeys([*longer, *readings]) if text not in in_text]
    words = in_text | foreign | dict.fromkeys(rare[: config.rare_words])
    words |= dict.fromkeys(_unspelled(words, readings))

    # Low numbers take fewer bits. Homophones are looked up together, and so share cache lines.
    ordered = sorted(words, key=lambda text: (text not in in_text, _sound(readings[text][0])))
    chosen = [*RESERVED, *ordered]
    places = {text: place for place, text in enumerate(texts.words)}
    was_split = np.array([pieces.get(text, [text]) != [text] for text in chosen])
    split = occurrences[:, [places.get(text, 0) for text in chosen]] * was_split
    entries = [entry for text in chosen[len(RESERVED) :] for entry in readings[text]]
    texts = rewritten(texts, pieces, chosen)
    numbers = np.flatnonzero([text in foreign for text in chosen])
    return Vocabulary(texts, split, _doubt(texts, readings), entries, numbers)


def split_word(
    syllables: Sequence[str], log_probs: Mapping[str, float], language: Language
) -> list[str]:
    """The likeliest words of `log_probs` that spell these syllables; none if there is no way."""
    best: list[tuple[float, list[str]]] = [(0.0, [])]
    for end in range(1, len(syllables) + 1):
        best.append((-math.inf, []))
        for start, (score, before) in enumerate(best[:-1]):
            piece = language.join(syllables[start:end])
            if (score := score + log_probs.get(piece, -math.inf)) > best[end][0]:
                best[end] = score, [*before, piece]
    return best[-1][1]


def rewritten(texts: Texts, pieces: Mapping[str, Sequence[str]], words: Sequence[str]) -> Texts:
    """Each word replaced by its pieces, numbered as in `words`. One with none is left out."""
    numbers = {word: number for number, word in enumerate(words)}
    spellings = [[word] if word in RESERVED else pieces.get(word, ()) for word in texts.words]
    flat = np.array([numbers[piece] for spelling in spellings for piece in spelling], np.int32)
    lengths = np.array([len(spelling) for spelling in spellings], np.int32)
    starts = np.cumsum(lengths) - lengths

    def respelled(text: Text) -> Text:
        return flat[ranges(starts[text], lengths[text])]

    return Texts(words, list(map(respelled, texts.general)), respelled(texts.own))


def entries_of(words: Sequence[str], language: Language) -> list[Entry]:
    """The readings of a language model's words, in its order."""
    texts = words[len(RESERVED) :]
    readings = _readings(language.vocabulary(), texts, language)
    return [entry for text in texts for entry in readings.get(text, ())]


def _readings(
    dictionary: Iterable[Entry], seen: Iterable[str], language: Language
) -> dict[str, list[Entry]]:
    """The dictionary's words in its order, then the other words of the text that can be read."""
    readings = defaultdict(list)
    for entry in dictionary:
        if entry.word.syllables and entry.word.text.split() == [entry.word.text]:
            readings[entry.word.text].append(entry)
    unreadable = []
    for text in (text for text in seen if text not in readings):
        try:
            words = [word for word in language.pronounce(text) if word.syllables]
        except ReadingError:
            words = []
        if words and text.split() == [text]:
            readings[text] = [
                Entry(replace(word, text=text), _NEXT_READING**rank)
                for rank, word in enumerate(words)
            ]
        else:
            unreadable.append(text)
    if unreadable:
        some = " ".join(unreadable[:5])
        log.warning("left out %d words that have no reading, such as %s", len(unreadable), some)
    return dict(readings)


def _unspelled(words: Mapping[str, None], readings: Mapping[str, Sequence[Entry]]) -> list[str]:
    """One more word for each syllable that no chosen word spells alone."""
    spellers: dict[tuple[str, ...], str] = {}
    for text in (*words, *readings):
        for entry in readings[text]:
            if len(entry.word.syllables) == 1:
                spellers.setdefault(_sound(entry), text)
    return list(spellers.values())


def _doubt(texts: Texts, readings: Mapping[str, Sequence[Entry]]) -> NDArray[np.float32]:
    """The share that a word's homophones have of its sound, plus the risk of mishearing it."""
    own = slice(len(RESERVED), None)
    every = np.concatenate([*texts.general, texts.own])
    counts = 0.5 + np.bincount(every, minlength=len(texts.words))[own]
    sounds = [tuple(s.phones for s in readings[w][0].word.syllables) for w in texts.words[own]]
    numbers = {sound: number for number, sound in enumerate(dict.fromkeys(sounds))}
    groups = np.array([numbers[sound] for sound in sounds], np.int64)
    doubt = np.zeros(len(texts.words), np.float32)
    doubt[own] = 1 - counts / np.bincount(groups, counts)[groups]
    doubt[own] += _MISHEARD ** np.minimum([len(sound) for sound in sounds], 4)
    return doubt


def _sound(entry: Entry) -> tuple[str, ...]:
    return tuple(part for one in entry.word.syllables for part in (*one.phones, one.contour))
