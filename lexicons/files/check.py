"""What a user should know about a lexicon before decoding with it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lexicons.files.loading import Loaded
from lexicons.language import Language
from lexicons.words import Word

_MOST_RIVALS = 5


@dataclass(frozen=True, slots=True)
class Finding:
    """One reading that was guessed, or that other words share."""

    source: str
    line: int
    word: str
    reading: str
    guessed: bool
    homophones: tuple[str, ...]  # the same syllables and tones, commonest first
    near: tuple[str, ...]  # the same syllables in other tones


def reading_of(word: Word) -> str:
    """Syllables with the tones that they have when the word is said alone."""
    return " ".join(
        one.base + one.expected if one.expected.isdigit() else f"{one.base}:{one.expected}"
        for one in word.syllables
    )


def _sounds(word: Word) -> tuple[tuple[str, ...], ...]:
    return tuple([one.phones for one in word.syllables])


def _tones(word: Word) -> tuple[str, ...]:
    return tuple([one.expected for one in word.syllables])


def findings(lexicons: Sequence[Loaded], language: Language) -> Iterator[Finding]:
    """Rivals come from the language's vocabulary and from the lexicons themselves."""
    own = [
        (lexicon, entry.word)
        for lexicon in lexicons
        for text, entries in lexicon.readings.items()
        # A word in letters has several guessed readings, and the likeliest stands for them.
        for entry in (entries[:1] if text in lexicon.guessed and text.isascii() else entries)
    ]
    words = [word for _, word in own]
    wanted = set(map(_sounds, words))
    narrowed = getattr(language, "sounding_like", None)
    known = (narrowed(words) if narrowed else language.vocabulary()) if words else ()
    by_sounds: dict[object, dict[tuple[str, ...], dict[str, None]]] = defaultdict(dict)
    for word in (*words, *(entry.word for entry in known)):
        if (sounds := _sounds(word)) in wanted:
            texts = by_sounds[sounds].setdefault(_tones(word), {})
            if len(texts) <= _MOST_RIVALS:
                texts[word.text] = None
    for lexicon, word in own:
        rivals = by_sounds[_sounds(word)]
        same = [text for text in rivals[_tones(word)] if text != word.text]
        others = dict.fromkeys(text for texts in rivals.values() for text in texts)
        near = [text for text in others if text != word.text and text not in same]
        guessed = word.text in lexicon.guessed
        if guessed or same or near:
            yield Finding(
                lexicon.source,
                lexicon.lines[word.text],
                word.text,
                reading_of(word),
                guessed,
                tuple(same[:_MOST_RIVALS]),
                tuple(near[:_MOST_RIVALS]),
            )
