"""Group_Slim's groups: channels that pass through the same layers, and so compete for the places that are kept."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

import numpy as np
import torch
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from torch import Tensor, nn

from espalier.compression.tracing import Channels, trace_channels
from espalier.models.detector import Detector


class ChannelGroups:
    """Channels that are tied have one number here. `prunable` are the groups that may lose some."""

    def __init__(self, detector: Detector) -> None:
        trace = trace_channels(detector)
        first, second = np.concatenate(trace.ties, axis=1)
        ties = coo_array((np.ones(len(first)), (first, second)), shape=(trace.count, trace.count))
        self.count, number = connected_components(ties, directed=False)
        self.ports: dict[tuple[str, str], Channels] = {port: number[each] for port, each in trace.ports.items()}

        norms = {name: layer for name, layer in detector.named_modules() if isinstance(layer, nn.BatchNorm2d)}
        self.scales = [layer.weight for name, layer in norms.items() if (name, "out") in self.ports]
        self.channel_of_scale = np.concatenate(
            [self.ports[name, "out"] for name in norms if (name, "out") in self.ports]
        )

        splits = [[number[part] for part in parts] for parts in trace.even_splits]
        group_of = _by_places(self.count, [*self.ports.values(), *(part for parts in splits for part in parts)])
        unscaled = np.setdiff1d(np.arange(self.count), self.channel_of_scale)
        frozen = set(group_of[np.concatenate([number[np.concatenate(trace.frozen)], unscaled])])
        frozen = _with_uneven_splits(frozen, group_of, splits)
        self.prunable = [np.flatnonzero(group_of == group) for group in sorted(set(group_of) - frozen)]

    def importance(self) -> Tensor:
        """Each channel's mean absolute scale over its BatchNorms."""
        scales = torch.cat(list(self.scales)).detach().abs()
        channels = torch.as_tensor(self.channel_of_scale, dtype=torch.long)
        return torch.zeros(self.count).scatter_reduce(0, channels, scales, "mean", include_self=False)


def _by_places(count: int, places: Sequence[Channels]) -> Channels:
    """A number for each channel, shared by those that are found in the same places."""
    found: list[list[int]] = [[] for _ in range(count)]
    for place, channels in enumerate(places):
        for channel in channels:
            found[channel].append(place)
    numbers: dict[Hashable, int] = defaultdict(lambda: len(numbers))
    return np.array([numbers[tuple(each)] for each in found])


def _with_uneven_splits(frozen: set[int], group_of: Channels, splits: list[list[Channels]]) -> set[int]:
    """Groups of one size keep as many as each other, so a split stays even if its parts are made up alike."""
    sizes = np.bincount(group_of)

    def make_up(part: Channels) -> Hashable:
        return tuple(sorted((sizes[group], n) for group, n in Counter(group_of[part]).items() if group not in frozen))

    while uneven := [parts for parts in splits if len(set(map(make_up, parts))) > 1]:
        frozen = frozen | {group for parts in uneven for group in group_of[np.concatenate(parts)]}
    return frozen
