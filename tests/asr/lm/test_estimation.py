import math
from collections import Counter

import numpy as np
import pytest

from asr.lm import END, RESERVED, START, NgramModel, advance
from asr.lm.adaptation import overlay
from asr.lm.counting import as_text, count_ngrams
from asr.lm.mixing import best_weights, mix
from asr.lm.packing import pack
from asr.lm.pruning import choose_ngrams, likeliest
from asr.lm.smoothing import kneser_ney
from lexicons.errors import ToneasrError
from tests.asr.lm.reference import random_sentences, totals

WORDS = [*RESERVED, *"abcdefghijkl"]


def counts_of(sentences, order):
    return count_ngrams(as_text(map(WORDS.index, s) for s in sentences), len(WORDS), order)


def chain(seed, count):
    """Sentences in which each word depends on the two before it."""
    odds = np.random.default_rng(0).dirichlet(np.full(12, 0.15), (12, 12)).cumsum(-1)
    sentences = []
    for draws in np.random.default_rng(seed).random((count, 8)) * 0.999:
        words = [0, 0]
        for draw in draws:
            words.append(odds[words[-2], words[-1]].searchsorted(draw))
        sentences.append([WORDS[3 + word] for word in words[2:]])
    return sentences


@pytest.mark.parametrize("order", [1, 2, 3, 5])
@pytest.mark.parametrize(
    "sentences",
    [[], [[]], [["a"]], [["a", "b"]] * 50, random_sentences(0), random_sentences(1, count=400)],
    ids=["none", "empty", "one word", "one sentence repeated", "few", "many"],
)
def test_every_history_sums_to_one(sentences, order):
    np.testing.assert_allclose(totals(NgramModel.build(sentences, order, ["unseen"])), 1, atol=1e-4)


def test_counts_are_those_of_the_text():
    sentences = random_sentences(0, count=12)  # too short for any repeat to be an echo
    counts = counts_of(sentences, 3)
    ngrams = kneser_ney(WORDS, counts)
    marked = [[START, *map(WORDS.index, sentence), END] for sentence in sentences]
    wanted = Counter(gram for s in marked for gram in zip(s, s[1:], s[2:], strict=False))
    found = zip(map(tuple, ngrams.spell(3).tolist()), counts[2].count.tolist(), strict=True)
    assert dict(found) == wanted


def test_a_phrase_that_one_passage_repeats_counts_once():
    filler = [["a", "b"]] * 2000
    counts = counts_of([*filler, *[["c", "d"]] * 5, *filler, ["e", "f"], *filler, ["e", "f"]], 1)
    assert [counts[0].count[WORDS.index(word)] for word in "ce"] == [1, 2]


def test_probabilities_are_kneser_neys():
    model = NgramModel.build([["a", "b"], ["c", "b"], ["a", "c"]], 2)
    # So small a text loses half of each count. "b" follows 2 of the 7 distinct bigrams' words,
    # and five words can come next, <unk> included.
    unigram = 0.5 * 2 / 7 + 0.5 / 5
    after_a = advance(model.arrays, 0, model.numbers["a"])[1]
    found = math.exp(advance(model.arrays, after_a, model.numbers["b"])[0])
    assert found == pytest.approx(0.5 * 1 / 2 + 0.5 * unigram)


def test_pruning_meets_each_size_and_more_room_predicts_better():
    counts, scores = counts_of(chain(0, 1500), 4), []
    for size in 1200, 1800, 3000:
        ngrams = kneser_ney(WORDS, counts, *choose_ngrams([counts], [1], size, 6))
        assert 0.9 * size < sum(array.nbytes for array in pack(ngrams, 6)[:5]) <= size
        model = NgramModel.from_ngrams(ngrams)
        np.testing.assert_allclose(totals(model), 1, atol=1e-4)
        scores.append(sum(map(model.score, chain(1, 200))))
    assert scores == sorted(set(scores))


def test_a_size_below_the_unigrams_is_refused():
    with pytest.raises(ToneasrError, match="no room"):
        choose_ngrams([counts_of(chain(0, 10), 2)], [1], 10, 6)


def test_the_likeliest_ngrams_make_a_whole_model():
    part = likeliest(kneser_ney(WORDS, counts_of(chain(0, 300), 4)), 60)
    assert 50 < sum(map(len, part.levels[1:])) <= 60
    np.testing.assert_allclose(totals(NgramModel.from_ngrams(part)), 1, atol=1e-4)


@pytest.mark.parametrize(("general_order", "own_order"), [(3, 3), (1, 3), (4, 2)])
def test_an_overlay_learns_the_new_text_and_keeps_the_old(general_order, own_order):
    general = NgramModel.build(chain(0, 500), general_order, WORDS)
    phrase = ["l", "new", "k", "a"]
    own = NgramModel.build([phrase, ["new", "k"]], own_order, WORDS)
    adapted = NgramModel.from_ngrams(overlay(general.ngrams(), own.ngrams(), 0.3))
    np.testing.assert_allclose(totals(adapted), 1, atol=1e-4)
    assert adapted.score(phrase) > general.score(phrase) + 5
    before, after, alone = (sum(map(m.score, chain(1, 100))) for m in (general, adapted, own))
    assert before - after < 0.4 * (before - alone)


def test_pruning_favours_the_ngrams_of_doubtful_words():
    counts = counts_of(chain(0, 1500), 3)
    doubt = np.where(np.array(WORDS) == "c", 1, 0.001).astype(np.float32)
    plain, wary = (choose_ngrams([counts], [1], 1000, 6, x)[0][2] for x in (None, doubt))
    is_c = counts[2].word == WORDS.index("c")
    assert wary[is_c].sum() > 1.5 * plain[is_c].sum()


def backwards(seed, count):
    return [sentence[::-1] for sentence in chain(seed, count)]


@pytest.mark.parametrize("size", [2500, 10**6])
def test_a_mixture_fits_its_size_and_predicts_both_kinds_of_text(size):
    texts = [counts_of(chain(0, 1500), 3), counts_of(backwards(1, 300), 3)]
    masks = choose_ngrams(texts, [0.5, 0.5], size, 6)
    parts = [kneser_ney(WORDS, counts, keep) for counts, keep in zip(texts, masks, strict=True)]
    mixed = mix(parts, [0.5, 0.5])
    assert sum(array.nbytes for array in pack(mixed, 6)[:5]) <= size
    np.testing.assert_allclose(totals(NgramModel.from_ngrams(mixed)), 1, atol=1e-4)
    both = chain(2, 100) + backwards(3, 100)
    *alone, together = (sum(map(NgramModel.from_ngrams(x).score, both)) for x in (*parts, mixed))
    assert together > max(alone)


def test_tuning_weights_the_text_that_dev_is_like():
    parts = [kneser_ney(WORDS, counts_of(text, 3)) for text in (chain(0, 900), backwards(1, 300))]
    assert best_weights(parts, [*chain(2, 100), ["unknown"]])[0] > 0.9
    assert best_weights(parts, backwards(2, 100))[1] > 0.9
