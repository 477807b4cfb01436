"""Building a prosodic lexicon from word lists, verb stems and text."""

import lzma
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from lexicons.support.atomic import replacing
from lexicons.support.textfile import read_lines
from lexicons.tibetan import sources
from lexicons.tibetan.dictionary import COLUMNS, Dictionary, Row, bundled, edited_readings, spelled
from lexicons.tibetan.evidence import LONGEST_ENTRY, RAREST_READING, Evidence, Sources
from lexicons.tibetan.grammar import AFFIXING, Analysis, analysis, enclitics, is_function, tags_of
from lexicons.tibetan.scanning import all_tokens, clauses
from lexicons.tibetan.script import TSHEG
from lexicons.tibetan.segmenter import Segmenter
from lexicons.tibetan.units import structured

PREFAB_COUNT = 2  # times that the text must have a prefab
_VERBAL_USES = 0.06  # of a typical verb's occurrences, the share that `Evidence.verbal` counts
_ADJECTIVE_PRIOR = 2.5  # tags that a word in po needs to be anything else; a word list gives 2
_DOUBTFUL_CASE = 0.7  # a case particle's share of its spelling
_NOMINAL = ("NOUN", "PROPN", "ADJ")


def build_lexicon(given: Sources, from_scratch: bool = False) -> list[Row]:
    """The words of `given`, and the prefabs that its text has, in order of spelling.

    The bundled lexicon supplies verbs and the words inside longer ones, unless `from_scratch`.
    """
    evidence = Evidence(given)
    known = {} if from_scratch else {key: bundled().rows(key) for key in bundled()}
    rows: dict[str, list[Row]] = {}

    def dictionary() -> Dictionary:
        return Dictionary(row.line() for own in (known | rows).values() for row in own)

    # An entry's structure comes from the shorter entries inside it.
    for lengths in ({1}, {2}, {3}, range(4, LONGEST_ENTRY + 1)):
        shorter = dictionary()
        for key in [key for key in evidence.keys if key.count(TSHEG) + 1 in lengths]:
            reusable = key in known and not evidence.tags.get(key) and key not in evidence.verbs
            rows[key] = known[key] if reusable else _rows(key, evidence, shorter)
    lexicon = dictionary()
    for key, attested in _attested(given, lexicon).items():
        kept = [row for row in rows.get(key) or known.get(key, []) if row.source == "word"]
        # A spelling that is also a word has been counted already, under each of its readings.
        if not kept:
            rows[key] = attested
        elif key not in rows:
            rows[key] = known[key]
    return [row for key in sorted(rows) for row in rows[key]]


def lexicon_text(rows: Iterable[Row]) -> str:
    return "".join(f"{line}\n" for line in ["\t".join(COLUMNS), *(row.line() for row in rows)])


def write_lexicon(rows: Iterable[Row], path: Path) -> None:
    data = lexicon_text(rows).encode()
    with replacing(path) as draft:
        draft.write_bytes(lzma.compress(data) if path.suffix == ".xz" else data)


def _rows(key: str, evidence: Evidence, shorter: Dictionary) -> list[Row]:
    readings = edited_readings().get(key) or _readings(key, evidence, shorter)
    enclitic = enclitics().get(spelled(key)[0].wylie) if TSHEG not in key else None
    if enclitic:
        words = [replace(word, share=word.share * (1 - enclitic.share)) for word in readings]
        toneless = analysis(structured(spelled(key), ["se0"]), enclitic.pos, enclitic.share)
        readings = [word for word in words if word.share] + [toneless]
    # A trace of frequency keeps the shares of a word that the text never had.
    frequency = evidence.counts[key] * evidence.scale or (0.001 if len(readings) > 1 else 0)
    return [Row.of(key, reading, frequency * reading.share) for reading in readings]


