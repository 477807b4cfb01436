"""The prosodic lexicon as arrays: each reading of each word, with its tone patterns.

It depends on neither the model's units nor its language model, and gives words back without the
language's dictionaries.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr.runtime.formats import check_format, loading
from lexicons.errors import ModelError
from lexicons.language import Language
from lexicons.support.atomic import replacing
from lexicons.words import Entry, Syllable, Variant, Word

FORMAT = 1
ANYTHING = "*"  # a pattern's `before` where any tone or a pause may follow
TEXT, BASE, PHONES, CITATION, EXPECTED, CONTOUR, ROLE = range(7)  # columns of `syllable_fields`


class Tables(NamedTuple):
    """Each list of lists is stored end to end, after its counts."""

    weights: NDArray[np.float32]  # (entries,)
    kinds: NDArray[np.integer]  # (entries,) rows of `kind_fields`
    syllable_counts: NDArray[np.integer]  # (entries,)
    syllables: NDArray[np.integer]  # rows of `syllable_fields`
    pattern_counts: NDArray[np.integer]  # (entries,)
    patterns: NDArray[np.integer]
    kind_fields: NDArray[np.integer]  # (kinds, 3) strings: part of speech, function word, SE
    syllable_fields: NDArray[np.integer]  # (distinct syllables, 7) strings
    log_probs: NDArray[np.float32]  # (distinct patterns,)
    befores: NDArray[np.integer]  # (distinct patterns,) strings: the tones that may follow
    contour_counts: NDArray[np.integer]  # (distinct patterns,)
    contours: NDArray[np.integer]  # strings


@dataclass(frozen=True, eq=False)
class Lexicon:
    language: str
    texts: list[str]  # one an entry
    strings: list[str]
    tables: Tables

    @classmethod
    def compile(cls, entries: Iterable[Entry], language: Language) -> "Lexicon":
        """Entries with no syllables or no weight can't be recognised, and are left out."""
        usable = [entry for entry in entries if entry.word.syllables and entry.weight > 0]
        words = [entry.word for entry in usable]
        kinds, kind_numbers = _numbered((w.pos, w.function, w.se) for w in words)
        syllables, syllable_numbers = _numbered(chain.from_iterable(w.syllables for w in words))
        pattern_counts = []

        def variants_of(word: Word) -> list[Variant]:
            variants = language.variants(word)
            pattern_counts.append(len(variants))
            return variants

        patterns, pattern_numbers = _numbered(chain.from_iterable(map(variants_of, words)))
        strings: dict[str, int] = defaultdict(count().__next__)

        def numbers(texts: Iterable[str]) -> NDArray[np.int32]:
            return np.fromiter(map(strings.__getitem__, texts), np.int32)

        tables = Tables(
            weights=np.array([min(entry.weight, 1e30) for entry in usable], np.float32),
            kinds=kind_numbers,
            syllable_counts=np.array([len(word.syllables) for word in words], np.int32),
            syllables=syllable_numbers,
            pattern_counts=np.array(pattern_counts, np.int32),
            patterns=pattern_numbers,
            kind_fields=numbers(
                field
                for pos, function, se in kinds
                for field in (pos, "function" if function else "", " ".join(se))
            ).reshape(-1, 3),
            syllable_fields=numbers(chain.from_iterable(map(_fields, syllables))).reshape(-1, 7),
            log_probs=np.array([pattern.log_prob for pattern in patterns], np.float32),
            befores=numbers(
                ANYTHING if pattern.before is None else " ".join(sorted(pattern.before))
                for pattern in patterns
            ),
            contour_counts=np.array([len(pattern.contours) for pattern in patterns], np.int32),
            contours=numbers(chain.from_iterable(pattern.contours for pattern in patterns)),
        )
        return cls(language.code, [word.text for word in words], list(strings), tables)

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def offsets(self) -> NDArray[np.intp]:
        """Where each entry's syllables start in `tables.syllables`."""
        return starts(self.tables.syllable_counts)

    def word(self, entry: int) -> Word:
        tables, strings, start = self.tables, self.strings, self.offsets[entry]
        rows = tables.syllables[start : start + tables.syllable_counts[entry]]
        syllables = []
        for fields in tables.syllable_fields[rows].tolist():
            text, base, phones, *tones = (strings[field] for field in fields)
            syllables.append(Syllable(text, base, tuple(phones.split()), *tones))
        pos, function, se = (strings[field] for field in tables.kind_fields[tables.kinds[entry]])
        return Word(self.texts[entry], tuple(syllables), pos, bool(function), tuple(se.split()))

    def save(self, folder: Path) -> None:
        text = json.dumps([self.texts, self.strings], ensure_ascii=False, separators=(",", ":"))
        arrays: dict[str, Any] = {"text": np.frombuffer(text.encode(), np.uint8)}
        for name, array in self.tables._asdict().items():
            whole = array.dtype.kind == "i"
            arrays[name] = (
                array.astype(np.min_scalar_type(array.max(initial=0))) if whole else array
            )
        header = {"format": FORMAT, "language": self.language, "entries": len(self)}
        with replacing(folder) as draft:
            draft.mkdir()
            (draft / "lexicon.json").write_text(json.dumps(header) + "\n", encoding="utf-8")
            np.savez_compressed(draft / "tables.npz", **arrays)

    @classmethod
    def load(cls, folder: Path, language: Language) -> "Lexicon":
        with loading(folder):
            header = json.loads((folder / "lexicon.json").read_bytes())
            check_format(folder, header["format"], FORMAT)
            if header["language"] != language.code:
                raise ModelError(
                    f'{folder}: the lexicon is for "{header["language"]}", not "{language.code}"'
                )
            with (folder / "tables.npz").open("rb") as file, np.load(file) as arrays:
                texts, strings = json.loads(arrays["text"].tobytes())
                tables = Tables(*(_widened(arrays[name]) for name in Tables._fields))
            lexicon = cls(language.code, texts, strings, tables)
            if not lexicon._is_consistent():
                raise ValueError("its tables disagree")
        return lexicon

    def _is_consistent(self) -> bool:
        t, strings = self.tables, len(self.strings)
        entries, patterns = (len(self),), t.log_probs.shape[:1]
        shapes_and_bounds = [
            (t.kinds, entries, 0, len(t.kind_fields)),
            (t.syllable_counts, entries, 1, 2**31),
            (t.syllables, (t.syllable_counts.sum(),), 0, len(t.syllable_fields)),
            (t.pattern_counts, entries, 0, 2**31),
            (t.patterns, (t.pattern_counts.sum(),), 0, len(t.log_probs)),
            (t.kind_fields, (len(t.kind_fields), 3), 0, strings),
            (t.syllable_fields, (len(t.syllable_fields), 7), 0, strings),
            (t.befores, patterns, 0, strings),
            (t.contour_counts, patterns, 1, 2**31),
            (t.contours, (t.contour_counts.sum(),), 0, strings),
        ]
        return bool(
            all(
                array.dtype == np.int32
                and array.shape == shape
                and ((low <= array) & (array < high)).all()
                for array, shape, low, high in shapes_and_bounds
            )
            and isinstance(self.texts, list)
            and isinstance(self.strings, list)
            and set(map(type, chain(self.texts, self.strings))) <= {str}
            and (t.weights.shape, t.log_probs.shape) == (entries, patterns)
            and (t.weights > 0).all()
            and np.isfinite(t.weights).all()
            and np.isfinite(t.log_probs).all()
            and (t.contour_counts[t.patterns] == t.syllable_counts.repeat(t.pattern_counts)).all()
        )


def starts(counts: NDArray[np.integer]) -> NDArray[np.intp]:
    """Where each list starts, when lists of these lengths are laid end to end."""
    return np.cumsum(counts, dtype=np.intp) - counts


def _numbered(items: Iterable[Any]) -> tuple[list[Any], NDArray[np.int32]]:
    """The distinct items, and the place of every item among them."""
    places: dict[Any, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(places.__getitem__, items), np.int32)
    return list(places), numbers


def _fields(s: Syllable) -> tuple[str, ...]:
    return s.text, s.base, " ".join(s.phones), s.citation, s.expected, s.contour, s.role


def _widened(array: NDArray[Any]) -> NDArray[Any]:
    return array.astype(np.int32 if array.dtype.kind in "iu" else np.float32)
