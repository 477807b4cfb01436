"""Choosing among a character's readings: by collocation, by a rule of grammar, else by a model."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import cycle
from typing import NamedTuple

from lexicons.mandarin.collocations import Collocations
from lexicons.mandarin.dictionary import SURE, Record, bundled, read_data, read_table
from lexicons.mandarin.loglinear import Model, Question
from lexicons.mandarin.names import NAME_TAG
from lexicons.mandarin.sandhi import spoken_alone
from lexicons.mandarin.syllables import NEUTRAL, base_of, sound_of, spell_out

_REACH = 8  # words after a character that a rule can see
_IN_FOREIGN_NAMES = frozenset(
    "斯尔克特德拉罗里尼亚利布姆维卡诺夫瓦奥洛莱伊巴格普萨埃鲁纳雷科托兹蒂·"
)
_ONLY_ALONE = "s"  # the origin of a one-character word's reading


@cache
def bundled_model() -> Model:
    return Model(read_data("polyphones.txt.gz"))


@cache
def _collocations() -> Collocations:
    return Collocations("collocations.tsv")


def choose(sentence: Sequence[Record], index: int, model: Model | None = None) -> list[str]:
    """The sounds of one word of a sentence."""
    record = sentence[index]
    sounds = next(iter(record.readings)).split()
    answers = settled(sentence, index)
    if record.origins or (len(record.readings) > 1 and len(record.word) == 1 and not answers):
        asked = (pair for pair in questions(sentence, index) if pair[0] not in answers)
        answers |= {place: (model or bundled_model()).answer(one) for place, one in asked}
    if not answers or len(record.word) == 1:
        return list(answers.values()) or sounds
    cited = [one.base + one.citation for one in spell_out(record.word, sounds)]
    if (changed := [answers.get(place, sound) for place, sound in enumerate(cited)]) == cited:
        return sounds
    return list(map(sound_of, spoken_alone(spell_out(record.word, changed))))


def is_certain(record: Record) -> bool:
    """Whether `choose` gives the word its first reading in every context."""
    if len(record.word) == 1:
        return len(record.readings) == 1
    return not record.origins and _collocations().characters.isdisjoint(record.word)


def settled(sentence: Sequence[Record], index: int) -> dict[int, str]:
    """The sounds that a collocation or a rule gives a word's syllables, by their places."""
    word, _, pos, readings, _ = sentence[index]
    if len(word) == 1:
        is_open = len(readings) > 1
        sound = is_open and (_collocations().answer(sentence, index, 0) or by_rule(sentence, index))
        return {0: sound} if sound else {}
    if pos == NAME_TAG or _collocations().characters.isdisjoint(word):
        return {}
    answers, offset = {}, 0
    for place, one in enumerate(spell_out(word, next(iter(readings)).split())):
        is_plain = len(one.text) == 1 and one.expected != NEUTRAL
        if is_plain and (sound := _collocations().answer(sentence, index, offset)):
            answers[place] = sound
        offset += len(one.text)
    return answers


def alone(record: Record) -> dict[str, float]:
    """A word's readings and their shares, with the likeliest out of context first."""
    if len(record.word) == 1 and len(record.readings) > 1:
        return dict(sorted(record.readings.items(), key=lambda pair: -pair[1]))
    if not record.origins or (best := " ".join(choose([record], 0))) == next(iter(record.readings)):
        return record.readings
    order = dict.fromkeys([best, *record.readings])
    shares = [*record.readings.values(), 0.2][: len(order)]
    return {sounds: share / sum(shares) for sounds, share in zip(order, shares, strict=True)}


