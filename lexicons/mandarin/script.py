"""Folding written forms to simplified characters for look-up, and back to traditional ones."""

import re
import unicodedata
from functools import cache
from typing import Protocol

HAN = "〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
ALL_HAN = re.compile(f"[{HAN}]+")

# Unicode gives the simplified radicals no compatibility mapping.
_RADICALS = dict(
    zip(
        "⺟⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻫⻬⻭⻮⻯⻰⻲⻳○",
        "母民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齐齿齿龙龙龟龟〇",
        strict=True,
    )
)
_MAYBE_ZHE = re.compile(
    f"(?<=[{HAN}])(?<![所土原卓拙撰])著(?![《〈]|有《)|^著(?=[急火凉涼迷手想陆陸])"
)
TRADITIONAL_IN_GB2312 = frozenset("乾吒夥後徵拚捱摺於榘菸薹袷醣麴麽著哩坏沈藉覆")
_NO_C_STRING = re.compile("[\0\ud800-\udfff]")  # which OpenCC takes
_COMPATIBLE = re.compile(
    "[○\u2e80-\u2fdf\uf900-\ufaff\ufe50-\ufe6b\uff01-\uff0b\uff0d-\uff5e\U0002f800-\U0002fa1f]"
)


class _Converter(Protocol):
    def convert(self, text: str) -> str: ...


@cache
def _converter(name: str) -> _Converter:
    from opencc import OpenCC

    converter: _Converter = OpenCC(name)
    return converter


@cache
def _plain(character: str) -> str:
    plain = _RADICALS.get(character) or unicodedata.normalize("NFKC", character)
    return plain if len(plain) == 1 else character


def fold_forms(text: str) -> str:
    """Full-width forms and radicals as ordinary characters. The full-width comma stays."""
    return _COMPATIBLE.sub(lambda match: _plain(match[0]), text)


def fold(text: str) -> str:
    """`text` in ordinary simplified characters, one for one."""
    plain = _NO_C_STRING.sub("\ufffd", fold_forms(text))
    if _is_simplified(plain):
        return plain
    simple = _converter("t2s").convert(plain)
    if len(simple) != len(plain):
        simple = "".join(map(_simplify, plain))
    return _with_shared(plain, simple) if "著" in plain or "乾" in plain else simple


def _is_simplified(text: str) -> bool:
    """A quick test that most simplified text passes, which spares loading OpenCC."""
    try:
        text.encode("gb2312")
    except UnicodeEncodeError:
        return False
    return TRADITIONAL_IN_GB2312.isdisjoint(text)


def _with_shared(plain: str, simple: str) -> str:
    """Taiwan writes 着 as 著, and 干 as 乾. In plainly simplified text, each is itself."""
    in_big5 = all(one.encode("cp950", "ignore") for one in "".join(ALL_HAN.findall(plain)))
    if not in_big5 and simple.replace("乾", "干") == plain.replace("乾", "干"):
        return plain
    taiwan = _converter("tw2s").convert(plain)
    if len(taiwan) != len(plain):
        return simple
    return _MAYBE_ZHE.sub(lambda match: taiwan[match.start()], simple)


def _simplify(character: str) -> str:
    return _converter("t2s").convert(character)[:1] or character


def by_opencc(text: str) -> str:
    """`text` in Taiwan's traditional characters, one for one, by the longest listed phrases."""
    converted = _converter("s2tw").convert(_NO_C_STRING.sub("\ufffd", text))
    return converted if len(converted) == len(text) else text
