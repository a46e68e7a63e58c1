"""After a cut, makes the channels that are left stand in for those that went (He et al., "Channel Pruning", 2017).

In order, each convolution is solved by least squares to give, from its new input, what it gave in the whole network.
"""

import copy
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from espalier.models.detector import Detector

# Pulls toward the weights as they were, as a share of the inputs' mean square.
_RIDGE = 0.01


@torch.no_grad()
def refit(narrow: Detector, whole: Detector, kept_outputs: Mapping[str, Tensor], images: Tensor) -> None:
    """`kept_outputs` are masks over the whole network's channels, for each convolution to solve."""
    wanted: dict[str, list[Tensor]] = defaultdict(list)
    original, probe = _with_every_head(whole), _with_every_head(narrow)
    for name, kept in kept_outputs.items():
        original.get_submodule(name).register_forward_hook(partial(_note, wanted[name], kept))
    original(images)
    for name, outputs in wanted.items():
        layer = probe.get_submodule(name)
        # A shared layer would be fitted to one of its uses, and only a plain one is a product with its patches.
        if len(outputs) == 1 and type(layer) is nn.Conv2d and not isinstance(layer.padding, str):
            layer.register_forward_pre_hook(partial(_solve, outputs[0]))
    probe(images)
    narrow.load_state_dict(probe.state_dict())


def _with_every_head(detector: Detector) -> Detector:
    """A copy that runs as in training, on its stored statistics."""
    twin = copy.deepcopy(detector).eval()
    twin.training = True
    return twin


def _note(outputs: list[Tensor], kept: Tensor, _layer: nn.Module, _inputs: object, output: Tensor) -> None:
    outputs.append(output[:, kept])


def _solve(wanted: Tensor, layer: nn.Conv2d, inputs: Sequence[Tensor]) -> None:
    error = wanted - layer.forward(inputs[0])
    weights = layer.weight.unflatten(0, (layer.groups, -1))
    squares, products = torch.zeros(()), torch.zeros(())
    for maps, own in zip(inputs[0], error, strict=True):
        patches = F.unfold(maps, layer.kernel_size, layer.dilation, layer.padding, layer.stride)  # type: ignore[arg-type]
        patches = patches.unflatten(0, (layer.groups, -1))
        squares = squares + (patches @ patches.mT).double()
        products = products + (patches @ own.flatten(1).unflatten(0, (layer.groups, -1)).mT).double()
    diagonal = squares.diagonal(dim1=1, dim2=2)
    diagonal += _RIDGE * diagonal.mean() + 1e-9
    weights += torch.linalg.solve(squares, products).mT.reshape(weights.shape)
