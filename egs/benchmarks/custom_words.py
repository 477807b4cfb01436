"""What a user's lexicon gains, what it leaks, and what it costs.

python -m egs.benchmarks.custom_words [--model M] [--set common-voice/dev]

The lexicon lists, with no readings, the names and terms of three or more characters that jieba
finds in the references of every second clip. Distractors are such words from jieba's dictionary
that no reference has. Short names, which other speech resembles most, come from there too.
"""

import random
import re
import tempfile
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import jieba.posseg
from pypinyin import Style, lazy_pinyin

from asr import Recognizer
from asr.audio import read_audio
from asr.frames import SAMPLE_RATE
from asr.lattice.paths import best_path
from asr.model import DEFAULT_MODEL
from asr.scoring import text_error_rate
from asr.search.native import NativeSearch
from asr.spoken import Stretch
from egs.benchmarks import harness
from egs.benchmarks.sounds import non_speech

LONG_WORD = re.compile("[\u4e00-\u9fa5]{3,}")


def terms(text: str) -> list[str]:
    tagged = jieba.posseg.cut(text)
    return [word for word, tag in tagged if tag.startswith("n") and LONG_WORD.fullmatch(word)]


def distractors(references: Sequence[str]) -> list[str]:
    said = "\n".join(references)
    tags = jieba.posseg.dt.word_tag_tab
    words = [
        word for word, tag in tags.items() if tag.startswith("n") and LONG_WORD.fullmatch(word)
    ]
    random.Random(0).shuffle(words)
    return [word for word in words if word not in said]


def short_names(references: Sequence[str], count: int) -> list[str]:
    said, tags = "\n".join(references), jieba.posseg.dt.word_tag_tab
    names = [word for word, tag in tags.items() if tag in ("nr", "ns") and len(word) == 2]
    random.Random(0).shuffle(names)
    return [name for name in names if LONG_WORD.fullmatch(2 * name) and name not in said][:count]


@cache
def reading(character: str) -> str:
    return lazy_pinyin(character, Style.TONE3, neutral_tone_with_five=True)[0]


def lexicon_file(path: Path, words: Sequence[str], size: int) -> Path:
    """`size` entries with readings. Past the end of `words`, they are spliced from two."""
    spliced = (
        first[:2] + second[2:]
        for shift in range(len(words))
        for first, second in zip(words, words[shift:], strict=False)
    )
    lines = {}
    for word in spliced:
        if all(re.fullmatch("[a-z]+[1-5]", reading(character)) for character in word):
            lines[word] = f"{word}\t{' '.join(map(reading, word))}\n"
        if len(lines) == size:
            break
    path.write_text("".join(lines.values()), encoding="utf-8")
    return path


def transcribe(recognizer: Recognizer, stretches: Sequence[Stretch]) -> tuple[list[str], float]:
    """The texts, and the CPU seconds of search and rescoring."""
    search, weights, texts = NativeSearch(recognizer.graph), recognizer.weights, []
    start = time.process_time()
    for stretch in stretches:
        [lattice] = search([stretch.acoustics.log_probs], weights)
        best = best_path(recognizer.rescore(lattice, stretch), weights)
        texts.append(recognizer.language.join(best.texts))
    return texts, time.process_time() - start


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    options = parser.parse_args()
    plain = Recognizer.load(options.model)
    language = plain.language
    clips = harness.clips(options)
    references = ["".join(language.tokens(clip.text)) for clip in clips]
    wanted = list(map(terms, references[::2]))
    listed = sorted({word for words in wanted for word in words})
    others = distractors(references)
    plain.decode(clips[0].audio)
    start = time.process_time()
    stretches = [plain.analyse(read_audio(clip.audio)) for clip in clips]
    analysis = time.process_time() - start

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small = lexicon_file(folder / "small.tsv", others, 10_000)
        large = lexicon_file(folder / "large.tsv", others, 200_000)
        own = folder / "own.txt"
        own.write_text("\n".join(listed), encoding="utf-8")
        print(f"{len(listed)} listed words, spoken {sum(map(len, wanted))} times")
        harness.header("lexicon", "missed", "fewer", "CER, listed", "CER, others", "decoding time")
        baseline = None
        for label, files in {
            "none": None,
            "listed": [own],
            "listed, at weight 100": [(word, "", 100.0) for word in listed],
            "185 short names, at weight 100": [
                (w, "", 100.0) for w in short_names(references, 185)
            ],
            "listed + 10,000 others": [own, small],
            "listed + 200,000 others": [own, large],
        }.items():
            texts, seconds = transcribe(plain.with_lexicon(files), stretches)
            missed = sum(
                max(words.count(word) - text.count(word), 0)
                for words, text in zip(wanted, texts[::2], strict=True)
                for word in set(words)
            )
            baseline = baseline or (missed, analysis + seconds)
            rates = [text_error_rate(references[i::2], texts[i::2], language) for i in (0, 1)]
            fewer, slower = 1 - missed / baseline[0], (analysis + seconds) / baseline[1] - 1
            percents = (f"{rate.percent:.2f}" for rate in rates)
            harness.row(label, missed, f"{fewer:.0%}", *percents, f"{slower:+.0%}")
        for size, path in ("10,000", small), ("200,000", large):
            fresh = Recognizer.load(options.model)
            entries = len(fresh.graph.forest)
            start = time.perf_counter()
            assert len(fresh.with_lexicon(path).graph.forest) > entries
            print(f"plugging in {size} entries with readings: {time.perf_counter() - start:.2f} s")

    start = time.process_time()
    for word in listed:
        assert len(plain.with_lexicon([word, *others[:9]]).graph.forest) > len(plain.graph.forest)
    print(f"ten words for one call: {1000 * (time.process_time() - start) / len(listed):.1f} ms")

    sounds = non_speech(5)
    boosted = plain.with_lexicon([(word, "", 10.0) for word in [*listed, "啊", "是", "嗯"]])
    for label, recognizer in ("no lexicon", plain), ("weight 10", boosted):
        heard = {name: recognizer.decode(sound, SAMPLE_RATE).text for name, sound in sounds.items()}
        spoke = {name: text for name, text in heard.items() if text}
        print(f"silence, noise and music with words, {label}: {len(spoke)} of {len(heard)}", spoke)


if __name__ == "__main__":
    main()
