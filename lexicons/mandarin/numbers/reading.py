"""Digits read out as characters: dates, times, amounts, codes, ranges, scores and sums."""

import re
from itertools import pairwise

from lexicons.mandarin.numbers import contexts
from lexicons.mandarin.numbers.contexts import Place, compiled
from lexicons.mandarin.numbers.numerals import digit_by_digit, quantity
from lexicons.mandarin.numbers.units import CURRENCIES, PER_UNITS, PROPORTIONS, SIGNS, UNITS, any_of

_LONGEST_QUANTITY = 16
_MOST_TERMS = 20
_DASHES = "-–—−~〜"
_SERVICES = re.compile("95[0-9]{3}|123[0-9]{2}|100(?:86|10)")  # banks, hotlines and carriers

_ANY_UNIT = any_of(UNITS, PER_UNITS)
_TERM = rf"""
    (?P<minus>(?<![0-9A-Za-z%°℃年月日号点)])[-−])? (?P<currency>{any_of(CURRENCIES)})?
    (?P<whole>[0-9]{{1,3}}(?:,[0-9]{{3}})+(?![0-9])|[0-9]+) (?P<fraction>\.[0-9]+)?
    (?P<scale>万?亿?)
    (?: [ ]?(?P<proportion>[%‰])
      | [ ]?(?P<unit>{any_of(UNITS)}|(?:{any_of(PER_UNITS)})(?=/(?:{_ANY_UNIT})))
        (?:/(?P<per>{_ANY_UNIT}))? (?!(?<=[A-Za-z0-9])[A-WYZa-wyz0-9])
    )?"""
# In running text, the 万 of 5万 is a word of its own, unless the unit must follow it, as in $5万.
_WITHOUT_SCALE = _TERM.replace("万?亿?", "(?:万?亿?(?=[A-Za-z㎡]))?")
_TERM_IN_TEXT = f"(?:(?=-?(?:{any_of(CURRENCIES)})){_TERM}|{_WITHOUT_SCALE})"
_CLOCK = r"""
    (?P<hour>[01]?[0-9]|2[0-4]):(?P<minute>[0-5][0-9])(?::(?P<second>[0-5][0-9]))?
    (?![0-9]|\.[0-9]) (?:[ ]?(?P<half>[aApP])\.?[mM](?![A-Za-z]))?"""
_LINK = rf"[ ]?(?:{any_of(SIGNS)}|[{_DASHES}:/])[ ]?"


def _row_of(pattern: str, link: str, most: int) -> str:
    plain = re.sub(r"\?P<\w+>", "?:", pattern)  # a group's name can stand only once
    return f"{plain}(?:{link}{plain}){{0,{most - 1}}}"


# A whole expression, such as `8:30-9:00` or `3+4=7`.
_NUMBER = rf"""(?:
      (?P<year>[12][0-9]{{3}})(?P<dash>[-/.])(?P<month>0?[1-9]|1[0-2])
        (?P=dash)(?P<day>[0-2]?[0-9]|3[01])(?![0-9])[日号]?
    | (?P<its_year>(?:19|20)[0-9]{{2}})(?:[-/]|(?<=[期间至于]....)\.)
        (?P<lone_month>0[1-9]|1[0-2])(?![0-9年元万亿]|赛季|学年)月?
    | (?P<code>(?:\+[0-9]{{1,3}}[- ]?)?
        (?: 0[0-9]{{2,3}}-[0-9]{{7,8}}(?:-[0-9]{{1,4}})? | 1[3-9][0-9](?:[- ]?[0-9]{{4}}){{2}}
          | [0-9]{{3,4}}-[0-9]{{3,4}}-[0-9]{{3,4}} | [0-9]{{4}}(?:[- ][0-9]{{4}}){{3,4}}
        )(?![0-9]) | [0-9]+(?:\.[0-9]+){{2,}})
    | (?P<clocks>{_row_of(_CLOCK, f"[ ]?[{_DASHES}][ ]?", 2)})(?!:[0-9])
    | (?P<opening>[±≤≥≈]|(?<![A-Za-z0-9>])[<>]=?(?![0-9]+>))?
      (?P<terms>{_row_of(_TERM_IN_TEXT, _LINK, _MOST_TERMS)})
    )"""
