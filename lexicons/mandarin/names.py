"""Finding surnames that are read or written unlike the ordinary word, as 曾 and 范 are."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import inf, log

from lexicons.mandarin.dictionary import GUESSED, LISTED, SURE, Record, bundled, read_table
from lexicons.mandarin.sandhi import spoken_alone
from lexicons.mandarin.syllables import sound_of, spell_out

NAME_TAG = "nr1"  # of a word that starts with such a surname

_PERSONAL = (
    "先生|女士|小姐|太太|夫人|阿姨|叔叔|伯伯|奶奶|爷爷|大[爷妈哥姐叔婶]|师傅|同[学志]|某某?|[氏姓]"
)
_OFFICES = (
    "老师|教授|医生|大夫|律师|博士|院士|老板|警官|法官|护士|会计|教练|导演|记者|工程师|将军|秘书|助理"
    "|副?(?:总?经理|主任|书记|主席|总监|主管|董事长|[校院局处科部厂队班所市县省村镇行社组团连营]长)"
)
_TITLE = re.compile(f"(?P<personal>{_PERSONAL})|{_OFFICES}|总(?!统)|老(?![的了])")
_SAYS_A_SURNAME = re.compile("[贵复改本原我他她]?姓")
_LEADS_TO_A_PERSON = frozenset("请找给和跟与问叫让是对向同的位谢")
_ALSO_BEFORE_OFFICES = frozenset("任区应于")  # 任经理 is "to serve as manager", and 区 a district
_COMMONEST = "王李张刘陈杨赵周吴徐"  # whose names in the dictionary show what given names are like
_RARE = 14.0  # a commoner word that the dictionary tags as a name is probably none
_UNSEEN = 10.0  # the cost of a character that those names lack
_LIKELY_GIVEN = 16.0  # the most that the given name in a listed name costs
_ONE_CHARACTER = 1.5  # the cost of so short a given name


def with_names(sentence: list[Record]) -> list[Record]:
    """The words, with those that make up a surname or a full name recut as one."""
    found: list[Record] = []
    done, surnames = 0, _surnames()
    for index in [index for index, one in enumerate(sentence) if one.word[0] in surnames]:
        if index >= done and (name := _name_at(sentence, index)):
            found += sentence[done:index] + name[1]
            done = index + name[0]
    return found + sentence[done:]


def may_start_a_name(words: Sequence[Record]) -> bool:
    """Whether the last of these words are a surname, and perhaps half of a given name."""
    for count in (1, 2):
        text = "".join(one.word for one in words[-count:])
        fits = len(text) == 1 or (len(text) == 2 and text[1] in _given_characters())
        if fits and _starts_a_name(words[-count:][0]):
            return True
    return False


def _starts_a_name(record: Record) -> bool:
    is_rare = len(record.word) == 1 or record.cost > _RARE
    return is_rare and (record.pos.startswith("nr") or record.word in _COMMONEST)


def _name_at(sentence: Sequence[Record], index: int) -> tuple[int, list[Record]] | None:
    """How many words a name that starts here takes up, and what they become."""
    first = sentence[index]
    surname = first.word[0]
    sound, cost = _surnames()[surname]
    before = sentence[index - 1].word if index else ""
    alone = Record(surname, cost, NAME_TAG, {sound: 1.0})
    if first.word == surname and _SAYS_A_SURNAME.fullmatch(before):
        return 1, [alone]
    if not cost or (len(before) == 1 and _starts_a_name(sentence[index - 1])):
        return None
    for end in range(index + 1, min(index + 3, len(sentence)) + 1):
        words = sentence[index:end]
        rest = "".join(one.word for one in words)[1:]
        if (title := _TITLE.fullmatch(rest)) and _is_addressed(sentence, index, end, title):
            return len(words), [alone, bundled().get(rest) or _read_apart(rest, "n")]
    if first.word == surname and before in ("老", "小") and sentence[index - 1].pos != NAME_TAG:
        return 1, [alone]
    if len(first.word) > 1 and first.pos.startswith("nr") and _is_listed_name(first, sound, cost):
        return 1, [_with_surname(first, sound)]
    for end in range(min(index + 3, len(sentence)), index, -1):
        words = sentence[index:end]
        name = "".join(one.word for one in words)
        if len(words) > 1 and cost + _cost_as_given(name[1:]) < sum(one.cost for one in words):
            return len(words), [_with_surname(_read_apart(name, NAME_TAG), sound)]
    return None


def _is_addressed(sentence: Sequence[Record], start: int, end: int, title: re.Match[str]) -> bool:
    """Whether a character and a title are a person, as in 曾经理 but not 他任经理 or 区长."""
    if end - start == 1 and not sentence[start].pos.startswith("nr"):
        return False
    if title["personal"]:
        return True
    is_short = len(title[0]) == 1  # 曾总 is a manager, but 曾总是 is "always used to"
    if sentence[start].word[0] not in _ALSO_BEFORE_OFFICES and not is_short:
        return True
    before = sentence[start - 1] if start else None
    goes_on = end < len(sentence) and sentence[end].pos != "w"
    return goes_on if before is None or before.pos == "w" else before.word[-1] in _LEADS_TO_A_PERSON


def _is_listed_name(record: Record, sound: str, cost: float) -> bool:
    """The dictionary's tags are noisy, and its 查尔斯 and 华盛顿 have no Chinese surname."""
    origin = record.origins[:1] or SURE
    agrees = next(iter(record.readings)).startswith(sound)
    if agrees and origin == LISTED:
        return True
    if len(record.word) != 3 or (origin == SURE and not agrees):
        return False
    costs = bundled().costs
    apart = sum(costs[word[0]][word] for word in [record.word[0], *costs.cut(record.word[1:])])
    given = _cost_as_given(record.word[1:], _UNSEEN)
    return given < _LIKELY_GIVEN and cost + given < apart


def _with_surname(record: Record, sound: str) -> Record:
    _, *rest = next(iter(record.readings)).split()
    syllables = spoken_alone(spell_out(record.word, [sound, *rest]))
    readings = {" ".join(map(sound_of, syllables)): 1.0}
    return record._replace(pos=NAME_TAG, readings=readings, origins=SURE + record.origins[1:])


def _read_apart(word: str, pos: str) -> Record:
    """A word that the dictionary lacks. The polyphone model may change each sound."""
    records = filter(None, map(bundled().get, word))
    sounds = [min(one.readings, key=lambda sound: sound[-1] == "5") for one in records]
    return Record(word, 0.0, pos, {" ".join(sounds): 1.0}, GUESSED * len(word))


def _cost_as_given(name: str, unseen: float = inf) -> float:
    if len(name) > 2:
        return inf
    costs = (_given_characters().get(character, unseen) for character in name)
    return sum(costs) + _ONE_CHARACTER * (len(name) == 1)


@cache
def _given_characters() -> dict[str, float]:
    names = (one for surname in _COMMONEST for one in bundled().starting_with(surname))
    counts = Counter(
        c for one in names if one.pos == "nr" and len(one.word) == 3 for c in one.word[1:]
    )
    return {character: log(counts.total() / count) for character, count in counts.items()}


@cache
def _surnames() -> dict[str, tuple[str, float]]:
    """Each one's sound, and its cost as a word's. With no cost it is a surname only after 姓."""
    return {
        listed[0]: (listed[1:], float(cost))
        for cost, surnames in read_table("surnames.tsv")
        for listed in surnames.split()
    }
