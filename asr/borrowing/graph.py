"""What a borrowed network can decode: a user's word list, and nothing else."""

from asr.lm import NgramModel
from asr.lm.lexicon import Lexicon
from asr.search.graph import Graph
from asr.units import Units
from lexicons.errors import ToneasrError
from lexicons.language import Language
from lexicons.words import Entry, Word


def word_list_graph(language: Language, units: Units) -> Graph:
    """A graph for a closed word list to replace. Its language model favours no word of the list.

    It has one syllable of each sound, so that other speech still has syllable boundaries.
    """
    sounds = {syllable.phones: syllable for syllable in language.syllabary()}
    names = [f"<{number}>" for number in range(len(sounds))]
    entries = [Entry(Word(name, (one,))) for name, one in zip(names, sounds.values(), strict=True)]
    return Graph.build(
        Lexicon.compile(entries, language), NgramModel.build([names], order=1), units, language
    )


def no_open_graph(language: Language) -> Graph:
    raise ToneasrError(
        f'no model of "{language.code}" was given, and a borrowed one can only choose among a few '
        "words: list them with --lexicon FILE --closed, or train a model and name it with --model"
    )