def _readings(key: str, evidence: Evidence, shorter: Dictionary) -> list[Analysis]:
    spellings = spelled(key)
    tags = evidence.tags.get(key, Counter())
    if len(spellings) == 1:
        prior = {"VERB": 2.0, "NOUN": 0.7} if key in evidence.verbs else {"NOUN": 0.5}
        for pos in ("ADP", "PART", "SCONJ"):  # the rule files list the particles
            del tags[pos]
        lone = structured(spellings, ["se1"])
        shares = _corrected(evidence.shares(key, prior), key, evidence)
        ranked = sorted(shares.items(), key=lambda item: -item[1])
        return [analysis(lone, pos, share) for pos, share in ranked]
    built = Segmenter(shorter).composed(all_tokens(key))
    pos = tags.most_common(1)[0][0] if tags else built.pos
    if len(spellings) > 2:
        return [analysis(built.units, pos, source="word" if tags else built.source)]
    pair = structured(spellings, ["se2"])
    stem = spellings[0].script
    verb = shorter.lexemes(stem)[0].readings
    verb_share = sum(reading.share for reading in verb if "VERB" in reading.tags)
    if "nominaliser" in tags_of(spellings[1].wylie, "") and (verb_share or tags["VERB"]):
        # Dictionaries cite a verb as its present stem and pa or ba, which is spoken as a noun is.
        cited = stem in evidence.presents and key in evidence.listed
        shares = evidence.shares(key, {"VERB": 2 * verb_share, "NOUN": 2 * (1 - verb_share)})
        verbal = min(shares.get("VERB", 0.0), 0.85 if cited else 1.0)
        # Where the stem seldom stands alone, or is no listed verb, this has become a noun.
        bare, suffixed = evidence.counts[stem] + 1, evidence.counts[key]
        verbal = min(verbal, 1.5 * bare / (bare + suffixed))
        if stem not in evidence.verbs and stem not in edited_readings():
            verbal = min(verbal, 0.4)
        other = next((pos for pos in shares if pos != "VERB"), "NOUN")
        readings = [
            analysis(structured(spellings, ["se1", "se0"]), "VERB", verbal, "perfective"),
            analysis(pair, other, 1 - verbal),
        ]
        return sorted((r for r in readings if r.share > RAREST_READING), key=lambda r: -r.share)
    if "adjectival" in tags_of(spellings[1].wylie, "") and pos in ("NOUN", "VERB", "ADJ"):
        return [analysis(pair, next(iter(evidence.shares(key, {"ADJ": _ADJECTIVE_PRIOR}))))]
    if pos in _NOMINAL and tags:
        return [analysis(pair, pos)]
    if built.source not in ("word", "agent-noun", *AFFIXING):
        return [built]
    enclitic = enclitics().get(spellings[1].wylie) if built.units[-1].kind == "se0" else None
    case = enclitic is not None and enclitic.pos == "ADP"
    # A headword such as zhing las, "farm work", is two nouns, though the second is also a case.
    nouns = key in evidence.listed and not is_function(verb[0].pos)
    if enclitic is None or (case and nouns and enclitic.share < _DOUBTFUL_CASE):
        return [analysis(pair, pos if tags else "NOUN")]
    return [analysis(built.units, "ADV" if case and not tags else pos)]


def _corrected(shares: dict[str, float], key: str, evidence: Evidence) -> dict[str, float]:
    """A tagged corpus may be of another age, so the text's own use of a verb bounds its share."""
    count, uses = evidence.counts[key], evidence.verbal[key]
    nominalised = sum(evidence.counts[key + TSHEG + suffix] for suffix in "པབ")
    verbal = known = shares.get("VERB", 0.0)
    if uses >= (2 if key in evidence.verbs else 8):
        verbal = max(verbal, min(uses / (count + uses + 5) / _VERBAL_USES, 0.9))
    verbal = min(verbal, (uses + nominalised + 1.5) / (count + 1) / _VERBAL_USES)
    if verbal == known or verbal < RAREST_READING:
        return shares
    others = {pos: share for pos, share in shares.items() if pos != "VERB"} or {"NOUN": 1.0}
    scale = (1 - verbal) / sum(others.values())
    return {pos: share * scale for pos, share in others.items()} | {"VERB": verbal}


def _attested(given: Sources, lexicon: Dictionary) -> dict[str, list[Row]]:
    """The prefabs of all the text, and the words of the text that is not segmented."""
    counts: Counter[Analysis] = Counter()
    total = 0
    for word, wanted in _running_words(given, lexicon):
        total += 1
        if word.units and (wanted or word.source != "word"):
            counts[word] += 1
    merged: defaultdict[str, Counter[Row]] = defaultdict(Counter)
    for word, count in counts.items():
        key = TSHEG.join(spelling.script for own in word.units for spelling in own.spellings)
        merged[key][Row.of(key, word, 0.0)] += count
    scale = 1e6 / max(total, 1e6)
    least = PREFAB_COUNT if total > 100_000 else 1
    return {
        key: [row._replace(frequency=count * scale) for row, count in own.most_common(1)]
        for key, own in merged.items()
        if own.total() >= least
    }


def _running_words(given: Sources, lexicon: Dictionary) -> Iterator[tuple[Analysis, bool]]:
    segmenter = Segmenter(lexicon)
    for path in (*given.text, *given.segmented):
        count, plain = 0, path in given.text
        for line in read_lines(path, given.encoding):
            if not plain:
                line = TSHEG.join(written for _, written in sources.segmented_words(line))
            for tokens, _ in clauses(line):
                for word in segmenter.clause(tokens):
                    count += bool(word.units)
                    yield word, plain and "word" in word.tags
        sources.require_words(count, path)
