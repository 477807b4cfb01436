"""Digits read out as characters: years, dates, times, amounts, percentages and codes."""

import re
from functools import lru_cache

from lexicons.mandarin.dictionary import bundled

_NAMES = "零一二三四五六七八九"
_ONE_BY_ONE = str.maketrans("0123456789.", f"{_NAMES}点")
_LONGEST_CARDINAL = 16
_MEASURES = "个位名只条件张本次天年种家台辆座场岁周倍人块元斤吨米万亿千百点部所支艘架枚颗份项间"
_SIGNS = {"%": "百分之{}", "‰": "千分之{}", "℃": "{}摄氏度", "°C": "{}摄氏度", "°": "{}度"}
_CURRENCIES = {"$": "美元", "¥": "元", "￥": "元", "€": "欧元", "£": "英镑"}

NUMBER = re.compile(
    r"""(?=[-−$¥￥€£0-9])(?:
      (?P<year>[12][0-9]{3})(?P<dash>[-/.])(?P<month>0?[1-9]|1[0-2])
        (?P=dash)(?P<day>[0-3]?[0-9])(?![0-9])
    | (?P<hour>[01]?[0-9]|2[0-4]):(?P<minute>[0-5][0-9])(?::(?P<second>[0-5][0-9]))?(?![0-9])
    | (?P<above>[0-9]{1,3})/(?P<below>[0-9]{1,3})(?![0-9/])
    | (?P<code>0[0-9]{2,3}-[0-9]{7,8}|[0-9]{3}-[0-9]{3,4}-[0-9]{4}|[0-9]+(?:\.[0-9]+){2,})
    | (?P<minus>(?<![0-9A-Za-z%年月日])[-−])?(?P<currency>[$¥￥€£])?
      (?P<whole>[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?P<fraction>\.[0-9]+)?
      (?P<scale>(?(currency)[万亿]*))(?P<sign>[%‰℃]|°C?)?(?P<link>[-–—~:](?=[0-9]))?
    )""",
    re.VERBOSE,
)
_YEAR_FOLLOWS = re.compile(r"\s?年|[-–—~至到][0-9]{2,4}\s?年|\s?[届赛]")


def read_out(match: re.Match[str]) -> str:
    """The characters that are said for a match of `NUMBER` in folded text."""
    if match["year"]:
        year = match["year"].translate(_ONE_BY_ONE)
        return f"{year}年{quantity(match['month'])}月{quantity(match['day'])}日"
    if match["hour"]:
        return _clock(match["hour"], match["minute"], match["second"])
    if match["above"]:
        return f"{quantity(match['below'])}分之{quantity(match['above'])}"
    if match["code"]:
        return match["code"].replace("-", "").translate(_ONE_BY_ONE)
    said = _whole(match) + (match["fraction"] or "").translate(_ONE_BY_ONE) + match["scale"]
    said = _SIGNS.get(match["sign"], "{}").format(said) + _CURRENCIES.get(match["currency"], "")
    link = {None: "", ":": "比"}.get(match["link"], "到")
    return ("负" if match["minus"] else "") + said + link


def _whole(match: re.Match[str]) -> str:
    typed, text = match["whole"], match.string
    digits = typed.replace(",", "")
    before = text[max(match.start() - 2, 0) : match.start()].rstrip()[-1:]
    after = text[match.end() : match.end() + 3].lstrip()
    bare = match[0].rstrip("-–—~") == digits
    is_year = bare and len(digits) == 4 and digits < "2200"
    if is_year and _YEAR_FOLLOWS.match(text, match.end("whole")):
        return digits.translate(_ONE_BY_ONE)
    is_date = len(digits) == 2 and after[:1] in ("月", "日", "号")
    is_code = (digits[0] == "0" and not is_date) or (bare and len(digits) == 11)
    if is_code or len(digits) > _LONGEST_CARDINAL:
        return digits.translate(_ONE_BY_ONE)
    counts = after[:1] and after[0] in _MEASURES or after[:2] in ("小时", "分钟", "公里", "公斤")
    if match[0] == "2" and counts and before != "第" and after[:2] != "年级":
        return "两"
    return quantity(digits)


def _clock(hour: str, minute: str, second: str | None) -> str:
    said = ("两" if int(hour) == 2 else quantity(hour)) + "点"
    for digits, unit in ((minute, "分"), (second, "秒")):
        if digits and digits != "00":
            said += ("零" if digits[0] == "0" else "") + quantity(digits) + unit
    return said


def digit_by_digit(digits: str) -> str:
    return digits.translate(_ONE_BY_ONE)


def sounds_of(spoken: str) -> list[str]:
    """The citation sounds of a number that has been read out."""
    records = (bundled().get(character) for character in spoken)
    return [next(iter(record.readings)) for record in records if record]


@lru_cache(maxsize=4096)
def quantity(digits: str) -> str:
    from cn2an import an2cn

    return re.sub("^二(?=[万亿])|二(?=千)", "两", an2cn(int(digits)))