_LINKED_TERM = f"(?P<link>{_LINK})??{_TERM}"
_MAY_START = re.compile("(?:[-−+±≤≥≈<>=$¥€£₩]|[A-Z]{2}[$DBY]){0,3}[0-9]")


def number_at(folded: str, start: int, end: int) -> re.Match[str] | None:
    """The expression in digits that starts at this place."""
    if _MAY_START.match(folded, start, end):
        return compiled(_NUMBER).match(folded, start, end)
    return None


def read_out(match: re.Match[str]) -> str:
    """The characters that are said for what `number_at` found."""
    place = Place.around(match.string, *match.span())
    if match["year"]:
        day = quantity(match["day"]) + ("号" if match[0].endswith("号") else "日")
        return f"{digit_by_digit(match['year'])}年{quantity(match['month'])}月{day}"
    if match["its_year"]:
        return f"{digit_by_digit(match['its_year'])}年{quantity(match['lone_month'])}月"
    if match["code"]:
        return digit_by_digit(re.sub("[-+ ]", "", match["code"]))
    if match["clocks"] and _is_a_time(match[0], place):
        return "到".join(map(_clock, compiled(_CLOCK).finditer(match[0])))
    terms = list(compiled(_LINKED_TERM).finditer(match["terms"] or match["clocks"]))
    said = _expression(terms, place) if len(terms) > 1 else _term(terms[0], place)
    return SIGNS.get(match["opening"], "") + said


def _is_a_time(written: str, place: Place) -> bool:
    if not re.fullmatch("[1-9][0-9]?:[1-5][0-9]", written):
        return True
    return place.has(contexts.TIME) or not place.has(contexts.CONTEST, contexts.RATIO)


def _clock(match: re.Match[str]) -> str:
    said = {"a": "上午", "p": "下午", "": ""}[(match["half"] or "").lower()]
    said += ("两" if int(match["hour"]) == 2 else quantity(match["hour"])) + "点"
    for digits, unit in ((match["minute"], "分"), (match["second"], "秒")):
        if digits and digits != "00":
            said += ("零" if digits[0] == "0" else "") + quantity(digits) + unit
    return said


def _expression(terms: list[re.Match[str]], place: Place) -> str:
    links = [(term["link"] or "").strip() for term in terms[1:]]
    wholes = [term["whole"] for term in terms]
    are_plain = all(term[0].endswith(term["whole"]) for term in terms)
    if are_plain and links == ["/"] and len("".join(wholes)) <= 6 and wholes[0][0] != "0":
        return f"{_term(terms[1], Place())}分之{_term(terms[0], Place())}"
    if are_plain and set(links) == {"-"} and place.has(contexts.CODE):
        return digit_by_digit("".join(wholes).replace(",", ""))
    is_sum = any(link in SIGNS for link in links)
    may_be_a_score = are_plain and len(wholes[0]) <= 3 and not place.has(contexts.MEASURE)
    is_score = may_be_a_score and (place.has(contexts.CONTEST) or wholes[0] == wholes[1])
    dash = "减" if is_sum else "比" if is_score else "到"
    words = SIGNS | dict.fromkeys(_DASHES, dash) | {":": "比", "/": "除以" if is_sum else ""}
    spoken = [words.get(link, "") for link in links]
    if spoken == ["到"]:
        return "到".join(_range(terms[0], terms[1], place))
    said = [_term(terms[0], Place())]
    for link, (earlier, term) in zip(spoken, pairwise(terms), strict=True):
        is_proper = len(earlier["whole"]) <= 2 and earlier["whole"].zfill(2) < term["whole"].zfill(
            2
        )
        if link == "除以" and "/" in term["link"] and is_proper:  # the 1/2 of 1/2+1/4
            said[-1] = f"{_term(term, Place())}分之{said[-1]}"
        else:
            said += link, _term(term, Place())
    return "".join(said)