def questions(sentence: Sequence[Record], index: int) -> Iterator[tuple[int, Question]]:
    """The syllables of a word whose readings are in doubt, by their places in it."""
    word, _, pos, readings, origins = sentence[index]
    if len(word) == 1 and len(readings) > 1:
        origins = _ONLY_ALONE
    if not origins:
        return
    before = sentence[max(index - 3, 0) : index]
    after = sentence[index + 1 : index + 4]
    left = "^^^" + "".join(one.word for one in before)
    text = left + word + "".join(one.word for one in after) + "$$$"
    around = [
        f"w<{before[-1].word[:8] if before else '^'}",
        f"w>{after[0].word[:8] if after else '$'}",
        f"p<{before[-1].pos if before else 'w'}",
        f"p>{after[0].pos if after else 'w'}",
    ]
    around = [*around, around[2] + around[3]] if len(word) == 1 else [f"w={word}", f"p={pos}"]
    offset = 0
    for place, one in enumerate(spell_out(word, next(iter(readings)).split())):
        origin, at = origins[offset : offset + 1] or SURE, len(left) + offset
        is_light = len(word) > 1 and one.expected == NEUTRAL
        if origin != SURE and not is_light and len(one.text) == 1:
            cited = one.base + one.citation
            listed = _listed(readings, place) if len(word) > 1 else []
            others = listed if len(listed) > 1 else _sounds(one.text, len(word) == 1)
            options = tuple(dict.fromkeys([cited, *others]))
            votes = [(f"{origin}{min(len(word), 3)}", cited), *_overlaps(text, at, word)]
            kept = [(feature, sound) for feature, sound in votes if sound in options]
            if len(options) > 1:
                context = [f"o={origin}", *around, *_neighbours(text, at)]
                yield place, Question(one.text, options, kept, context)
        offset += len(one.text)


def _listed(readings: Mapping[str, float], place: int) -> list[str]:
    """The full tones that a word's own readings give one syllable."""
    rows = [sounds.split() for sounds in readings]
    sounds = (row[place] for row in rows if len(row) == len(rows[0]))
    cited = (sound[: len(base_of(sound)) + 1] for sound in sounds)
    return [sound for sound in dict.fromkeys(cited) if sound[-1] != NEUTRAL]


@lru_cache(maxsize=4096)
def _sounds(character: str, may_be_neutral: bool) -> list[str]:
    record = bundled().get(character)
    sounds = record.readings if record else ()
    return [sound for sound in sounds if may_be_neutral or sound[-1] != NEUTRAL]


def _neighbours(text: str, at: int) -> list[str]:
    foreign = sum(one in _IN_FOREIGN_NAMES for one in text[at - 2 : at] + text[at + 1 : at + 3])
    return [
        "bias",
        f"<{text[at - 1]}",
        f">{text[at + 1]}",
        f"<{text[at - 2 : at]}",
        f">{text[at + 1 : at + 3]}",
        f"<<{text[at - 2]}",
        f">>{text[at + 2]}",
        f"foreign{min(foreign, 2)}",
    ]


def _overlaps(text: str, at: int, word: str) -> Iterator[tuple[str, str]]:
    """How the dictionary's other words over this place read it."""
    for start, end in (
        (at - 1, at + 1),
        (at, at + 2),
        (at - 2, at + 1),
        (at - 1, at + 2),
        (at, at + 3),
    ):
        other = text[start:end]
        if (
            other != word
            and other in bundled().costs[other[0]]
            and (record := bundled().get(other))
        ):
            sounds = next(iter(record.readings)).split()
            origin = record.origins[at - start : at - start + 1] or SURE
            if len(sounds) == end - start:
                (one,) = spell_out(text[at], sounds[at - start : at - start + 1])
                yield f"overlap{origin}{min(len(word), 2)}", one.base + one.citation


class _Rule(NamedTuple):
    sound: str
    before: str
    after: str


@cache
def _rules() -> dict[str, list[_Rule]]:
    rules: dict[str, list[_Rule]] = {}
    for row in read_table("rules.tsv"):
        characters, sounds, before, after = [*row, "", ""][:4]
        before = before and rf"(?:^| )(?:{before}) ?$"
        after = after and rf"(?:{after})(?:(?<= )| |$|^)"
        for character, sound in zip(characters, cycle(sounds.split())):
            rules.setdefault(character, []).append(_Rule(sound, before, after))
    return rules


def by_rule(sentence: Sequence[Record], index: int) -> str | None:
    record = sentence[index]
    around = None
    for rule in _rules().get(record.word, ()):
        if rule.before or rule.after:
            around = around or _tagged(sentence, index)
            if not (re.search(rule.before, around[0]) and re.match(rule.after, around[1])):
                continue
        return next(iter(record.readings)) if rule.sound == "-" else rule.sound
    return None


def _tagged(sentence: Sequence[Record], index: int) -> list[str]:
    """The word before and the words after, as the rules see them."""
    sides = sentence[max(index - 1, 0) : index], sentence[index + 1 : index + 1 + _REACH]
    return ["".join([f"{one.word.strip() or '，'}/{one.pos} " for one in words]) for words in sides]
