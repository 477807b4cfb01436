"""Verdicts on natives, changed prompts, learners and resynthesised errors, and corrected audio.

python -m egs.benchmarks.verdicts [--model M] [--every N] [--only natives learners made mended]
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest

import numpy as np

from asr import Recognizer
from asr.audio import read_audio
from asr.frames import SAMPLE_RATE
from asr.result import SpokenSyllable
from asr.tones.correction import corrected, reach_of
from asr.tones.verdicts import MISSING, RIGHT, UNSURE, WRONG
from egs.benchmarks import harness
from egs.benchmarks.tones import Bench, Row, run, syllables
from tone.contours import TIMES
from tone.resynthesis import retune

NATIVES = (
    ("baker/dev", None),
    ("common-voice/test", None),
    ("aishell3/test", None),
    *(("everyday/test", kind) for kind in ("phrases", "talk", "acted")),
)
# What a learner may make of a tone, as levels on Chao's scale. The first is the control.
ERRORS = {
    "none": {"1": (5, 5), "2": (3, 2, 2, 3, 5), "3": (3, 1, 1, 1), "4": (5, 4, 1)},
    "flat": {"2": (3.5, 3.5), "4": (4, 4)},
    "late": {"2": (3, 2, 1.5, 1.5, 3), "4": (5, 5, 5, 5, 4)},
    "narrow": {"2": (3, 3, 3.6), "4": (4, 4, 3.4)},
    "register": {"1": (2, 2), "2": (1, 1, 2.5), "3": (4.5, 4, 4), "4": (2.5, 1)},
    "another tone": {"1": (5, 4, 1), "2": (5, 4, 1), "3": (5, 5), "4": (3, 2, 2, 3, 5)},
}
CONFUSED = {"zh": "z", "ch": "c", "sh": "s", "z": "zh", "c": "ch", "s": "sh"}


def share(said: Sequence[SpokenSyllable], verdict: str) -> str:
    return f"{np.mean([one.verdict == verdict for one in said]):.1%}"


def with_one_tone_changed(
    said: Sequence[SpokenSyllable], rng: np.random.Generator
) -> Iterator[tuple[int, str]]:
    """Each full tone's place, in random order, and a pinyin prompt that gives it another."""
    sounds = [one.base + one.expected for one in said]
    for place in rng.permutation(len(said)).tolist():
        if said[place].expected != "5" and len(said[place].accepted) < 4:
            tone = rng.choice([tone for tone in "1234" if tone != said[place].expected])
            yield place, " ".join([*sounds[:place], said[place].base + tone, *sounds[place + 1 :]])


def natives(bench: Bench) -> None:
    """A changed tone that sandhi turns back into the speaker's own is no change."""
    rng = np.random.default_rng(0)
    names = "wrong", "unsure", "missing", "sound named", "changed tone wrong", "z or zh named"
    harness.header("native speech", "syllables", *names)
    for name, kind in NATIVES:
        plain, changed, named = [], [], []
        for row in bench.rows(name, kind):
            plain += (said := syllables(bench.tones(row)))
            for _, (place, prompt) in zip(range(3), with_one_tone_changed(said, rng), strict=False):
                again = syllables(bench.tones(row, prompt))
                if len(again) == len(said) and again[place].expected != said[place].expected:
                    changed.append(again[place])
            named += _onsets_named(bench, row, said)
        other = np.mean([(one.heard_onset, one.heard_rime) != (None, None) for one in plain])
        shares = [share(plain, verdict) for verdict in (WRONG, UNSURE, MISSING)]
        figures = f"{other:.1%}", share(changed, WRONG), f"{np.mean(named):.0%}"
        harness.row(f"{name} {kind or ''}", len(plain), *shares, *figures)


def _onsets_named(bench: Bench, row: Row, said: Sequence[SpokenSyllable]) -> list[bool]:
    """With z and zh and their like swapped in the prompt, whether each one said is named."""
    swaps = [one.onset in CONFUSED and one.rime not in ("ua", "uai", "uang") for one in said]
    prompt = " ".join(
        (CONFUSED[one.onset] + one.rime if swap else one.base) + one.expected
        for one, swap in zip(said, swaps, strict=True)
    )
    again = syllables(bench.tones(row, prompt))
    rows = zip(said, again, swaps, strict=True) if len(again) == len(said) else ()
    return [new.heard_onset == old.onset for old, new, swap in rows if swap]


