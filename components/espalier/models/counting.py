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
    fused = parameters_of(copy.deepcopy(detector).fold())
    return Size(
        params=parameters_of(detector), params_fused=fused, gflops=round(flops_of(detector, width, height) / 1e9, 3)
    )


def flops_of(detector: Detector, width: int, height: int) -> int:
    """Twice the multiply-accumulates of the folded network's convolutions."""
    folded = copy.deepcopy(detector).fold()
    operations: list[int] = []

    def count(layer: nn.Conv2d, _inputs: object, output: Tensor) -> None:
        operations.append(2 * output.numel() * layer.weight[0].numel())

    for layer in folded.modules():
        if isinstance(layer, nn.Conv2d):
            layer.register_forward_hook(count)
    with torch.no_grad():
        folded(torch.zeros(1, 3, height, width))
    return sum(operations)


def parameters_of(network: nn.Module) -> int:
    return sum(parameter.numel() for parameter in network.parameters())
