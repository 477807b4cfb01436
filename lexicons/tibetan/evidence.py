"""What the sources of a lexicon say about each spelling."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lexicons.support.textfile import read_lines
from lexicons.tibetan import sources
from lexicons.tibetan.rules import settings
from lexicons.tibetan.scanning import clauses, key_of
from lexicons.tibetan.script import TSHEG, from_wylie

logger = logging.getLogger(__name__)

LONGEST_ENTRY = 12  # syllables; longer dictionary headwords are titles and definitions
RAREST_READING = 0.04


@dataclass(frozen=True, slots=True)
class Sources:
    words: Sequence[Path] = ()  # a word a line, with an optional POS tag
    verbs: Sequence[Path] = ()  # present, past, future and imperative stems
    tagged: Sequence[Path] = ()  # a corpus with a word and its POS tag on each line
    segmented: Sequence[Path] = ()  # text with spaces between words
    text: Sequence[Path] = ()  # plain text
    encoding: str | None = None


class Evidence:
    def __init__(self, given: Sources) -> None:
        self.tags: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.counts: Counter[str] = Counter()
        self.listed: set[str] = set()
        self.verbs: set[str] = set()
        self.presents: set[str] = set()
        self._keys: dict[str, str] = {}
        self._skipped: list[str] = []
        for path in [*given.words, *given.tagged]:
            words = [(self._key(w), pos) for w, pos in sources.tagged_words(path, given.encoding)]
            sources.require_words(sum(bool(key) for key, _ in words), path)
            listed = path in given.words
            self.listed.update(key for key, _ in words if listed)
            for key, pos in words:
                if pos:
                    self.tags[key][pos] += 2 if listed else 1
        for path in given.verbs:
            stems = [(self._key(s), now) for s, now in sources.verb_stems(path, given.encoding)]
            sources.require_words(sum(bool(key) for key, _ in stems), path)
            self.verbs.update(key for key, _ in stems)
            self.presents.update(key for key, present in stems if present)
        if skipped := [word for word in self._skipped if word.strip("།་ ")]:
            message = "left out %d entries that are not Tibetan words of up to %d syllables: %s"
            logger.warning(message, len(skipped), LONGEST_ENTRY, ", ".join(skipped[:5]))
        apart: Counter[str] = Counter()
        for path in given.segmented:
            for line in read_lines(path, given.encoding):
                keys = [self._key(stem) for stem, _ in sources.segmented_words(line)]
                self.counts.update(keys)
                for width in (2, 3):
                    apart.update(
                        map(TSHEG.join, zip(*(keys[n:] for n in range(width)), strict=False))
                    )
        del self.counts[""]
        self.verbal = _verbal_uses(self.counts + apart)
        # A spelling that people mostly split should lose to its parts, however common it is.
        for key, count in self.counts.items():
            if apart[key] > count:
                self.counts[key] = 0
        self.scale = 1e6 / max(self.counts.total(), 1e6)
        self.keys = {*self.listed, *self.tags, *self.verbs, *self.counts} - {""}
        self.keys |= {syllable for key in self.keys for syllable in key.split(TSHEG)}

    def _key(self, word: str) -> str:
        if word not in self._keys:
            parts = [tokens for tokens, _ in clauses(word)]
            readable = len(parts) == 1 and all(token.spelling for token in parts[0])
            self._keys[word] = (
                key_of(parts[0]) if readable and len(parts[0]) <= LONGEST_ENTRY else ""
            )
            if not self._keys[word]:
                self._skipped.append(word)
        return self._keys[word]

    def shares(self, key: str, prior: dict[str, float]) -> dict[str, float]:
        weights: defaultdict[str, float] = defaultdict(float)
        for pos, weight in [*self.tags.get(key, {}).items(), *prior.items()]:
            weights["VERB" if pos == "AUX" else pos] += weight
        total = sum(weights.values())
        ranked = sorted(weights.items(), key=lambda item: -item[1])
        return {p: w / total for p, w in ranked if w / total >= RAREST_READING}


def _verbal_uses(pairs: Counter[str]) -> Counter[str]:
    """How often each syllable stands before a word that only verbs take."""
    classes = settings("grammar")["classes"]
    markers = {from_wylie(wylie)[0] for name in ("modal", "agentive") for wylie in classes[name]}
    uses: Counter[str] = Counter()
    for pair, count in pairs.items():
        first, _, rest = pair.partition(TSHEG)
        if rest in markers:
            uses[first] += count
    return uses
