"""Train lexicons/mandarin/data/polyphones.txt.gz, after the dictionary is built.

python -m egs.mandarin.train_polyphones [--data ../shared/data] [--work exp/mandarin]
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from egs.mandarin import examples
from egs.mandarin.data import arguments, write_data
from egs.mandarin.examples import Example
from egs.mandarin.fitting import Case, fit
from lexicons.mandarin.loglinear import Question
from lexicons.mandarin.polyphones import questions, settled
from lexicons.mandarin.reader import Reader, Token
from lexicons.mandarin.syllables import spell_out

MODEL_LABELLED_WEIGHT = 0.25


def cases(labelled: Iterable[Example], weight: float) -> Iterator[Case]:
    """The examples that the reader would ask the model about."""
    reader = Reader()
    tokens = lru_cache(maxsize=1)(lambda text: list(reader.tokens(text)))
    for text, place, sound in labelled:
        question = _question(tokens(text), place)
        if question and sound in question.options:
            yield Case(question, sound, weight)


def _question(tokens: list[Token], place: int) -> Question | None:
    sentence = [token.record for token in tokens]
    for index, token in enumerate(tokens):
        offset = place - token.start
        if 0 <= offset < len(token.written) and token.record.readings:
            syllables = spell_out(token.record.word, next(iter(token.record.readings)).split())
            owners = [number for number, one in enumerate(syllables) for _ in one.text]
            if owners[offset] in settled(sentence, index):
                return None
            return dict(questions(sentence, index)).get(owners[offset])
    return None


def extra_cases(data: Path, work: Path, cpp: list[Example]) -> list[Case]:
    """Everything that the model learns from but CPP."""
    wikipedia = data / "text" / "wikipedia.txt.xz"
    labelled = examples.model_labelled(wikipedia, cpp, work / "model-labelled.tsv")
    return list(cases(labelled, MODEL_LABELLED_WEIGHT))


if __name__ == "__main__":
    data, work = arguments(__doc__)
    cpp = examples.marked(data / "reference" / "cpp-dev.tsv.xz")
    write_data("polyphones.txt.gz", fit([*cases(cpp, 1.0), *extra_cases(data, work, cpp)]))
