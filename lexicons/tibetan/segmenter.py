"""Finding the words of a clause: the cheapest path through the lexicon, then the grammar."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from lexicons.tibetan.dictionary import UNKNOWN_COST, Dictionary, Step, beginnings, bundled
from lexicons.tibetan.grammar import (
    EDGE,
    Analysis,
    Lexeme,
    Tags,
    analysis,
    enclitics,
    is_function,
    parsed,
    split_cost,
)
from lexicons.tibetan.numbers import number_words
from lexicons.tibetan.scanning import Token, key_of, spellings_of
from lexicons.tibetan.script import TSHEG
from lexicons.tibetan.spelling import Spelling
from lexicons.tibetan.units import Unit, unit, with_ending

ENDING_COST = 2.5  # of a case ending inside a syllable
USER_COST = 3.0  # less than any two words cost, so a user's word is never split
EVERYDAY_COST = 11.0  # a word that comes 17 times in a million

_UNREADABLE = Lexeme((Analysis((), "", frozenset(), 1),))


class Segmenter:
    """A dictionary, and a user's words above it."""

    def __init__(self, dictionary: Dictionary, own: Mapping[str, Lexeme] | None = None) -> None:
        self._dictionary = dictionary
        self._own = own or {}
        self._openings: dict[str, tuple[float, str, bool, str]] = {}
        self._tags: dict[str, Tags] = {}
        self._steps: dict[str, Step] = {}
        longer = beginnings(self._own)
        for key in {*longer, *self._own}:
            cost, onward = dictionary.step(key)
            if key in self._own:
                cost = min(cost, USER_COST if TSHEG in key else UNKNOWN_COST)
            self._steps[key] = Step(cost, key + TSHEG if key in longer else onward)

    def clause(self, tokens: Sequence[Token]) -> list[Analysis]:
        words = parsed(self._lexemes(tokens))
        if len(tokens) == len(words) == 2 and self._is_compound(tokens, words):
            return [analysis([_paired(words[0].units[0], words[1].units[0])], "NOUN")]
        if len(tokens) == 1 and [own.kind for own in words[0].units] == ["se0"]:
            return [analysis([unit("se1", words[0].units[0].spellings)], words[0].pos)]  # cited
        return words

    def _is_compound(self, tokens: Sequence[Token], words: Sequence[Analysis]) -> bool:
        """Two content syllables alone are a word that the lexicon lacks, or a noun and its verb."""
        for token, word in zip(tokens, words, strict=True):
            if not token.spelling or token.key in self._own:
                return False
            if is_function(word.pos) or "genitive" in word.tags or word.units[0].kind != "se1":
                return False
        everyday = self._dictionary.syllable_cost(tokens[1].key) < EVERYDAY_COST
        return not (everyday and words[1].pos in ("VERB", "NUM") and words[1].share > 0.5)

    def word(self, tokens: Sequence[Token]) -> list[Analysis]:
        """The readings of Tibetan syllables that are known to be one word or prefab."""
        key = key_of(tokens)
        listed = key in self._dictionary and self._dictionary.step(key).cost < math.inf
        entry = self._dictionary.lexemes(key) if listed and len(tokens) > 1 else ()
        lexemes = entry or self._lexemes(tokens)
        if len(lexemes) == 1:
            (lexeme,), (alone,) = lexemes, parsed(lexemes)
            readings = sorted(lexeme.readings, key=lambda reading: reading is not alone)
            if lexeme.enclitic:  # the other readings share what it leaves
                rest, toneless = 1 - lexeme.enclitic.share, lexeme.readings[-1]
                return [r if r is toneless else replace(r, share=r.share * rest) for r in readings]
            return readings
        return [self.composed(tokens)]

    def composed(self, tokens: Sequence[Token]) -> Analysis:
        """One word's structure, from the shorter words inside it."""
        words = parsed(self._lexemes(tokens, len(tokens) - 1 or 1), whole=False)
        if len(words) == 1:
            return words[0]
        units: list[Unit] = []
        parts = [(own, word) for word in words for own in word.units]
        for index, (own, word) in enumerate(parts):
            last = index + 1 == len(parts)
            weak = "weak" in word.tags
            free = own.kind == "se1" or (weak and own.kind == "se0")
            lone_before = units and units[-1].kind == "se1" and parts[index - 1][1].pos != "ADP"
            if not units and own.kind == "se0":
                units.append(unit("se1", own.spellings))
            elif free and lone_before and not _stands_alone(word, words):
                units[-1] = _paired(units[-1], own)
            elif weak and last and units:
                units.append(unit("se0", own.spellings))
            else:
                units.append(own)
        return analysis(units, _head_pos(words, units))

    def _lexemes(self, tokens: Sequence[Token], longest: int = 0) -> list[Lexeme]:
        """The cheapest way to cover the tokens with words of at most `longest` syllables."""
        steps, user_steps, openings = self._dictionary.steps, self._steps, self._openings
        count = len(tokens)
        best = [0.0] + [math.inf] * count
        back: list[tuple[int, str, bool]] = [(0, "", False)] * (count + 1)
        for start, token in enumerate(tokens):
            end = start + 1
            cost, key, inflected, before = openings.get(token.key) or self._opening(token)
            so_far = best[start]
            if so_far + cost < best[end]:
                best[end], back[end] = so_far + cost, (start, key, inflected)
            while before and end < count and end - start != longest:
                token = tokens[end]
                end += 1
                key = before + token.key
                if token.stem and ((stem := before + token.stem) in steps or stem in user_steps):
                    cost = so_far + self._step(stem).cost + ENDING_COST
                    if cost < best[end] and key not in self._own:
                        best[end], back[end] = cost, (start, stem, True)
                if key not in steps and key not in user_steps:
                    break
                cost, before = user_steps.get(key) or steps.get(key) or self._dictionary.step(key)
                if so_far + cost < best[end] and end < count and key not in self._own:
                    cost += split_cost(*map(self._tags_of, [*tokens[end - 1 : end + 2], None][:3]))
                if so_far + cost < best[end]:
                    best[end], back[end] = so_far + cost, (start, key, False)
        found: list[Lexeme] = []
        plain = self._dictionary.looked_up
        while count:
            start, key, inflected = back[count]
            if inflected or key in self._own or (parts := plain.get(key)) is None:
                parts = self._readings(key, tokens[count - 1].spelling, inflected)
            found += parts[::-1]
            count = start
        return found[::-1]

    def _tags_of(self, token: Token | None) -> Tags:
        """Those of a syllable's commonest reading as a word."""
        if token is None or token.spelling is None:
            return EDGE
        if token.key not in self._tags:
            self._tags[token.key] = (
                self._readings(token.key, token.spelling, False)[0].readings[0].tags
            )
        return self._tags[token.key]

    def _step(self, key: str) -> Step:
        return self._steps.get(key) or self._dictionary.step(key)

    def _opening(self, token: Token) -> tuple[float, str, bool, str]:
        """One syllable as a word: its cost and key, if it is inflected, and `Step.onward`."""
        cost, onward = self._step(token.key)
        found = (min(cost, UNKNOWN_COST), token.key, False, onward)
        if token.spelling is None:
            return found
        listed = token.key in self._own or token.spelling.wylie in enclitics()
        if token.stem and cost >= UNKNOWN_COST and not listed:
            cost = self._step(token.stem).cost + ENDING_COST
            found = min(found, (cost, token.stem, True, onward))
        self._openings[token.key] = found
        return found

    def _readings(self, key: str, last: Spelling | None, inflected: bool) -> tuple[Lexeme, ...]:
        if key in self._own:
            parts: tuple[Lexeme, ...] = (self._own[key],)
        elif last is None:
            return (_number(key) if key[:1].isdecimal() else _UNREADABLE,)
        else:
            parts = self._dictionary.lexemes(key)
        if not inflected or last is None:
            return parts
        if len(parts) > 1:  # a prefab, whose words the grammar will join again
            return (*parts[:-1], *self._dictionary.lexemes(last.script))
        return (_inflected(parts[0], last),)


