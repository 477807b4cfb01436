"""Build lexicons/mandarin/data/words.txt.gz.

python -m egs.mandarin.build_dictionary [--data ../shared/data] [--work exp/mandarin]
"""

import json
from collections import Counter
from math import log
from pathlib import Path

from pypinyin_dict.phrase_pinyin_data import large_pinyin

from egs.mandarin import sources
from egs.mandarin.data import arguments, write_data
from egs.mandarin.readings import Readings
from lexicons.mandarin.dictionary import Costs, Record, serialise
from lexicons.mandarin.script import ALL_HAN, fold
from lexicons.mandarin.text import runs
from lexicons.support.atomic import write_text
from lexicons.support.textfile import read_lines

LEAST_JIEBA_COUNT = 10  # for a word that neither the text nor a dictionary of readings has
EVERYDAY_WEIGHT = 8  # Wikipedia is most of the text, and little of what people say


def costs_of(counts: dict[str, float]) -> dict[str, float]:
    total = sum(counts.values())
    return {word: log(total / count) for word, count in counts.items()}


def count_words(texts: Path, prior: dict[str, int], cache: Path) -> Counter:
    """How often each word occurs in the text, when it is cut by the prior counts."""
    if not cache.exists():
        cut = Costs({}, costs_of(prior)).cut
        counts = {path.name: Counter() for path in sorted(texts.glob("*.txt.xz"))}
        for name, counter in counts.items():
            for line in read_lines(texts / name):
                said = (run.spoken for run in runs(fold(line)) if ALL_HAN.match(run.spoken))
                counter.update(word for run in said for word in cut(run))
        write_text(cache, json.dumps(counts, ensure_ascii=False))
    total = Counter()
    for name, counter in json.loads(cache.read_text("utf-8")).items():
        weight = 1 if name.startswith("wikipedia") else EVERYDAY_WEIGHT
        total.update({word: weight * count for word, count in counter.items()})
    return total


def _is_simplified(word: str) -> bool:
    """著 and 乾 are simplified characters too, though they often stand for 着 and 干."""
    return word == "乾" or fold(word).replace("着", "著") == word.replace("着", "著")


def split(word: str, costs: Costs) -> list[str]:
    """The likeliest way to spell `word` from two or more listed words."""
    options = ([*costs.cut(word[:at]), *costs.cut(word[at:])] for at in range(1, len(word)))
    return min(options, key=lambda parts: sum(costs[p[0]][p] for p in parts), default=[word])


def shares(readings: list[str]) -> dict[str, float]:
    weights = [1.0, *(0.2 / rank for rank in range(1, len(readings)))]
    return {one: weight / sum(weights) for one, weight in zip(readings, weights, strict=True)}


def build(data: Path, work: Path) -> list[Record]:
    jieba = sources.jieba()
    readings = Readings(data / "reference", {word: pos for word, (_, pos) in jieba.items()})
    prior = dict.fromkeys(readings.words, 3) | {word: count for word, (count, _) in jieba.items()}
    seen = count_words(data / "text", prior, work / "counts.json")
    listed = {*readings.words, *readings.characters}
    words = [
        word
        for word in sorted({*listed, *jieba})
        if word in listed or seen[word] or prior[word] >= LEAST_JIEBA_COUNT
        if all(one in readings.characters for one in word) and _is_simplified(word)
    ]
    costs = costs_of({word: seen[word] + 0.4 * prior.get(word, 0.1) for word in words})
    listed_costs = Costs({}, {word: cost for word, cost in costs.items() if word in listed})
    hints = sources.phrases(large_pinyin.phrases_dict, (costs.keys() - listed).__contains__)
    records = []
    for word in words:
        pos = jieba.get(word, (0, "n" if len(word) > 1 else "g"))[1]
        if pos == "m" and readings.is_idiom(word):
            pos = "i"
        said, origins = readings.said(word, pos, split(word, listed_costs), hints.get(word, ()))
        records.append(Record(word, costs[word], pos, shares(said), origins))
    return records


if __name__ == "__main__":
    write_data("words.txt.gz", serialise(build(*arguments(__doc__))))
