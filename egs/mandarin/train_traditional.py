"""Train lexicons/mandarin/data/traditional.txt.gz on real traditional text and on CC-CEDICT.

python -m egs.mandarin.train_traditional TRANSCRIPTS [--data ../shared/data]
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from egs.mandarin import transcripts
from egs.mandarin.data import write_data
from egs.mandarin.fitting import Case, fit
from egs.mandarin.sources import CEDICT_LINE, is_word
from lexicons.mandarin.script import by_opencc
from lexicons.mandarin.traditional import forms
from lexicons.support.textfile import read_lines

LEAST_COUNT = 4  # of a form that is an option
THINNING = 12  # after this many cases of one kind, one stands for this many


def headwords(cedict: Path) -> list[tuple[str, str]]:
    """The words that have one traditional form."""
    found = defaultdict(set)
    for match in filter(None, map(CEDICT_LINE.match, read_lines(cedict))):
        if len(match[1]) > 1 and is_word(match[1]) and "variant of" not in match[3]:
            found[match[1]].add(match[0][: len(match[1])])
    return [(word, *written) for word, written in found.items() if len(written) == 1]


def options_in(pairs: list[tuple[str, str]]) -> dict[str, list[str]]:
    """The forms of each character that has several."""
    counts = Counter()
    for simple, written in pairs:
        counts.update(zip(simple, written, strict=True))
    seen = defaultdict(set)
    for (character, form), count in counts.items():
        if count >= LEAST_COUNT and is_word(character):
            seen[character] |= {form, by_opencc(character)}
    return {character: sorted(found) for character, found in seen.items() if len(found) > 1}


def cases(pairs: list[tuple[str, str]]) -> Iterator[Case]:
    options, seen = options_in(pairs), Counter()
    for simple, written in pairs:
        if options.keys().isdisjoint(simple):
            continue
        for place, _, question in forms(simple, lambda one: options.get(one, ())):
            if question and written[place] in question.options:
                kind = question.character, written[place], *question.context[::3]
                seen[kind] += 1
                if seen[kind] <= THINNING:
                    yield Case(question, written[place], 1.0)
                elif seen[kind] % THINNING == 0:
                    yield Case(question, written[place], THINNING)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transcripts", type=Path)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    given = parser.parse_args()
    examples = headwords(given.data / "zh" / "reference" / "cc-cedict.txt.xz")
    examples += transcripts.pairs(given.transcripts, "train")
    write_data("traditional.txt.gz", fit(list(cases(examples))))
