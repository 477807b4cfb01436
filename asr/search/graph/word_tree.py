"""A lexicon as a prefix tree over syllable spellings, with the scores that guide a search."""

import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr.lattice import ranges
from asr.lm.lexicon import ANYTHING, CITATION, PHONES, ROLE, TEXT, Lexicon, starts
from asr.search.graph.spellings import Spellings
from asr.search.graph.tree import boundaries, build_tree
from lexicons.errors import ModelError
from lexicons.language import Language

PAUSE = 1  # in a set of tones; tone i of the language is the bit 2 << i
ALL_TONES = -1

VARIANT = np.dtype(  # one reading of a word in one tone pattern
    [
        ("lm_word", "i4"),
        ("lm_offset", "f4"),  # added to the language model's score
        ("lexicon", "f4"),
        ("boost", "f4"),
        ("prior", "f4"),  # unigram + lm_offset + lexicon
        ("starts", "i4"),  # its first citation tone, as a set
        ("follows", "i4"),  # the set of citation tones that may follow it
        ("entry", "i4"),  # counted on through all of a graph's lexicons
        ("offset", "i4"),  # into `WordTree.syllables`
        ("length", "i4"),
    ]
)
NODE = np.dtype(
    [
        ("edge_begin", "i4"),  # to its children, likeliest first
        ("edge_end", "i4"),
        ("variant_begin", "i4"),  # the variants that end here, likeliest first
        ("variant_end", "i4"),
        ("prior", "f4"),  # the look-ahead: the best at this node or under it
        ("boost", "f4"),
    ]
)
EDGE = np.dtype([("spelling", "i4"), ("prior", "f4"), ("child", "i4")])
WRITTEN = np.dtype([("spelling", "i4"), ("text", "u4"), ("contour", "i2"), ("role", "i2")])


class EntryScores(NamedTuple):
    """One value for each entry of a lexicon."""

    lm_word: NDArray[np.int32]
    lm_offset: NDArray[np.float32]
    unigram: NDArray[np.float32]
    lexicon: NDArray[np.float32]
    boost: NDArray[np.float32]


class WordTree(NamedTuple):
    roots: NDArray[np.int32]  # one for each lexicon
    edges: NDArray[np.void]  # of EDGE; as many as nodes, with an unused one for each root
    nodes: NDArray[np.void]  # of NODE
    variants: NDArray[np.void]  # of VARIANT
    syllables: NDArray[np.void]  # of WRITTEN


def build_word_tree(
    lexicon: Lexicon, scores: EntryScores, spellings: Spellings, language: Language
) -> tuple[WordTree, Spellings]:
    tables = lexicon.tables
    entry = np.arange(len(lexicon), dtype=np.int32).repeat(tables.pattern_counts)
    lengths = tables.syllable_counts[entry]
    syllables, spellings = _written(lexicon, entry, spellings, language)

    def tone_set(text: str) -> int:
        if text == ANYTHING:
            return ALL_TONES
        return sum(2 << i for i, tone in enumerate(language.tones) if tone in text.split())

    own = scores.lexicon[entry] + tables.log_probs[tables.patterns]
    first_tones = _mapped(lexicon, tables.syllable_fields[:, CITATION], tone_set)
    variants = np.empty(len(entry), VARIANT)
    variants["lm_word"] = scores.lm_word[entry]
    variants["lm_offset"] = scores.lm_offset[entry]
    variants["lexicon"] = own
    variants["boost"] = scores.boost[entry]
    variants["prior"] = (scores.unigram + scores.lm_offset)[entry] + own
    variants["starts"] = first_tones[tables.syllables[lexicon.offsets]][entry]
    variants["follows"] = _mapped(lexicon, tables.befores, tone_set)[tables.patterns]
    variants["entry"], variants["offset"], variants["length"] = entry, starts(lengths), lengths
    return tree_of(variants, syllables), spellings