def learners(bench: Bench) -> None:
    marked = defaultdict(list)
    for row in bench.rows("learners/dev"):
        for mark, one in zip(row["tone_right"], syllables(bench.tones(row)), strict=True):
            marked["experts' passes" if mark == "1" else "experts' errors"].append(one)
    _show("learners/dev", marked)


def _show(title: str, groups: dict[str, list[SpokenSyllable]]) -> None:
    print()
    harness.header(title, "syllables", WRONG, UNSURE, RIGHT)
    for name, said in sorted(groups.items()):
        harness.row(name, len(said), *(share(said, one) for one in (WRONG, UNSURE, RIGHT)))


def _with_errors(bench: Bench) -> Iterator[tuple[Row, np.ndarray, dict[int, str]]]:
    """Native sentences with an error put into every third syllable, and each error's kind."""
    rng = np.random.default_rng(0)
    for row in bench.rows("everyday/test", "phrases"):
        result, samples, kinds = bench.tones(row), read_audio(row["audio"]), {}
        said, voice = syllables(result), result.pitch_range
        for place, (one, following) in [*enumerate(zip_longest(said, said[1:]))][1::3]:
            if one.heard == one.expected != "5":
                kind = rng.choice([kind for kind in ERRORS if one.expected in ERRORS[kind]])
                shape = ERRORS[kind][one.expected]
                levels = np.interp(TIMES, np.linspace(0, 1, len(shape)), shape)
                hertz = voice.low * (voice.high / voice.low) ** ((levels - 1) / 4)
                retune(samples, SAMPLE_RATE, reach_of(one, following), hertz)
                kinds[place] = str(kind)
        yield row, samples, kinds


def made(bench: Bench) -> None:
    """Errors made by resynthesis, and whether their correction is heard as the text's tone."""
    judge = Recognizer.load(bench.arguments.judge, threads=bench.arguments.threads)
    groups, mended = defaultdict(list), []
    for row, samples, kinds in _with_errors(bench):
        result = bench.recognizer.tones(samples, SAMPLE_RATE, text=row["text"])
        said = syllables(result)
        for place, kind in kinds.items():
            groups[kind].append(said[place])
        if wrong := [place for place in kinds if said[place].verdict == WRONG]:
            audio = corrected(samples, SAMPLE_RATE, result)
            again = syllables(judge.tones(audio, SAMPLE_RATE, text=row["text"]))
            mended += [again[place].heard == said[place].expected for place in wrong]
    _show("resynthesised error", groups)
    print(f"\nOf {len(mended)} marked wrong and corrected, {np.mean(mended):.1%} are heard right")


def mended(bench: Bench) -> None:
    """Native speech corrected to a prompt with one wrong tone, so the word tells against it."""
    judge = Recognizer.load(bench.arguments.judge, threads=bench.arguments.threads)
    rng = np.random.default_rng(0)
    print()
    harness.header("corrected to another tone", "syllables", "heard in it", "heard in the old")
    for name, kind in (("voices/dev", None), ("words/test", None), ("everyday/test", "phrases")):
        outcomes = []
        for row in bench.rows(name, kind, most=150):
            said = syllables(bench.tones(row))
            place, prompt = next(with_one_tone_changed(said, rng), (0, None))
            result = bench.tones(row, prompt)
            if prompt and (new := syllables(result)[place]).verdict == WRONG:
                audio = corrected(read_audio(row["audio"]), SAMPLE_RATE, result)
                heard = syllables(judge.tones(audio, SAMPLE_RATE, text=prompt))[place].heard
                outcomes.append((heard == new.expected, heard == new.heard))
        shares = (f"{one:.1%}" for one in np.mean(outcomes, axis=0))
        harness.row(f"{name} {kind or ''}", len(outcomes), *shares)


if __name__ == "__main__":
    run(__doc__, natives, learners, made, mended)
