"""Follows every channel through one forward pass, to learn which can only be removed together.

Each channel that a layer makes gets a number, which travels with the tensors. Whatever meets an operation that is not
known here is frozen, so an unfamiliar block stays whole and correct.
"""

import copy
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode
from ultralytics.nn.modules.block import Attention

from espalier.models.detector import Detector
from espalier.models.parts import ChannelVector, Channelwise

Channels = NDArray[np.intp]

_PROBE_SIDE = 128
_PER_CHANNEL = {
    *("silu", "relu", "gelu", "sigmoid", "hardswish", "leaky_relu", "exp", "detach", "to", "float", "contiguous"),
    *("avg_pool2d", "max_pool2d", "adaptive_avg_pool2d", "interpolate", "clamp"),
}
_ELEMENT_WISE = {"add", "sub", "mul", "div"}


@dataclass
class Trace:
    count: int = 0
    ports: dict[tuple[str, str], Channels] = field(default_factory=dict)
    """The channels at each layer's `in` and `out`, by its name."""
    ties: list[tuple[Channels, Channels]] = field(default_factory=list)
    """Pairs that are the same channels, place by place."""
    even_splits: list[list[Channels]] = field(default_factory=list)
    """Parts that must stay as wide as each other."""
    frozen: list[Channels] = field(default_factory=list)

    def new(self, width: int) -> Channels:
        self.count += width
        return np.arange(self.count - width, self.count)


def trace_channels(detector: Detector) -> Trace:
    probe, tracer = copy.deepcopy(detector).cpu().train(), _Tracer()
    for name, layer in probe.named_modules():
        if isinstance(layer, nn.Conv2d | nn.BatchNorm2d | ChannelVector | Channelwise):
            layer.register_forward_pre_hook(tracer.enter_layer)
            layer.register_forward_hook(partial(tracer.leave_layer, name))
        elif isinstance(layer, Attention):
            layer.register_forward_pre_hook(tracer.freeze_input)  # it shapes its heads by that width
    with torch.no_grad(), tracer:
        probe(torch.zeros(2, 3, _PROBE_SIDE, _PROBE_SIDE))
    return tracer.trace


def is_depthwise(layer: nn.Conv2d) -> bool:
    return 1 < layer.groups == layer.in_channels == layer.out_channels


class _Tracer(TorchFunctionMode):
    def __init__(self) -> None:
        super().__init__()
        self.trace = Trace()
        self._depth = 0  # of layers, whose insides are not followed
        # Each tensor is kept, or a later one could take its id.
        self._known: dict[int, tuple[Tensor, Channels]] = {}

    def enter_layer(self, *_: object) -> None:
        self._depth += 1

    def freeze_input(self, _layer: nn.Module, inputs: Sequence[Tensor]) -> None:
        self.trace.frozen.append(self._of(inputs[0]))

    def leave_layer(self, name: str, layer: nn.Module, inputs: Sequence[Tensor], output: Tensor) -> None:
        if self._depth == 1:
            self._record(name, layer, inputs, output)
        self._depth -= 1

    def _record(self, name: str, layer: nn.Module, inputs: Sequence[Tensor], output: Tensor) -> None:
        if isinstance(layer, Channelwise):
            self._mark(output, self._of(inputs[0]))
            return
        mixes = isinstance(layer, nn.Conv2d) and not is_depthwise(layer)
        made = self.trace.new(output.shape[1]) if mixes or not inputs else self._of(inputs[0])
        ports = {"out": made} | ({"in": self._of(inputs[0])} if mixes else {})
        for port, channels in ports.items():
            # A layer that runs twice ties what it is given.
            self.trace.ties.append((channels, self.trace.ports.setdefault((name, port), channels)))
            if isinstance(layer, nn.Conv2d) and mixes and layer.groups > 1:
                self.trace.even_splits.append(np.split(channels, layer.groups))
        self._mark(output, made)

    def __torch_function__(self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        inputs, outputs = list(_tensors_in([args, list((kwargs or {}).values())])), list(_tensors_in(result))
        name = func.__name__.strip("_")
        if self._depth or not (outputs or name == "setitem"):
            return result
        on_maps = all(tensor.ndim == 4 for tensor in inputs + outputs)
        if not (inputs and on_maps and self._follow(name, args, kwargs or {}, inputs, outputs)):
            self.trace.frozen += [self._known[id(tensor)][1] for tensor in inputs if id(tensor) in self._known]
        return result

    def _follow(self, name: str, args: Any, kwargs: Any, inputs: list[Tensor], outputs: list[Tensor]) -> bool:
        """Whether the operation is known."""

        def across_channels(position: int) -> bool:
            axes = kwargs.get("dim", args[position] if len(args) > position else 0)
            return 1 in np.atleast_1d(axes) % 4

        first = self._of(inputs[0])
        if name in _PER_CHANNEL or (name == "transpose" and set(args[1:]) == {2, 3}):
            made = [first]
        elif name in ("mean", "amax"):
            made = [] if across_channels(1) else [first]
        elif name == "cat" and across_channels(1):
            made = [np.concatenate([self._of(tensor) for tensor in inputs])]
        elif name == "cat" or name in _ELEMENT_WISE:
            made = [self._of(tensor) for tensor in inputs if tensor.shape[1] == outputs[0].shape[1]]
            self.trace.ties += [(made[0], other) for other in made[1:]]
        # Blocks that read their widths from their layers use `split_with_sizes`. The stock ones' `split` is fixed.
        elif name in ("chunk", "split_with_sizes") and across_channels(2):
            made = np.split(first, np.cumsum([part.shape[1] for part in outputs[:-1]]))
            self.trace.even_splits += [made] if name == "chunk" else []
        elif name in ("chunk", "split_with_sizes"):
            made = [first] * len(outputs)
        else:
            return False
        for tensor, channels in zip(outputs, made, strict=False):
            self._mark(tensor, channels)
        return True

    def _of(self, tensor: Tensor) -> Channels:
        if id(tensor) not in self._known:
            self.trace.frozen.append(self.trace.new(tensor.shape[1]))
            self._mark(tensor, self.trace.frozen[-1])
        return self._known[id(tensor)][1]

    def _mark(self, tensor: Tensor, channels: Channels) -> None:
        self._known[id(tensor)] = tensor, channels


def _tensors_in(value: object) -> Iterator[Tensor]:
    if isinstance(value, Tensor):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _tensors_in(item)
