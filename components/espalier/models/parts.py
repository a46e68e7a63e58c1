"""Kinds of layer that the detector, the checkpoint and the pruner know, beside torch's own."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

# DSM's maps stay under 30 on most photos, and this bound's square fits float16.
_BOUND = 64


class HeadOutput(NamedTuple):
    """For B images, C classes, A anchors and K bins for each side of a box."""

    box_logits: Tensor  # B, 4K, A
    class_logits: Tensor  # B, C, A

    @classmethod
    def of_levels(cls, levels: Sequence[tuple[Tensor, Tensor]]) -> "HeadOutput":
        return cls(*(torch.cat([level.flatten(2) for level in maps], 2) for maps in zip(*levels, strict=True)))


class Foldable(nn.Module, ABC):
    @abstractmethod
    def fold(self) -> None:
        """Become a cheaper layer with the same output. Each `Conv` inside has already taken in its BatchNorm."""


class Channelwise(nn.Module):
    """Has no weights, takes any width and mixes no channels, so pruning passes straight through it."""


class ChannelVector(nn.Module):
    """One learned value for each channel. As a layer of its own, it can be pruned and reloaded."""

    def __init__(self, width: int, start: float = 0) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.full((width,), float(start)))

    def forward(self) -> Tensor:
        return self.weight.view(1, -1, 1, 1)


def bounded(maps: Tensor) -> Tensor:
    """For a block that multiplies maps by maps, and so squares an outlier.

    Batch statistics hide that in training, but with frozen ones a few such blocks overflow on an ordinary photo.
    """
    return maps.clamp(-_BOUND, _BOUND)
