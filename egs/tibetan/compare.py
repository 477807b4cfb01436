"""Compare the SE lexicon with a citation-tone dictionary and with no tones, on bo/textbook.

python -m egs.tibetan.compare --train [--data ../shared/data] [--output-dir exp/tibetan]

Without --train it scores the models that are already there, each in <system>/model.
"""

import argparse
import logging
from pathlib import Path

from asr import Recognizer
from asr.corpora.clips import Clip
from asr.corpora.table import read_table
from asr.recipe import load_recipe, run_recipe
from asr.result import Result
from asr.scoring import ErrorRate, compare, error_rate, text_error_rate
from asr.scoring.evaluation import transcribe
from asr.scoring.transcripts import read_transcripts
from egs.benchmarks.harness import header, row
from lexicons.tibetan.scanning import spellings_of
from lexicons.tibetan.sounds import register_of, sound

HERE = Path(__file__).parent
SYSTEMS = {
    "se": ("scratch.toml", []),
    "citation": ("scratch.toml", ["language=bo-citation"]),
    "toneless": ("scratch.toml", ["acoustic.units=toneless"]),
    "pretrained": ("pretrained.toml", []),
}


def clips(table: Path) -> list[Clip]:
    return [clip for clip in read_table(table) if isinstance(clip, Clip)]


def train(name: str, data: Path, folder: Path, overrides: list[str]) -> None:
    config, own = SYSTEMS[name]
    run_recipe(load_recipe(HERE / config, [*own, *overrides], data / "bo/textbook"), folder / name)


def syllable_errors(model: Path, table: Path, rescore: bool) -> ErrorRate:
    recognizer = Recognizer.load(model, rescore=rescore)
    references = list(read_transcripts(table))
    found = transcribe(recognizer, references)
    return text_error_rate([one.text for one in references], found, recognizer.language)


def register_errors(model: Path, words: list[Clip]) -> ErrorRate:
    """Whether the tone heard on each word's first syllable has the register that is spelled."""
    results = Recognizer.load(model).tones_many([(word.audio, word.text) for word in words])
    spelled = [[sound(spellings_of(word.text)[0]).register] for word in words]
    heard = []
    for result in results:
        said = result.words if isinstance(result, Result) else ()
        tones = [syllable.heard for word in said for syllable in word.syllables]
        heard.append([register_of(tone) for tone in tones[:1] if tone != "0"])
    return error_rate(spelled, heard)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--output-dir", type=Path, default=Path("exp/tibetan"))
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--train", action="store_true")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    args = parser.parse_args()
    if args.train:
        logging.basicConfig(level=logging.INFO, format="%(message)s")
        for name in args.systems:
            train(name, args.data, args.output_dir, args.set)

    table = args.data / f"bo/textbook/{args.split}.tsv"
    # The minimal pairs are test data, so dev has the textbook's own lone words instead.
    lone = clips(args.data / "bo/minimal-pairs/test.tsv" if args.split == "test" else table)
    words = [word for word in lone if 0 < len(spellings_of(word.text)) <= 4]
    first = args.systems[0]
    print(f"textbook/{args.split}; register on {len(words)} words; % [95% interval]")
    header(
        "system",
        "syllable error",
        f"difference from {first}",
        "without rescoring",
        "register error",
    )
    rates = {}
    for name in args.systems:
        model = args.output_dir / name / "model"
        plain = syllable_errors(model, table, rescore=False)
        # The rescorer would bring tones back into the toneless system.
        rates[name] = plain if name == "toneless" else syllable_errors(model, table, rescore=True)
        difference = "" if name == first else compare(rates[name], rates[first])
        row(name, rates[name], difference, plain, register_errors(model, words))


if __name__ == "__main__":
    main()
