"""Choosing among a character's readings: by rule for a few grammar words, else by context.

The context model is log-linear. Shared features say which reading the dictionary favours, and each
character has weights of its own for its neighbours.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import cycle
from typing import NamedTuple

from lexicons.mandarin.dictionary import SURE, Record, bundled, read_data, read_table
from lexicons.mandarin.sandhi import spoken_alone
from lexicons.mandarin.syllables import NEUTRAL, base_of, sound_of, spell_out

SHARED = "*"  # stands for the character, and the sound, of a shared weight
_REACH = 8  # words after a character that a rule can see
_IN_FOREIGN_NAMES = frozenset(
    "斯尔克特德拉罗里尼亚利布姆维卡诺夫瓦奥洛莱伊巴格普萨埃鲁纳雷科托兹蒂·"
)
_ONLY_ALONE = "s"  # the origin of a one-character word's reading


class Question(NamedTuple):
    """How one character is read in one place."""

    character: str
    options: tuple[str, ...]  # sounds, the dictionary's first
    votes: list[tuple[str, str]]  # a shared feature, and the sound that it favours
    context: list[str]  # the character's own features


class Model:
    """A block for each character. A line is `feature, sound, weight`, with tabs between."""

    def __init__(self, text: str) -> None:
        self._blocks = {block[0]: block[2:] for block in text.split("\n\n")}
        self._weights = cache(self._parse)

    def _parse(self, character: str) -> Mapping[tuple[str, str], float]:
        rows = (line.split("\t") for line in self._blocks.get(character, "").splitlines())
        return {(feature, sound): float(weight) for feature, sound, weight in rows}

    def answer(self, question: Question) -> str:
        own, shared = self._weights(question.character), self._weights(SHARED)
        scores = {
            sound: sum(own.get((feature, sound), 0.0) for feature in question.context)
            for sound in question.options
        }
        for feature, sound in question.votes:
            scores[sound] += shared.get((feature, SHARED), 0.0)
        return max(scores, key=scores.__getitem__)


@cache
def bundled_model() -> Model:
    return Model(read_data("polyphones.txt.gz"))


def choose(sentence: Sequence[Record], index: int, model: Model | None = None) -> list[str]:
    """The sounds of one word of a sentence."""
    record = sentence[index]
    sounds = next(iter(record.readings)).split()
    if len(record.word) == 1 and (ruled := by_rule(sentence, index)):
        return [ruled]
    asked = list(questions(sentence, index))
    answers = {place: (model or bundled_model()).answer(one) for place, one in asked}
    if all(answers[place] == one.options[0] for place, one in asked):
        return sounds
    cited = [one.base + one.citation for one in spell_out(record.word, sounds)]
    changed = [answers.get(place, sound) for place, sound in enumerate(cited)]
    return list(map(sound_of, spoken_alone(spell_out(record.word, changed))))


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
        if text[start:end] != word and (record := bundled().get(text[start:end])):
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
    rules = _rules().get(record.word, ())
    before, after = (
        "".join(f"{one.word.strip() or '，'}/{one.pos} " for one in words) if rules else ""
        for words in (sentence[max(index - 1, 0) : index], sentence[index + 1 : index + 1 + _REACH])
    )
    for rule in rules:
        if re.search(rule.before, before) and re.match(rule.after, after):
            return next(iter(record.readings)) if rule.sound == "-" else rule.sound
    return None
