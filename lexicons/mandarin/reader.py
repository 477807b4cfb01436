"""Running text to words with their citation and expected tones."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from lexicons.mandarin import polyphones
from lexicons.mandarin.alternatives import with_alternatives
from lexicons.mandarin.dictionary import Record, bundled
from lexicons.mandarin.entries import dictionary_word
from lexicons.mandarin.homophones import with_yi_and_bu
from lexicons.mandarin.letters import words_in_letters
from lexicons.mandarin.names import NAME_TAG, may_start_a_name, with_names
from lexicons.mandarin.numbers.numerals import sounds_of
from lexicons.mandarin.sandhi import sandhi, spoken_alone
from lexicons.mandarin.script import ALL_HAN, fold
from lexicons.mandarin.syllables import PHONES, spell_out, syllable
from lexicons.mandarin.text import Kind, Run, Token, runs
from lexicons.words import Entry, Reading, Word

# Low enough to beat any way of spelling the word from others, too high to break up common words.
_USER_WORD_COST = 9.0
_LONG_USER_WORD_COST = 0.0
_NARROWER = {"乾": "gan1", "幹": "gan4", "髮": "fa4", "發": "fa1", "隻": "zhi1", "鬥": "dou4"}
_NARROWER |= {"捲": "juan3", "髒": "zang1", "臟": "zang4", "儘": "jin3", "係": "xi4"}
_BEFORE_A_SON = frozenset("救爱无有生养育携教寻弃吾我妻薇雪")  # where 儿 is a word, or ends a name

_known_word = lru_cache(maxsize=1 << 15)(dictionary_word)


class Reader:
    """Reads with the bundled dictionary and a user's entries, whose readings win."""

    def __init__(
        self, lexicon: Sequence[Entry] = (), model: polyphones.Model | None = None
    ) -> None:
        self._model = model
        self.lexicon = tuple(lexicon)
        keys = fold("\n".join(entry.word.text for entry in lexicon)).split("\n")
        ranked = sorted(zip(keys, lexicon, strict=False), key=lambda pair: -pair[1].weight)
        self._own = {_key(key): entry.word for key, entry in reversed(ranked) if key}
        self._foreign = {key for key in self._own if not ALL_HAN.fullmatch(key)}
        self._foreign_lengths = sorted({len(key) for key in self._foreign}, reverse=True)
        costs = {
            key: _USER_WORD_COST if len(key) <= 2 else _LONG_USER_WORD_COST
            for key in self._own.keys() - self._foreign
        }
        self._costs = bundled().costs_with(costs) if costs else bundled().costs

    def read(self, text: str) -> Reading:
        words = self.words(text)
        unreadable = tuple(word.text for word in words if not word.syllables)
        return Reading(tuple(with_alternatives(words)), unreadable)

    def words(self, text: str) -> list[Word]:
        """With their expected tones, but no alternatives."""
        tokens = list(self.tokens(text))
        sentence = [token.record for token in tokens]
        lettered = words_in_letters(tokens)
        words: list[Word] = []
        for index, (kind, written, record, _) in enumerate(tokens):
            own = self._own and self._own.get(_key(record.word))
            if kind is Kind.PAUSE:
                words[-1:] = [replace(word, pause=True) for word in words[-1:]]
            elif own and kind is not Kind.NUMBER:
                words.append(_as_written(own, written))
            elif kind is Kind.NUMBER:
                words.append(_number(written, record.word))
            elif record.word == "儿" and index and (curled := _curl(tokens[index - 1], words)):
                words[-1] = _with_suffix(curled, written)
            elif record.pos != NAME_TAG and (certain := _certain_word(written, record.word)):
                words.append(certain)
            elif record.readings:
                sounds = _by_its_form(tokens, index) if written in _NARROWER else None
                sounds = sounds or polyphones.choose(sentence, index, self._model)
                words.append(_known_word(written, tuple(sounds), record.pos))
            else:
                words.append(lettered.get(index) or Word(written, ()))
        return with_yi_and_bu(sandhi(words)) if lettered else sandhi(words)

    def tokens(self, text: str) -> Iterator[Token]:
        for kind, start, end, spoken in self._runs(fold(text)):
            if kind is not Kind.HAN:
                pos = {Kind.NUMBER: "m", Kind.PAUSE: "w"}.get(kind, "x")
                yield Token(kind, text[start:end], Record(spoken, 0.0, pos, {}), start)
                continue
            for record in self._words_of(spoken):
                end = start + len(record.word)
                yield Token(kind, text[start:end], record, start)
                start = end

    def _words_of(self, characters: str) -> list[Record]:
        get = bundled().get
        words = [get(word) or Record(word, 0.0, "n", {}) for word in self._costs.cut(characters)]
        has_own = self._own and any(one.word in self._own for one in words)
        return words if has_own else with_names(words)

    def _runs(self, folded: str) -> Iterator[Run]:
        """Runs, with each user's word that isn't all characters as one of its own."""
        done = 0
        lowered = _key(folded)
        for start in range(len(folded) if self._foreign else 0):
            for end in (start + length for length in self._foreign_lengths if start >= done):
                if lowered[start:end] in self._foreign and _stands_apart(lowered, start, end):
                    yield from runs(folded, done, start)
                    yield Run(Kind.FOREIGN, start, end, folded[start:end])
                    done = end
        yield from runs(folded, done)


def _key(folded: str) -> str:
    return folded.replace("İ", "i").lower()  # the one letter whose lower case is two


def _stands_apart(lowered: str, start: int, end: int) -> bool:
    edges = (lowered[max(edge - 1, 0) : edge + 1] for edge in (start, end))
    return not any(re.fullmatch("[a-z]{2}|[0-9]{2}", edge) for edge in edges)


def _as_written(word: Word, written: str) -> Word:
    if written == word.text or "".join(one.text for one in word.syllables) != word.text:
        return replace(word, text=written)
    letters = iter(written)
    said = (replace(one, text="".join(islice(letters, len(one.text)))) for one in word.syllables)
    return replace(word, text=written, syllables=tuple(said))


@lru_cache(maxsize=1 << 15)
def _certain_word(written: str, folded: str) -> Word | None:
    """A word of the dictionary that no context can change, as most are."""
    record = bundled().get(folded)
    if not record or not polyphones.is_certain(record):
        return None
    return dictionary_word(written, next(iter(record.readings)).split(), record.pos)


def _by_its_form(tokens: Sequence[Token], index: int) -> list[str]:
    """The sound of a lone traditional character with fewer readings than its simplified form."""
    written = tokens[index].written
    if written == tokens[index].record.word:
        return []
    earlier = [token.record for token in tokens[max(index - 2, 0) : index]]
    return ["qian2" if written == "乾" and may_start_a_name(earlier) else _NARROWER[written]]


def _number(written: str, spoken: str) -> Word:
    return Word(written, spoken_alone(spell_out(spoken, sounds_of(spoken))), "m")


def _curl(before: Token, words: Sequence[Word]) -> Word | None:
    """The last word, if a lone 儿 after it is the erhua suffix."""
    if before.kind is not Kind.HAN or before.record.pos[:2] in ("nr", "ns", "u", "uj", "c", "p"):
        return None
    if before.record.word in _BEFORE_A_SON:
        return None
    syllables = words[-1].syllables
    return words[-1] if syllables and f"{syllables[-1].base}r" in PHONES else None


def _with_suffix(word: Word, suffix: str) -> Word:
    *rest, last = word.syllables
    curled = syllable(last.text + suffix, f"{last.base}r{last.citation}{last.expected}")
    return replace(word, text=word.text + suffix, syllables=(*rest, curled))
