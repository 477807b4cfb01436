"""`toneasr lexicon explain`."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from asr.cli import options as shared
from asr.model import DEFAULT_MODEL

if TYPE_CHECKING:
    from asr.search.native.explain import Explanation

_SCORES = {
    "acoustic": "acoustic",
    "lm": "language model",
    "lexicon": "reading",
    "boost": "boost",
    "tone": "tone",
    "decoder": "decoder",
    "proofreader": "proofreader",
    "length": "length",
}


def explain(
    audio: Annotated[str, Argument(help="A recording in which the word is spoken.")],
    word: Annotated[str, Argument(help="The word, written as in the lexicon.")],
    model: shared.ModelOption = DEFAULT_MODEL,
    lexicon: shared.LexiconOption = None,
    lexicon_format: shared.LexiconFormatOption = None,
    closed: Annotated[bool, Option("--closed", help="As for `decode`.")] = False,
    lm: Annotated[Path | None, Option(help="As for `decode`.")] = None,
    rescore: Annotated[bool, Option(help="As for `decode`.")] = True,
    encoding: shared.EncodingOption = None,
) -> None:
    """Show whether a word reached the lattice, and by how much it lost on each score."""
    from asr.recognizer import Recognizer
    from asr.search.native import explain as explaining
    from lexicons.errors import ToneasrError

    if not (word := word.strip()):
        raise ToneasrError("give the word to explain")
    recognizer = Recognizer.load(
        model,
        lexicon=lexicon,
        lexicon_format=lexicon_format,
        closed=closed,
        lm=lm,
        encoding=encoding,
        rescore=rescore,
    )
    graphs = {"": recognizer.graph}
    if not recognizer.graph.numbers(word):
        graphs["If listed, "] = recognizer.with_lexicon([word]).graph
    found: dict[str, list[Explanation]] = {subject: [] for subject in graphs}
    for stretch in recognizer.stretches(audio):
        given = stretch.acoustics.log_probs, partial(recognizer.rescore, stretch=stretch)
        for subject, graph in graphs.items():
            found[subject].append(
                explaining.explain(word, graph, recognizer.weights, *given, stretch.start)
            )
    for subject, graph in graphs.items():
        nearest = explaining.closest(found[subject])
        readings = {
            " ".join(s.base + s.citation for s in graph.word(number).syllables)
            for number in graph.numbers(word)
        }
        if not readings and nearest.outcome is explaining.Outcome.UNHEARD:
            print(f"{word} is in no lexicon, and shorter words did not spell it.")
            continue
        named = f"{subject}{word} ({', '.join(sorted(readings)) or 'in no lexicon'}) "
        print("\n".join(_lines(named, nearest)))
        if nearest.outcome is explaining.Outcome.RECOGNISED:
            break


def _lines(subject: str, found: "Explanation") -> Iterator[str]:
    from asr.search.native.explain import Outcome

    at, loss = f"at {found.seconds:.2f} s", f"{abs(found.loss):.1f}"
    if found.outcome is Outcome.UNHEARD:
        yield f"{subject}does not reach the lattice: nothing sounds like it. Check its reading."
        return
    if found.outcome is Outcome.RECOGNISED:
        yield f"{subject}is recognised {at}: {found.chosen}"
        return
    if found.outcome is Outcome.LOST:
        yield f"{subject}reaches the lattice {at}, and loses by {loss}."
    else:
        verdict = "loses" if found.loss > 0 else "wins"
        yield f"{subject}does not reach the lattice. In a wider search it {verdict} by {loss} {at}."
    yield f"  {'chosen':<16}{found.chosen}"
    yield f"  {'with the word':<16}{found.rival}"
    for name, gain in sorted(found.gains.items(), key=lambda pair: pair[1]):
        if abs(gain) >= 0.05:
            yield f"  {_SCORES[name]:<16}{gain:+.1f}"
