"""Cuts the same share of its least important channels from every group, until a target is met."""

import bisect
import copy
from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from espalier.compression.groups import ChannelGroups
from espalier.compression.settings import Pruning
from espalier.compression.tracing import is_depthwise
from espalier.models.checkpoint import set_widths, widths_of
from espalier.models.counting import flops_of
from espalier.models.detector import Detector
from espalier.models.speed import milliseconds_of, networks_of

_SHARES = np.linspace(0, 1, 201)


class UnreachableTargetError(ValueError):
    """Even the narrowest network misses the target."""


def prune(detector: Detector, settings: Pruning, width: int, height: int) -> Detector:
    """The widest copy that meets the target at this input size."""
    groups = ChannelGroups(detector)
    cost_of: Callable[[Detector, int, int], float] = _milliseconds if settings.latency_ms else flops_of
    whole = cost_of(detector, width, height)
    limit = settings.latency_ms or whole / settings.speedup
    # Widths move in multiples, so many shares give the same network.
    by_count = {kept.sum(): kept for kept in (kept_channels(groups, share, settings.multiple) for share in _SHARES)}
    choices = list(by_count.values())

    def cost_with(kept: NDArray[np.bool_]) -> float:
        return cost_of(cut(detector, groups, kept), width, height)

    widest = bisect.bisect_left(choices, True, key=lambda kept: cost_with(kept) <= limit)
    if widest == len(choices):
        least = cost_with(choices[-1])
        raise UnreachableTargetError(
            f"the narrowest network takes {least:.1f} ms here; raise prune.latency_ms above that"
            if settings.latency_ms
            else f"the narrowest network has {whole / least:.2f} times fewer FLOPs; lower prune.speedup below that"
        )
    return cut(detector, groups, choices[widest])


def kept_channels(groups: ChannelGroups, share: float, multiple: int) -> NDArray[np.bool_]:
    kept, importance = np.ones(groups.count, bool), groups.importance().numpy()
    for channels in groups.prunable:
        # A single channel would turn a depthwise convolution into an ordinary one.
        count = max(round(len(channels) * (1 - share) / multiple) * multiple, multiple, 2)
        kept[channels[np.argsort(-importance[channels], kind="stable")[count:]]] = False
    return kept


def cut(detector: Detector, groups: ChannelGroups, kept: NDArray[np.bool_]) -> Detector:
    state, widths = detector.state_dict(), widths_of(detector)
    for name, width in widths.items():
        if (name, "out") not in groups.ports:
            continue
        layer, outputs = detector.get_submodule(name), torch.from_numpy(kept[groups.ports[name, "out"]])
        state |= {f"{name}.{key}": value[outputs] for key, value in layer.state_dict().items() if value.ndim}
        width["out"] = int(outputs.sum())
        if isinstance(layer, nn.Conv2d) and is_depthwise(layer):
            width["in"] = width["groups"] = width["out"]
        elif isinstance(layer, nn.Conv2d):
            inputs = torch.from_numpy(kept[groups.ports[name, "in"]])
            state[f"{name}.weight"] = _with_inputs(state[f"{name}.weight"], inputs, layer.groups)
            width["in"] = int(inputs.sum())
    narrow = copy.deepcopy(detector)
    set_widths(narrow, widths)
    narrow.load_state_dict(state)
    return narrow.train(detector.training)


def _with_inputs(weight: Tensor, inputs: Tensor, groups: int) -> Tensor:
    return torch.cat([rows[:, own] for rows, own in zip(weight.chunk(groups), inputs.chunk(groups), strict=True)])


def _milliseconds(detector: Detector, width: int, height: int) -> float:
    return milliseconds_of(*networks_of(detector, width, height, "onnxruntime"))
