"""Lhasa Tibetan behind the `Language` interface."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from lexicons.nearest import Nearest, read_nearest
from lexicons.tibetan import sandhi, shapes
from lexicons.tibetan.dictionary import bundled
from lexicons.tibetan.grammar import Analysis, is_function
from lexicons.tibetan.rules import DATA
from lexicons.tibetan.scanning import GAPS, Token, all_tokens, clauses
from lexicons.tibetan.script import TSHEG
from lexicons.tibetan.segmenter import Segmenter, bundled_segmenter
from lexicons.tibetan.sounds import all_onsets, all_rimes
from lexicons.tibetan.syllabary import syllabary
from lexicons.tibetan.units import CONTOURS, ROLES, TONELESS, WIDTHS, Unit, outline, spoken
from lexicons.tibetan.user_words import entry_readings, user_lexemes
from lexicons.words import Entry, Reading, Syllable, Variant, Word
from lexicons.writing import Writing


class Tibetan:
    code = "bo"
    tones: tuple[str, ...] = ("H", "R", "L", "F", TONELESS)
    neutral = TONELESS
    contours: Mapping[str, str] = CONTOURS
    roles: tuple[str, ...] = ROLES
    codas: tuple[str, ...] = ()
    tone_step = 0.08  # in log F0: level 5 is five and a half semitones above level 1
    tone_advice = {
        "H": "H stays level, high in your range",
        "F": "F starts high and falls",
        "R": "R rises, from low in a word's first syllable and from the middle in its second",
        "L": "L starts low",
    }
    se_widths: Mapping[str, int] = WIDTHS
    writing = Writing(comma="། ", stop="། ", question="། ", outline=outline)

    def __init__(self) -> None:
        self.onsets = all_onsets()
        self.rimes = all_rimes()
        self.unit_shapes = shapes.unit_shapes()
        self.lone_shapes = shapes.contour_shapes()
        self.role_shapes = shapes.second_shapes()
        self._recent: tuple[tuple[Entry, ...], Segmenter] | None = None

    @cached_property
    def nearest(self) -> Nearest:
        return read_nearest(DATA / "nearest.txt", self)

    def read(self, text: str, lexicon: Sequence[Entry] = ()) -> Reading:
        segmenter = self._segmenter(lexicon)
        words = []
        for tokens, pause in clauses(text):
            start, last = 0, len(tokens) if pause else -1
            for reading in segmenter.clause(tokens):
                end = start + reading.width
                words.append(_written(reading, tuple(tokens[start:end]), end == last))
                start = end
        return Reading(tuple(words), tuple([word.text for word in words if not word.syllables]))

    def pronounce(self, text: str, pronunciation: str = "") -> list[Word]:
        return [entry.word for entry in self._entries(*entry_readings(text, pronunciation))]

    def variants(self, word: Word) -> list[Variant]:
        return sandhi.variants(word)

    def sandhi(self, words: Sequence[Word]) -> list[Word]:
        return sandhi.across_words(words)

    def syllabary(self) -> list[Syllable]:
        return syllabary()

    def vocabulary(self) -> Iterable[Entry]:
        """Commonest first."""
        dictionary = bundled()
        for key in sorted(dictionary, key=lambda key: -dictionary.frequency(key)):
            readings = bundled_segmenter().word(all_tokens(key))
            yield from self._entries(readings, key, key.split(TSHEG))

    def segment(self, lines: Iterable[str]) -> Iterator[list[str]]:
        segmenter = self._segmenter(())
        for line in lines:
            for tokens, _ in clauses(line):
                words: list[str] = []
                for reading in segmenter.clause(tokens):
                    if "word" not in reading.tags and reading.pos == "NUM":  # digits
                        words += [_script([own]) for own in reading.units]
                    elif reading.units:
                        words.append(_script(reading.units))
                    elif words:
                        yield words
                        words = []
                if words:
                    yield words

    def tokens(self, text: str) -> list[str]:
        found = []
        for token in all_tokens(text):
            if not token.key[:1].isdecimal():
                found.append(token.key)
            else:
                units = self._segmenter(()).clause([token])[0].units
                found += _script(units).split(TSHEG) if units else [token.key]
        return found

    def join(self, words: Sequence[str]) -> str:
        parts = list(words[:1])
        for before, word in zip(words, words[1:], strict=False):
            if "\u0f40" <= before[-1:] <= "\u0fbc":
                parts.append(TSHEG)
            elif not before.endswith(TSHEG):
                parts.append(" ")
            parts.append(word)
        return "".join(parts)

    def _entries(self, readings: Sequence[Analysis], text: str, texts: list[str]) -> list[Entry]:
        """An entry for each way of saying a word, with the commonest part of speech that has it."""
        alike: dict[tuple[Unit, ...], list[Analysis]] = {}
        for reading in readings:
            alike.setdefault(reading.units, []).append(reading)
        total = sum([reading.share for reading in readings])
        return [
            Entry(
                _word(max(group, key=lambda reading: reading.share), text, texts),
                sum([reading.share for reading in group]) / total,
            )
            for group in alike.values()
        ]

    def _segmenter(self, lexicon: Sequence[Entry]) -> Segmenter:
        if not lexicon:
            return bundled_segmenter()
        entries, recent = tuple(lexicon), self._recent
        if recent is None or recent[0] != entries:  # g2p passes the same lexicon for every line
            recent = self._recent = (entries, Segmenter(bundled(), user_lexemes(entries)))
        return recent[1]


def _script(units: Sequence[Unit]) -> str:
    return TSHEG.join([spelling.script for own in units for spelling in own.spellings])


def _word(reading: Analysis, text: str, texts: Sequence[str], pause: bool = False) -> Word:
    se = tuple([own.kind for own in reading.units])
    function = is_function(reading.pos)
    syllables = spoken(reading.units, texts, weak=function or reading.pos == "VERB")
    return Word(text, syllables, reading.pos, function, se, pause)


@lru_cache(maxsize=1 << 17)
def _written(reading: Analysis, tokens: tuple[Token, ...], pause: bool) -> Word:
    texts = [token.text for token in tokens]
    if not tokens[0].spelling or len(texts) != sum([WIDTHS[own.kind] for own in reading.units]):
        texts = _script(reading.units).split(TSHEG)
    return _word(reading, "".join([token.raw for token in tokens]).rstrip(GAPS), texts, pause)
