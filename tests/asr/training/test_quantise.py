import torch

from asr.training.network.quantise import Int8Linear, quantise


def test_outlier_channels_are_smoothed_and_hopeless_layers_stay_in_float():
    torch.manual_seed(0)
    network = torch.nn.ModuleList([torch.nn.Linear(64, 64), torch.nn.Linear(64, 64)])
    network.requires_grad_(False)
    mild, wild = torch.randn(2, 200, 64)
    mild[:, 0] *= 100
    network[0].weight[:, 0] /= 100
    wild[0] *= 1000
    exact = network[0](mild)
    quantise(network, lambda: (network[0](mild), network[1](wild)))
    assert [type(layer) for layer in network] == [Int8Linear, torch.nn.Linear]
    assert (network[0](mild) - exact).norm() < 0.06 * exact.norm()
