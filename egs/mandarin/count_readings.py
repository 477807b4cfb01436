"""Give each character's readings their shares of real text, after the polyphone model is trained.

python -m egs.mandarin.count_readings [--data ../shared/data]
"""

from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

from egs.mandarin.data import arguments, write_data
from lexicons.mandarin.dictionary import Record, bundled, serialise
from lexicons.mandarin.polyphones import choose
from lexicons.mandarin.reader import Reader
from lexicons.mandarin.syllables import spell_out
from lexicons.support.textfile import read_lines

RARE = 13.0  # a decoder spells words that cost more from single characters
LEAST_SHARE = 0.005
# What people also say, though the reader never chooses it.
SPOKEN = {"谁shui2": 0.4, "这zhei4": 0.05, "那nei4": 0.05, "里li35": 0.2, "上shang5": 0.1}
SPOKEN |= {"子zi5": 0.2, "过guo4": 0.5}


def count(texts: Path) -> dict[str, Counter]:
    reader, counts = Reader(), defaultdict(Counter)
    for path in sorted(texts.glob("*.txt.xz")):
        step = 40 if path.name.startswith("wikipedia") else 8
        for line in islice(read_lines(path), 0, None, step):
            sentence = [token.record for token in reader.tokens(line)]
            for index, (word, cost, _, readings, _) in enumerate(sentence):
                if len(readings) > 1 if len(word) == 1 else readings and cost > RARE:
                    for one in spell_out(word, choose(sentence, index)):
                        counts[one.text][one.base + one.citation] += 1
    return counts


def with_shares(record: Record, counts: Counter) -> Record:
    """The readings keep their order, which the polyphone model was trained on."""
    if len(record.word) > 1 or len(record.readings) == 1:
        return record
    smoothed = {one: counts[one] + 1 / rank for rank, one in enumerate(record.readings, 1)}
    total = sum(smoothed.values())
    shares = {
        sound: max(value / total, SPOKEN.get(record.word + sound, LEAST_SHARE))
        for sound, value in smoothed.items()
    }
    total = sum(shares.values())
    return record._replace(readings={sound: share / total for sound, share in shares.items()})


if __name__ == "__main__":
    data, _ = arguments(__doc__)
    found = count(data / "text")
    write_data("words.txt.gz", serialise(with_shares(one, found[one.word]) for one in bundled()))
