from itertools import accumulate, pairwise

import numpy as np
import pytest

from asr.alignment import following
from asr.alignment.aligner import Aligner
from asr.alignment.anchors import anchors
from tests.asr.tones.acted import MANDARIN, SYLLABLES, TONED, acted, random_script

ALIGNER = Aligner(MANDARIN, TONED)


def placed(said, written):
    """For each sentence written, the numbers of the sentences said that hold its syllables."""
    text = [SYLLABLES[syllable].phones for sentence in written for syllable in sentence.split()]
    edges = list(accumulate((len(sentence.split()) for sentence in written), initial=0))
    parts = following.follow(ALIGNER, map(acted, said), text, edges[:-1])
    where = {place: number for number, (_, part) in enumerate(parts) for place in part.found}
    return [{where.get(place) for place in range(*span)} for span in pairwise(edges)]


def sentences(count, seed):
    syllables = random_script(np.random.default_rng(seed), 12 * count).split()
    return [" ".join(syllables[first : first + 12]) for first in range(0, 12 * count, 12)]


def test_anchors_step_over_gaps_and_ignore_a_lone_match():
    assert anchors("abcdxyzefgh", "abcdefgh") == [(1, 1), (2, 2), (8, 5), (9, 6)]
    assert anchors("abcd" + "x" * 9 + "pqr", "abcdpqr") == [(1, 1), (2, 2)]
    assert anchors("", "abc") == anchors("abc", "") == []


@pytest.mark.parametrize(
    ("unscripted", "unspoken", "at"), [(40, 0, 0), (0, 400, 30), (100, 400, 15), (3, 3, 15)]
)
def test_a_gap_of_any_length_costs_no_other_sentence(unscripted, unspoken, at):
    both = sentences(30, 0)
    said = [*both[:at], *sentences(unscripted, 1), *both[at:]]
    found = placed(said, [*both[:at], *sentences(unspoken, 2), *both[at:]])
    assert found[at : at + unspoken] == [{None}] * unspoken
    assert found[:at] + found[at + unspoken :] == [{said.index(one)} for one in both]


def test_a_sentence_repeated_all_through_is_placed_each_time():
    refrain = sentences(1, 0) * 80
    assert placed(refrain, refrain) == [{number} for number in range(80)]


def test_no_search_grows_with_the_length_of_a_wrong_script(monkeypatch):
    sizes, force = [], ALIGNER.force
    monkeypatch.setattr(following, "_END_STEPS", 100)
    monkeypatch.setattr(
        ALIGNER, "force", lambda *a, **k: sizes.append((len(a[0]), len(a[1]))) or force(*a, **k)
    )
    assert placed(sentences(30, 0), sentences(200, 1)) == [{None}] * 200
    assert sizes == [(200, 1000)]


def test_a_word_skipped_in_a_short_clip_is_left_out_but_a_misread_one_is_not():
    written = ["wo3 men5", "ming2 tian1", "qu4 gong1 yuan2"]
    assert placed(["_ wo3 men5 qu4 gong1 yuan2 _"], written) == [{0}, {None}, {0}]
    assert placed(["_ wo3 men5 xia4 zhou1 qu4 gong1 yuan2 _"], written) == [{0}] * 3


def test_phones_that_the_network_cannot_tell_apart_count_as_one():
    posteriors = ALIGNER.toneless(acted("ba1 da1 ma1").acoustics.log_probs)
    b, d = (posteriors[step].argmax() for step in (1, 7))
    posteriors[:, [b, d]] = posteriors[:, [b, d]].mean(axis=1, keepdims=True)
    alikes = ALIGNER.sound_alikes(posteriors)
    assert alikes["b"] == alikes["d"] != alikes["m"] != alikes["a"]
