"""A detector's size, counted as the literature does."""

import copy
from typing import TypedDict

import torch
from torch import Tensor, nn

from espalier.models.detector import Detector


class Size(TypedDict):
    params: int
    params_fused: int
    gflops: float


def size_of(detector: Detector, width: int, height: int) -> Size:
    """GFLOPs are twice the multiply-accumulates of the folded network's convolutions."""
    folded = copy.deepcopy(detector).fold()
    operations = []

    def count(layer: nn.Conv2d, _inputs: object, output: Tensor) -> None:
        operations.append(2 * output.numel() * layer.weight[0].numel())

    for layer in folded.modules():
        if isinstance(layer, nn.Conv2d):
            layer.register_forward_hook(count)
    with torch.no_grad():
        folded(torch.zeros(1, 3, height, width))
    return Size(params=_parameters(detector), params_fused=_parameters(folded), gflops=round(sum(operations) / 1e9, 3))


def _parameters(network: nn.Module) -> int:
    return sum(parameter.numel() for parameter in network.parameters())
