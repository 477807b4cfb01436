"""How one language's sounds are nearest to another's, so that it can borrow that one's network."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from lexicons.errors import ToneasrError
from lexicons.language import Language, get_language
from lexicons.support.textfile import read_lines


@dataclass(frozen=True, slots=True)
class Nearest:
    """A language may offer one as its `nearest` attribute. Each list has the closest first."""

    language: str  # the code of the language that lends
    phones: Mapping[str, tuple[str, ...]]  # each onset, rime and coda, to the lender's
    contours: Mapping[str, tuple[str, ...]]


def nearest_of(language: Language) -> Nearest | None:
    return getattr(language, "nearest", None)


def read_nearest(path: Path, language: Language) -> Nearest:
    """Read lines such as `language zh`, `phone tɕʰ q` and `contour F 4`. `#` begins a comment.

    Every phone and contour of `language` needs a line, and may name only what the lender has.
    """
    lender: Language | None = None
    found: dict[str, dict[str, tuple[str, ...]]] = {"phone": {}, "contour": {}}
    for number, line in enumerate(read_lines(path), 1):
        match line.partition("#")[0].split():
            case []:
                pass
            case ["language", code]:
                lender = get_language(code)
            case [kind, own, *theirs] if lender and kind in found and theirs:
                if unknown := [one for one in theirs if one not in _sounds(lender)[kind]]:
                    raise ToneasrError(
                        f'{path}:{number}: "{unknown[0]}" is not a {kind} of "{lender.code}"'
                    )
                found[kind][own] = (*found[kind].get(own, ()), *theirs)
            case _:
                wanted = '"phone" or "contour", a sound, and its nearest ones'
                wanted = wanted if lender else '"language" and the code of the one that lends'
                raise ToneasrError(f"{path}:{number}: expected {wanted}")
    for kind, sounds in _sounds(language).items():
        if missing := [one for one in sounds if one not in found[kind]]:
            raise ToneasrError(f'{path}: the {kind} "{missing[0]}" has no line')
    assert lender is not None
    return Nearest(lender.code, found["phone"], found["contour"])


def _sounds(language: Language) -> dict[str, tuple[str, ...]]:
    return {
        "phone": (*language.onsets, *language.rimes, *language.codas),
        "contour": tuple(language.contours),
    }
