"""Choosing among a word's readings, and joining words into constructions and prefabs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from lexicons.tibetan.rules import settings, table
from lexicons.tibetan.sounds import register_of, sound
from lexicons.tibetan.units import Unit, unit

Tags = frozenset[str]
EDGE: Tags = frozenset({"edge"})
AFFIXING = ("adjective", "affixation")  # the joins that make new words
_HOSTS = frozenset({"VERB", "ADJ"})


@dataclass(frozen=True, slots=True, eq=False)
class Analysis:
    """One reading of a word or prefab."""

    units: tuple[Unit, ...]  # none if it can't be read
    pos: str
    tags: Tags
    width: int  # the written tokens that it covers
    share: float = 1.0  # of the spelling's uses
    source: str = "word"  # or the join that made it
    left_in: int = 0  # a bit for each join that it can be the left word of
    right_in: int = 0


@dataclass(frozen=True, slots=True)
class Enclitic:
    pos: str
    after: frozenset[str]
    where: frozenset[str]
    share: float


@dataclass(frozen=True, slots=True, eq=False)
class Lexeme:
    """A spelling with all its readings."""

    readings: tuple[Analysis, ...]  # commonest first; a toneless one is last
    enclitic: Enclitic | None = None  # when the last reading applies, if there are others


def analysis(
    units: Sequence[Unit],
    pos: str,
    share: float = 1.0,
    source: str = "word",
    width: int = 0,
    inflected: bool = False,
) -> Analysis:
    spellings = [spelling for own in units for spelling in own.spellings]
    length = len(spellings)
    listed = _classes().get(spellings[0].wylie, ()) if length == 1 else ()
    genitive = spellings[-1].final == "'i"
    tags = _tags("" if inflected else pos, source, min(length, 3), listed, genitive)
    sides = _fitting("joins", "left", tags), _fitting("joins", "right", tags)
    return Analysis(tuple(units), pos, tags, width or length, share, source, *sides)


@cache
def _tags(pos: str, source: str, length: int, listed: tuple[str, ...], genitive: bool) -> Tags:
    implied = {"VERB": pos == "AUX", "genitive": genitive}
    implied |= {"monosyllable": length == 1, "disyllable": length == 2}
    return frozenset([pos, source, *listed, *(tag for tag in implied if implied[tag])])


@cache
def _classes() -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    for name, members in settings("grammar")["classes"].items():
        for wylie in members:
            found[wylie] = (*found.get(wylie, ()), name)
    return found


def tags_of(wylie: str, pos: str) -> Tags:
    """The tags of a one-syllable word."""
    return _tags(pos, "word", 1, _classes().get(wylie, ()), False)


def is_function(pos: str) -> bool:
    return pos in settings("grammar")["function_pos"]


@cache
def enclitics() -> dict[str, Enclitic]:
    return {
        wylie: Enclitic(
            row["pos"],
            frozenset(row["after"].split()),
            frozenset(row["where"].split()),
            float(row["share"]),
        )
        for row in table("enclitics")
        for wylie in row["forms"].split()
    }


def parsed(lexemes: Sequence[Lexeme], whole: bool = True) -> list[Analysis]:
    """The words and prefabs of a clause or, if not `whole`, of the inside of a longer word."""
    edge = EDGE if whole else frozenset()
    ahead = [lexeme.readings[0].tags for lexeme in lexemes[1:]] + [edge, edge]
    done: list[Analysis] = []
    for index, lexeme in enumerate(lexemes):
        word = lexeme.readings[0]
        previous = done[-1] if done else None
        if len(lexeme.readings) > 1:
            following = ahead[index] if index + 1 < len(lexemes) else EDGE
            if lexeme.enclitic and _leans(lexeme.enclitic, previous, following):
                word = lexeme.readings[-1]
            else:
                behind = previous.tags if previous else edge
                word = _chosen(lexeme, _preferences(behind, ahead[index], ahead[index + 1]))
        if previous and previous.left_in & word.right_in and (joined := _join(previous, word)):
            done[-1] = joined
        else:
            done.append(word)
    return _with_prefabs(done)


def _with_prefabs(words: list[Analysis]) -> list[Analysis]:
    done = words[:1]
    for word in words[1:]:
        if done[-1].left_in & word.right_in and (joined := _join(done[-1], word, prefab=True)):
            done[-1] = joined
        else:
            done.append(word)
    return done


def _leans(enclitic: Enclitic, host: Analysis | None, following: Tags) -> bool:
    if host is None or "genitive" in host.tags:
        return False
    holds = {"end": following == EDGE, "verb": not _HOSTS.isdisjoint(host.tags)}
    for condition in enclitic.where:
        if not holds.get(condition, condition.removeprefix("not-") not in following):
            return False
    if not enclitic.after or not host.units:
        return True
    return host.units[-1].spellings[-1].last_letter in enclitic.after


def _matches(wanted: Iterable[str] | None, tags: Tags) -> bool:
    return wanted is None or any(tags.issuperset(option.split()) for option in wanted)


@cache
def _fitting(kind: str, side: str, tags: Tags) -> int:
    """A bit for each rule of a kind that allows these tags on this side."""
    rules = settings("grammar")[kind]
    return sum(_matches(rule.get(side), tags) << bit for bit, rule in enumerate(rules))


@lru_cache(maxsize=1 << 16)
def _preferences(after: Tags, before: Tags, then: Tags) -> int:
    fitting = _fitting("homographs", "after", after) & _fitting("homographs", "before", before)
    return fitting & _fitting("homographs", "then", then)


@lru_cache(maxsize=1 << 16)
def split_cost(last: Tags, before: Tags, then: Tags) -> float:
    """What a longer word pays to keep its last syllable from the two that follow."""
    sides = {"last": last, "before": before, "then": then}
    for rule in settings("grammar")["splits"]:
        if all(_matches(rule.get(side), tags) for side, tags in sides.items()):
            return float(rule["cost"])
    return 0.0


@lru_cache(maxsize=1 << 16)
def _chosen(lexeme: Lexeme, fitting: int) -> Analysis:
    words = lexeme.readings[:-1] if lexeme.enclitic else lexeme.readings
    for bit, rule in enumerate(settings("grammar")["homographs"]):
        if fitting >> bit & 1:
            for word in words:
                if word.pos in rule["choose"] and word.share >= rule["share"]:
                    return word
    return words[0]


@cache
def joins(left: Tags, right: Tags) -> tuple[dict[str, Any], ...]:
    """The rules that these tags allow, in order."""
    rules = settings("grammar")["joins"]
    return tuple(r for r in rules if _matches(r["right"], right) and _matches(r["left"], left))


def raises(rule: dict[str, Any], second_onset: str) -> bool:
    """Whether the se2 that a rule makes takes its register from the second syllable."""
    return second_onset in rule.get("raising_onsets", ())


def sandhi_sides(tags: Tags) -> list[tuple[str, dict[str, Any]]]:
    """Each rule that could put a word with these tags into an se2, and the side it would be on."""
    rules = [rule for rule in settings("grammar")["joins"] if rule["makes"] == "se2"]
    return [(side, r) for r in rules for side in ("left", "right") if _matches(r[side], tags)]


@lru_cache(maxsize=1 << 16)
def _join(left: Analysis, right: Analysis, prefab: bool = False) -> Analysis | None:
    if not left.units or not right.units:
        return None
    end, start = left.units[-1], right.units[0]
    for rule in joins(left.tags, right.tags):
        if (rule["makes"] == "prefab") != prefab:
            continue
        if prefab:
            middle = [end, start]
        elif rule["makes"] == "se0":
            middle = [end, unit("se0", start.spellings)]
        else:
            pair = end.spellings + start.spellings
            if end.kind != "se1" or len(pair) != 2:
                continue
            if " ".join(spelling.wylie for spelling in pair) in rule.get("never", ()):
                continue
            giver = start if raises(rule, sound(pair[1]).onset) else end
            register = "" if giver.kind == "se0" else register_of(giver.tones)
            middle = [unit("se2", pair, register)]
        units = [*left.units[:-1], *middle, *right.units[1:]]
        pos = rule.get("pos", left.pos)
        return analysis(units, pos, source=rule["name"], width=left.width + right.width)
    return None
