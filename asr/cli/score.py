"""`toneasr score`: error rates of transcripts, or the accuracy of Tibetan SE boundaries."""

import json
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option

from asr.cli.options import LexiconOption
from asr.cli.targets import protect_inputs


def score(
    reference: Annotated[
        Path,
        Argument(help="A table of audio and text, Kaldi's text file, JSON lines, or a corpus."),
    ],
    hypothesis: Annotated[
        Path | None,
        Argument(help="The output of `decode`, as text or JSON, or a file like the reference."),
    ] = None,
    model: Annotated[
        str | None,
        Option("--model", "-m", help="With no hypothesis: decode the reference's audio with this."),
    ] = None,
    lang: Annotated[
        str | None, Option(help="zh, bo or a plug-in's code.  [default: the model's, or zh]")
    ] = None,
    against: Annotated[
        Path | None, Option(help="A baseline's hypotheses, for a paired comparison.")
    ] = None,
    aligned: Annotated[
        Path | None, Option(help="Write each reference above its hypothesis here; - for stdout.")
    ] = None,
    split: Annotated[str, Option(help="Which split, where the reference has several.")] = "test",
    se: Annotated[
        bool,
        Option(
            "--se",
            help="Score Tibetan SE boundaries instead: a sentence a line, with | between units. "
            "With no hypothesis, our own segmentation is scored.",
        ),
    ] = False,
    form: Annotated[Literal["text", "json"], Option("--format")] = "text",
    lexicon: LexiconOption = None,
    encoding: Annotated[
        str | None, Option(help="The reference's and lexicons' encoding if not UTF-8, such as gbk.")
    ] = None,
    hypothesis_encoding: Annotated[
        str | None, Option(help="The same for hypotheses. `decode` writes UTF-8.")
    ] = None,
) -> None:
    """Give CER, syllable and tone error with 95% intervals, and errors by onset, rime and tone."""
    if se:
        if model or against or aligned or lexicon:
            raise BadParameter("--se takes no --model, --against, --aligned or --lexicon")
        _score_boundaries(reference, hypothesis, form, encoding)
        return
    if (hypothesis is None) == (model is None):
        raise BadParameter("give either a file of hypotheses or --model")
    if lexicon and model is None:
        raise BadParameter("--lexicon is for decoding, so it needs --model")
    from asr.scoring import score_texts
    from asr.scoring.report import as_json, as_text, listing
    from asr.scoring.transcripts import pair, read_transcripts
    from lexicons.language import get_language
    from lexicons.support.atomic import write_text
    from lexicons.support.textfile import EncodingError

    protect_inputs([aligned], [reference, hypothesis, against, model, *(lexicon or ())])
    references = read_transcripts(reference, encoding, split)
    protect_inputs([aligned], (transcript.audio for transcript in references))

    def paired(path: Path) -> list[str]:
        try:
            return pair(references, read_transcripts(path, hypothesis_encoding, split))
        except EncodingError:
            tried = hypothesis_encoding or "UTF-8"
            raise EncodingError(f"{path}: not {tried} text: give --hypothesis-encoding") from None

    other = paired(against) if against else None
    if hypothesis is not None:
        language = get_language(lang or "zh")
        texts = paired(hypothesis)
    else:
        from asr.recognizer import Recognizer
        from asr.scoring.evaluation import transcribe

        recognizer = Recognizer.load(str(model), lexicon=lexicon, encoding=encoding, fork=True)
        language = get_language(lang) if lang else recognizer.language
        texts = transcribe(recognizer, references)
    said = [transcript.text for transcript in references]
    scores = score_texts(said, texts, language)
    baseline = None if other is None else score_texts(said, other, language)
    if aligned is not None:
        lines = "".join(listing([transcript.name for transcript in references], scores))
        if str(aligned) == "-":
            print(lines, end="")
        else:
            write_text(aligned, lines)
    if form == "json":
        print(json.dumps(as_json(scores, baseline), ensure_ascii=False))
    else:
        print(as_text(scores, baseline), end="")


def _score_boundaries(
    reference: Path, hypothesis: Path | None, form: str, encoding: str | None
) -> None:
    from lexicons.tibetan.boundaries import score_boundaries

    found = score_boundaries(reference, hypothesis, encoding or "utf-8-sig")
    shares = {"precision": found.precision, "recall": found.recall, "f1": found.f1}
    counts = {name: getattr(found, name) for name in ("sentences", "reference", "found", "correct")}
    if form == "json":
        print(json.dumps(shares | counts))
        return
    print(
        f"SE boundaries: precision {found.precision:.3f}, recall {found.recall:.3f}, "
        f"F1 {found.f1:.3f}\n{found.correct:,} correct of {found.found:,} found and "
        f"{found.reference:,} labelled, in {found.sentences:,} sentences"
    )
