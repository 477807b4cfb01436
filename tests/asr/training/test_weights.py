import numpy as np
import pytest

from asr.lattice import Weights
from asr.search.native import NativeSearch
from asr.training.fitting.weights import tune_weights
from tests.asr.search.tiny import TINY, entry, graph_of, speech

SEARCH = NativeSearch(graph_of([entry("A", "ba1"), entry("B", "ba2")], [["A"]] * 12 + [["B"]]))
DOUBTS = np.linspace(1.5, 3.5, 60)


def tuned(reading, reference, rescore=lambda lattice: lattice, tone=0.0):
    def decode(weights):
        return list(map(rescore, SEARCH([speech(reading, doubt=d) for d in DOUBTS], weights)))

    return tune_weights(decode, [[reference]] * len(DOUBTS), TINY, Weights(tone=tone))


def test_the_language_model_gains_weight_where_it_is_right_and_loses_it_where_wrong():
    helped, misled = tuned("ba2/ba1", "A"), tuned("ba2/ba1", "B")
    assert misled.weights.lm < 0.5 and helped.weights.lm > 1
    assert misled.error == helped.oracle == 0
    assert helped.error < 20
    assert helped.weights.tone == 0


@pytest.mark.parametrize(
    ("reading", "sign", "low", "high"), [("ba1/ba2", 1, 0.5, 3), ("ba2/ba1", -1, 0, 0.05)]
)
def test_a_tone_score_is_trusted_only_if_it_helps(reading, sign, low, high):
    def rescore(lattice):
        contours = np.append(lattice.syllables["contour"], 0)[lattice.arcs["offset"]]
        return lattice.with_tone(5.0 * sign * contours * lattice.arcs["length"])

    assert low <= tuned(reading, "B", rescore, tone=0.3).weights.tone <= high
