"""Builds a stock network from its list of layers, and swaps layers in it."""

from collections.abc import Callable
from typing import Any

from torch import nn
from ultralytics.nn.modules import Bottleneck
from ultralytics.nn.tasks import DetectionModel, yaml_model_load

Layout = dict[str, Any]


def stock_layout(name: str, classes: int) -> Layout:
    """Each row of its `backbone` and `head` is sources, repeats, block and arguments."""
    return dict(yaml_model_load(f"{name}.yaml"), nc=classes)


def assemble(layout: Layout) -> DetectionModel:
    return DetectionModel(layout, verbose=False)


def replace_layer(network: DetectionModel, number: int, layer: nn.Module) -> None:
    layer.f = network.model[number].f  # its sources
    network.model[number] = layer


def append_to_layer(network: DetectionModel, number: int, layer: nn.Module) -> None:
    """The layers keep their stock numbers."""
    replace_layer(network, number, nn.Sequential(network.model[number], layer))


def bottlenecks_in(block: nn.Module) -> dict[str, Bottleneck]:
    return {name: layer for name, layer in block.named_modules() if isinstance(layer, Bottleneck)}


def replace_bottlenecks(block: nn.Module, unit_of_width: Callable[[int], nn.Module]) -> None:
    for name, bottleneck in bottlenecks_in(block).items():
        block.set_submodule(name, unit_of_width(ends_of(bottleneck.cv1)[0]))


def ends_of(layer: Any) -> tuple[int, int]:
    """The input and output widths of a stock `Conv`."""
    return layer.conv.in_channels, layer.conv.out_channels


def head_widths(network: DetectionModel) -> list[int]:
    """Of the inputs of a stock head."""
    return [ends_of(tower[0])[0] for tower in network.model[-1].cv2]
