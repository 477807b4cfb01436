"""Words in Latin letters: how many are found, and what listing them costs other speech.

python -m egs.benchmarks.latin_words [--model M] [--table CLIPS.tsv] [--set common-voice/dev]

The table's clips that have letters are used; by default AISHELL-1's, which no bundled model was
trained on. The lexicon lists all their words in letters, with no readings. A lone letter goes with
the character that it belongs to, as in 小S and 三D.
"""

import re
from pathlib import Path

from asr import Recognizer
from asr.audio import read_audio
from asr.corpora.clips import Clip
from asr.corpora.table import read_table
from asr.model import DEFAULT_MODEL
from asr.scoring import text_error_rate
from egs.benchmarks import harness
from egs.benchmarks.custom_words import transcribe

WORD = re.compile("[A-Za-z]{2,}|[小大三四][A-Z]|[A-Z][恤股站]")


def closed_up(text: str) -> str:
    """AISHELL-1 writes LOGO as `L O G O`, and noises as `[n]`."""
    return re.sub(r"(?<=[A-Z]) (?=[A-Z](?![a-z]))|\[\w+\]", "", text)


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--table", type=Path)
    parser.add_argument("--missed", action="store_true", help="show each clip with a missed word")
    parser.set_defaults(set="common-voice/dev", every=4)
    options = parser.parse_args()
    rows = read_table(options.table or options.data / "zh" / "aishell1" / "train.tsv")
    mixed = [row for row in rows if isinstance(row, Clip) and WORD.search(closed_up(row.text))]
    wanted = [WORD.findall(closed_up(clip.text)) for clip in mixed]
    listed = list({word.lower(): word for words in wanted for word in words}.values())
    others = harness.clips(options)
    plain = Recognizer.load(options.model)
    stretches = [plain.analyse(read_audio(clip.audio)) for clip in (*mixed, *others)]

    print(f"{len(listed)} words, spoken {sum(map(len, wanted))} times; {len(others)} other clips")
    harness.header("lexicon", "found", "CER, other clips", "other clips with letters")
    for label, lexicon in ("none", None), ("listed", listed):
        texts, _ = transcribe(plain.with_lexicon(lexicon), stretches)
        found = [
            [word.lower() in text.lower().replace(" ", "") for word in words]
            for words, text in zip(wanted, texts, strict=False)
        ]
        rest = texts[len(mixed) :]
        rate = text_error_rate([clip.text for clip in others], rest, plain.language)
        share = sum(map(sum, found)) / sum(map(len, found))
        strays = sum(bool(re.search("[A-Za-z]", text)) for text in rest)
        harness.row(label, f"{share:.0%}", f"{rate.percent:.2f}", strays)
        for clip, text, hits in zip(mixed, texts, found, strict=False):
            if options.missed and not all(hits):
                print(f"  {clip.text}\t{text}")


if __name__ == "__main__":
    main()