def _range(low: re.Match[str], high: re.Match[str], place: Place) -> tuple[str, str]:
    """Both ends are years or neither is, and 10-20% is 百分之十到二十."""
    first, last = _term(low, place), _term(high, place)
    spelled = digit_by_digit(low["whole"]), digit_by_digit(high["whole"])
    are_years = re.fullmatch(f"(19|20)..{_LINK}(19|20)..", low[0] + high[0])
    if (len(low[0]) == 4 and first == spelled[0]) or (
        are_years and not place.has(contexts.MEASURE)
    ):
        return spelled
    if high["proportion"] and not low["proportion"]:
        word = PROPORTIONS[high["proportion"]]
        return word + first, last.removeprefix(word)
    return first, last


def _term(term: re.Match[str], place: Place) -> str:
    digits, fraction = term["whole"].replace(",", ""), term["fraction"] or ""
    unit = CURRENCIES.get(term["currency"], "") + UNITS.get(term["unit"], term["unit"] or "")
    if term["per"]:
        unit += "每" + UNITS.get(term["per"], term["per"])
    is_bare = not (term["minus"] or fraction or term["scale"] or term["proportion"] or unit)
    is_measured = term["scale"] or (unit and "度" not in unit) or place.has(contexts.MEASURE)
    if len(digits) > _LONGEST_QUANTITY or (is_bare and _is_spelled(term["whole"], place)):
        said = digit_by_digit(digits)
    elif digits == "2" and is_measured and not (fraction or term["minus"] or term["proportion"]):
        said = "二" if place.has(contexts.RANK) else "两"
    else:
        said = quantity(digits)
    said = PROPORTIONS.get(term["proportion"], "") + said + digit_by_digit(fraction)
    if term["minus"]:
        is_cold = "度" in unit + place.after[:3] and place.has(contexts.WEATHER)
        said = ("零下" if is_cold else "负") + said
    return said + term["scale"] + unit


def _is_spelled(digits: str, place: Place) -> bool:
    """Whether a whole number is said digit by digit: a year, a generation or a code."""
    if len(digits) == 1 or "," in digits:
        return False
    if digits[0] == "0":
        return len(digits) > 2 or place.after[:1] not in ("月", "日", "号", "点", "时")
    if len(digits) == 2:
        if digits >= "50" and digits[1] in "05" and place.has(contexts.GENERATION):
            return True
        is_a_span = place.has(contexts.SPAN_OF_YEARS, contexts.YEARS_AGO)
        is_a_lifetime = digits > "70" and digits[1] != "0" and place.has(contexts.BARE_YEAR)
        return not is_a_span and (is_a_lifetime or place.has(contexts.SHORT_YEAR))
    if len(digits) == 4 and digits < "2200" and place.has(contexts.YEAR):
        return not _is_a_span(digits, place)
    if place.has(contexts.CODE) or (len(digits) > 3 and place.has(contexts.QUEUE)):
        return True
    if place.has(contexts.MEASURE, contexts.AMOUNT) or digits.endswith("000"):
        return False
    is_dialled = digits[:2] in ("11", "12") and len(digits) == 3 and place.has(contexts.CALL)
    return is_dialled or len(digits) >= 7 or bool(_SERVICES.fullmatch(digits))


def _is_a_span(years: str, place: Place) -> bool:
    """1500年前 is long ago, but 1949年前 is before a date."""
    is_round = years.endswith("00") and years != "1900"
    if is_round and place.has(contexts.YEARS_AGO):
        return True
    return (is_round or years < "1800") and place.has(contexts.SPAN_OF_YEARS)