def tree_of(variants: NDArray[np.void], syllables: NDArray[np.void]) -> WordTree:
    tree = build_tree(syllables["spelling"], variants["offset"], variants["length"])
    prior, boost = variants["prior"].copy(), variants["boost"].copy()
    nodes = np.empty(len(tree.labels), NODE)
    ends = boundaries(tree.ends, len(nodes))
    nodes["edge_begin"], nodes["edge_end"] = tree.children[:-1], tree.children[1:]
    nodes["variant_begin"], nodes["variant_end"] = ends[:-1], ends[1:]
    nodes["prior"] = tree.best_below(prior).clip(-1e4)
    nodes["boost"] = tree.best_below(boost).clip(0) if boost.any() else 0
    edges = np.zeros(len(nodes), EDGE)
    edges["child"][1:] = children = 1 + _likeliest_first(tree.parents[1:], nodes["prior"][1:])
    edges["spelling"][1:], edges["prior"][1:] = tree.labels[children], nodes["prior"][children]
    variants = variants.take(_likeliest_first(tree.ends, prior))
    return WordTree(np.zeros(1, np.int32), edges, nodes, variants, syllables)


def _likeliest_first(groups: NDArray[np.int32], priors: NDArray[np.float32]) -> NDArray[np.intp]:
    return np.argsort(groups * 256.0 - priors.clip(-127, 127))


def joined(first: WordTree, second: WordTree) -> WordTree:
    """Two trees side by side in new arrays."""
    roots = np.concatenate([first.roots, second.roots + len(first.nodes)])
    both = WordTree(roots, *map(_concatenated, first[1:], second[1:]))
    nodes, variants = both.nodes[len(first.nodes) :], both.variants[len(first.variants) :]
    for side in "begin", "end":
        nodes[f"edge_{side}"] += len(first.nodes)
        nodes[f"variant_{side}"] += len(first.variants)
    both.edges["child"][len(first.nodes) :] += len(first.nodes)
    variants["offset"] += len(first.syllables)
    return both


def _concatenated(first: NDArray[Any], second: NDArray[Any]) -> NDArray[Any]:
    """Copied as bytes, since NumPy copies records a field at a time."""
    return np.concatenate([first.view(np.uint8), second.view(np.uint8)]).view(first.dtype)


def _written(
    lexicon: Lexicon, entry: NDArray[np.int32], spellings: Spellings, language: Language
) -> tuple[NDArray[np.void], Spellings]:
    """The syllables of every variant, end to end. `entry` has each variant's entry."""
    tables, fields = lexicon.tables, lexicon.tables.syllable_fields
    names = list(language.contours)

    def contour_number(name: str) -> int:
        if name not in names:
            raise ModelError(f'the lexicon has the tone "{name}", which "{language.code}" lacks')
        return names.index(name)

    def role_number(name: str) -> int:
        return language.roles.index(name) if name in language.roles else -1

    lengths = tables.syllable_counts[entry]
    rows = tables.syllables[ranges(lexicon.offsets[entry], lengths)]
    contours = _mapped(lexicon, tables.contours, contour_number)[
        ranges(starts(tables.contour_counts)[tables.patterns], lengths)
    ]
    sounds = fields[:, PHONES][rows] * len(names) + contours
    numbers = np.bincount(sounds)
    used = np.flatnonzero(numbers)
    spellings, numbers[used] = spellings.extended(
        (lexicon.strings[sound // len(names)], names[sound % len(names)]) for sound in used.tolist()
    )
    syllables = np.empty(len(rows), WRITTEN)
    syllables["spelling"] = numbers[sounds]
    syllables["text"] = _mapped(lexicon, fields[:, TEXT], lambda s: zlib.crc32(s.encode()))[rows]
    syllables["contour"] = contours
    syllables["role"] = _mapped(lexicon, fields[:, ROLE], role_number)[rows]
    return syllables, spellings


def _mapped(
    lexicon: Lexicon, strings: NDArray[np.integer], function: Callable[[str], int]
) -> NDArray[np.int64]:
    """`function` of each of these numbered strings, called once for each distinct one."""
    values = np.bincount(strings)
    used = np.flatnonzero(values)
    values[used] = [function(lexicon.strings[string]) for string in used.tolist()]
    return values[strings]
