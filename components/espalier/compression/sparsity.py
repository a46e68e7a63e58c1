"""The group lasso that drives unneeded channels' scales to zero before they are cut."""

import numpy as np
import torch
from torch import Tensor

from espalier.compression.groups import ChannelGroups
from espalier.compression.settings import Sparsity
from espalier.models.detector import Detector
from espalier.training.added_term import AddedTerm, Seen
from espalier.training.device import Compute

_EPSILON = 1e-9


class GroupLasso(AddedTerm):
    """Its gradient on a scale is the strength, times that scale over its channel's root mean square."""

    def __init__(self, detector: Detector, settings: Sparsity) -> None:
        super().__init__()
        groups = ChannelGroups(detector)
        self._settings = settings
        self._scales = groups.scales  # a plain list: they are the detector's parameters
        self._channels = torch.as_tensor(groups.channel_of_scale, dtype=torch.long)
        self._counts = self._channels.bincount(minlength=groups.count).float()
        self._prunable = torch.as_tensor(np.concatenate(groups.prunable))

    def prepare(self, compute: Compute, width: int, height: int) -> None:
        parts = (self._channels, self._counts, self._prunable)
        self._channels, self._counts, self._prunable = (part.to(compute.device) for part in parts)

    def forward(self, seen: Seen) -> Tensor:
        squares = torch.zeros_like(self._counts).index_add(0, self._channels, torch.cat(list(self._scales)).square())
        counts = self._counts[self._prunable]
        penalty = (counts * (squares.index_select(0, self._prunable) / counts + _EPSILON).sqrt()).sum()
        strength = self._settings.strength * (1 - (1 - self._settings.final_share) * seen.progress)
        return strength * penalty / seen.batch
