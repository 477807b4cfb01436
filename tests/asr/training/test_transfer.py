from dataclasses import replace

import pytest
import torch

from asr.model.folder import ModelFolder
from asr.training.network import Design, Network
from asr.training.network.export import load_network
from asr.training.transfer import same_sounds, transfer
from asr.units import UNITS
from egs.plugin.toneasr_example.jyutping import Jyutping
from lexicons.language import get_language

LENDER = ModelFolder.open("zh-small")


def outputs(language, units="toned"):
    """For one input: the lender's outputs, and those of a network that starts from it."""
    symbols = UNITS[units].learn(language, [], 0).symbols
    design = replace(Design.from_json(LENDER.info.network), contours=len(language.contours))
    network = Network(design, symbols).eval()
    transfer(LENDER, network, symbols, language)
    torch.manual_seed(0)
    given = 3 * torch.randn(1, 400, 80), torch.randn(1, 400, 5)
    with torch.no_grad():
        return load_network(LENDER)(*given), network(*given), list(symbols)


def likeness(lent, new, symbols, theirs, ours):
    """The correlation of two units' scores over the blank's."""
    one = lent.log_probs[0, :, LENDER.info.symbols.index(theirs)] - lent.log_probs[0, :, 0]
    other = new.log_probs[0, :, symbols.index(ours)] - new.log_probs[0, :, 0]
    return torch.corrcoef(torch.stack([one, other]))[0, 1]


def test_the_encoder_and_prosody_branch_are_kept_and_units_start_from_their_nearest():
    lent, new, symbols = found = outputs(get_language("bo"))
    for name in ("states", "prosody", "onset"):
        assert torch.equal(getattr(new, name), getattr(lent, name))
    assert likeness(*found, "m", "m") > 0.95
    assert likeness(*found, "ang:4", "aŋ:F") > max(0.9, likeness(*found, "i:2", "aŋ:F"))


@pytest.mark.parametrize(("units", "rime"), [("toned", "ing:3"), ("toneless", "ing")])
def test_a_language_with_no_map_starts_from_phones_that_are_spelled_alike(units, rime):
    found = outputs(Jyutping(), units)
    assert likeness(*found, "m", "m-") > 0.999
    assert likeness(*found, "ing:1", rime) > likeness(*found, "u:1", rime)


def test_only_a_language_with_other_sounds_needs_transfer():
    assert same_sounds(get_language("bo"), get_language("bo"))
    assert not same_sounds(get_language("bo"), get_language("zh"))
