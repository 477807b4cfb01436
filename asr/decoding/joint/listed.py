"""Keeping a user's words. The decoder has never met their names, so it gets no vote on them."""

from collections.abc import Iterable
from dataclasses import dataclass

from asr.decoding.joint.drafts import Draft, differences, keys, read_draft, with_edits
from asr.decoding.joint.vocabulary import Vocabulary
from asr.lattice import Hypothesis

_WANTED = 0.5  # the boost of a plain entry in a list of 2,000


@dataclass(frozen=True, slots=True)
class ListedWords:
    words: frozenset[tuple[str, ...]]  # the keys of each

    @classmethod
    def of(cls, path: Hypothesis, vocabulary: Vocabulary) -> "ListedWords":
        """Those that the first pass found, less the common words of a whole dictionary."""
        sayings = map(vocabulary.saying, path.lattice.arcs["word"][path.arcs[:-1]].tolist())
        # A rare word has an offset, which lifts it in the language model.
        texts = [one.word.text for one in sayings if one.boost > (0 if one.lm_offset else _WANTED)]
        spoken = (keys(read_draft(text, vocabulary.graph.language)) for text in texts)
        return cls(frozenset(filter(None, spoken)))

    def put_into(self, draft: Draft, first: Draft) -> Draft:
        """`draft`, changed to agree with the first pass wherever that has one of these words."""
        places, needed, shift = self._places(first), [], 0
        for edit in differences(draft, first):
            start = edit.start + shift  # in `first`
            stop = start + len(edit.tokens)
            if any(start < place.stop and place.start < stop for place in places):
                needed.append(edit)
            shift = stop - edit.stop
        return with_edits(draft, needed)

    def keeping(self, rivals: Iterable[Draft], base: Draft) -> list[Draft]:
        """The rivals that spoil none of these words."""
        count = len(self._places(base))
        return [rival for rival in rivals if len(self._places(rival)) >= count]

    def _places(self, draft: Draft) -> list[range]:
        said = keys(draft)
        return [
            range(start, start + len(word))
            for word in self.words
            for start in range(len(said))
            if said[start : start + len(word)] == word
        ]