@cache
def bundled_segmenter() -> Segmenter:
    return Segmenter(bundled())


def _paired(first: Unit, second: Unit) -> Unit:
    return unit("se2", first.spellings + second.spellings)


def _head_pos(words: Sequence[Analysis], units: Sequence[Unit]) -> str:
    """The part of speech of a longer word with these `units`, from the `words` inside it."""
    if "adjectival" in words[-1].tags:
        return "ADJ"
    head = next((word for word in words[::-1] if word.units[0].kind != "se0"), words[0])
    last = next(own for own in units[::-1] if own.kind != "se0")
    compounded = last.kind == "se2" and (last not in head.units or head.source == "word")
    return "VERB" if "VERB" in head.tags and not compounded else "NOUN"


def _stands_alone(word: Analysis, words: Sequence[Analysis]) -> bool:
    """Whether a syllable keeps its own tone inside a longer word: dang, or a phrase's last verb."""
    return word.pos == "ADP" or (word is words[-1] and word.pos == "VERB" and len(words) > 2)


@lru_cache(maxsize=1 << 16)
def _inflected(stem: Lexeme, last: Spelling) -> Lexeme:
    readings = []
    for word in stem.readings[:-1] if stem.enclitic else stem.readings:
        units = (*word.units[:-1], with_ending(word.units[-1], last))
        inflected = analysis(units, word.pos, word.share, word.source, inflected=True)
        readings.append(replace(inflected, width=word.width))
    return Lexeme(tuple(readings))


@lru_cache(maxsize=1 << 12)
def _number(digits: str) -> Lexeme:
    if not digits.rstrip("%").replace(",", "").replace(".", "", 1).isdecimal():
        return _UNREADABLE  # such as ½, which folds to 1⁄2
    words = [spellings_of(wylie) for wylie in number_words(digits)]
    units = [unit("se2" if len(word) == 2 else "se1", word) for word in words]
    return Lexeme((Analysis(tuple(units), "NUM", frozenset({"NUM"}), 1),))
