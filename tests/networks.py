import torch

from espalier.models.detector import as_input
from espalier.models.parts import ChannelVector
from helpers import texture


def pictures(count):
    return as_input(torch.stack([torch.from_numpy(texture(seed, 128, 64)) for seed in range(count)]))


def settled(network):
    """With real normalisation statistics: a fresh network's outputs hardly depend on its input."""
    for name, layer in network.named_modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1.0
            layer.weight.data.uniform_(0.2, 0.5)
        elif isinstance(layer, ChannelVector):
            # DSM squares its input, and untrained layers of it would blow up on any other picture.
            layer.weight.data.uniform_(0.5, 1).mul_(0.01 if name.endswith("detail") else 1)
    with torch.no_grad():
        network.train()(pictures(8))
    return network.eval()
