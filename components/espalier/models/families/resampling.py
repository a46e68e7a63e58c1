"""Pooling and resizing, in forms that export and that train quickly."""

from collections.abc import Callable
from functools import cache

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor

from espalier.models.parts import Channelwise

Weights = Callable[[int, int], NDArray[np.float64]]


def averaging(inputs: int, outputs: int) -> NDArray[np.float64]:
    cells, positions = np.ogrid[:outputs, :inputs]
    inside = (positions >= cells * inputs // outputs) & (positions * outputs < (cells + 1) * inputs)
    return np.asarray(inside / inside.sum(1, keepdims=True))


def interpolating(inputs: int, outputs: int) -> NDArray[np.float64]:
    """With aligned corners."""
    return np.asarray(1 - abs(np.linspace(0, inputs - 1, outputs)[:, None] - np.arange(inputs))).clip(min=0)


class LocalMean(Channelwise):
    """Over 3 by 3, counting the zero padding. On a CPU this convolution trains ten times faster than `avg_pool2d`."""

    def forward(self, x: Tensor) -> Tensor:
        channels = int(x.shape[1])
        return (
            F.conv2d(x, torch.ones(channels, 1, 3, 3, dtype=x.dtype, device=x.device), padding=1, groups=channels) / 9
        )


class Resample(Channelwise):
    """Adaptive pooling or bilinear resizing, as products with two constant matrices.

    ONNX cannot pool to a grid that does not divide the map, and on a card neither has a deterministic gradient.
    """

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self._weights = weights

    def forward(self, x: Tensor, height: int, width: int) -> Tensor:
        channels, old_height, old_width = map(int, x.shape[1:])
        down = _matrix(self._weights, old_height, height, x.device)
        across = _matrix(self._weights, old_width, width, x.device)
        # In channels-last memory, neither product needs a copy.
        rows = down @ x.permute(0, 2, 3, 1).reshape(-1, old_height, old_width * channels)
        cells = across @ rows.reshape(-1, old_width, channels)
        return cells.reshape(-1, height, width, channels).permute(0, 3, 1, 2)


@cache
def _matrix(weights: Weights, inputs: int, outputs: int, device: torch.device) -> Tensor:
    return torch.tensor(weights(inputs, outputs)[None], dtype=torch.float32, device=device)
