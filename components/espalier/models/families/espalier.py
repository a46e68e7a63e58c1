"""Our own detector. Once folded it is dense convolutions with ReLU, which every CPU runtime runs near its peak.

There is no attention, split, concatenation or depthwise layer: they cost far more time than their FLOPs suggest, and
quantise and prune badly.
"""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from ultralytics.nn.modules import Conv
from ultralytics.nn.tasks import BaseModel

from espalier.models.designs import Espalier
from espalier.models.families.heads import plain_output
from espalier.models.parts import Foldable, HeadOutput

_STEM_WIDTH = 8
_WIDTH_BY_STRIDE = {4: 0.5, 8: 1, 16: 2, 32: 3}
_MULTIPLE_BY_SCALE = {"n": 1, "s": 2, "m": 3, "l": 4, "x": 5}
_ONE_IN_A_HUNDRED = -4.6


def build(design: Espalier, classes: int) -> BaseModel:
    base = design.width * _MULTIPLE_BY_SCALE[design.scale]
    widths = {stride: max(16, int(base * share) // 8 * 8) for stride, share in _WIDTH_BY_STRIDE.items()}
    layers: list[nn.Module] = []
    layer_at = {}

    def add(stride: int, layer: nn.Module, sources: int | list[int] = -1) -> None:
        layer.f = sources  # type: ignore[assignment]
        layer_at[stride] = len(layers)
        layers.append(layer)

    add(4, nn.Sequential(_conv(3, _STEM_WIDTH, 3, 2), _conv(_STEM_WIDTH, widths[4], 3, 2)))
    for stride in (stride for stride in (8, 16, 32) if stride <= design.coarsest):
        blocks = (Residual(widths[stride]) for _ in range(design.depth))
        add(stride, nn.Sequential(_conv(widths[stride // 2], widths[stride], 3, 2), *blocks))
    for stride in (stride for stride in (16, 8, 4) if design.strides[0] <= stride < design.coarsest):
        add(stride, TopDown(widths[2 * stride], widths[stride]), [-1, layer_at[stride]])
    head = Head([widths[stride] for stride in design.strides], classes, design.bins)
    add(0, head, [layer_at[stride] for stride in design.strides])

    network = BaseModel()
    network.model, network.stride = nn.Sequential(*layers), design.strides
    return network


def _conv(inputs: int, outputs: int, kernel: int, stride: int = 1) -> nn.Module:
    layer: nn.Module = Conv(inputs, outputs, kernel, stride, act=nn.ReLU(inplace=True))
    return layer


class Residual(Foldable):
    """Trains with a shortcut, which folds into the kernel's centre (Ding et al., "RepVGG", 2021)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.branch = Conv(width, width, 3, act=False)
        self.branch.bn.weight.data.fill_(0.5)
        self._folded = False

    def forward(self, x: Tensor) -> Tensor:
        return F.relu(self.branch(x) if self._folded else self.branch(x) + x, inplace=True)

    @torch.no_grad()
    def fold(self) -> None:
        if not self._folded:
            self.branch.conv.weight[:, :, 1, 1].diagonal().add_(1)
            self._folded = True


class TopDown(nn.Module):
    def __init__(self, coarse_width: int, width: int) -> None:
        super().__init__()
        self.narrow, self.blend = _conv(coarse_width, width, 1), Residual(width)

    def forward(self, maps: Sequence[Tensor]) -> Tensor:
        coarse, fine = maps
        return self.blend(F.interpolate(self.narrow(coarse), scale_factor=2.0) + fine)  # type: ignore[no-any-return]


class Head(nn.Module):
    def __init__(self, widths: Sequence[int], classes: int, bins: int) -> None:
        super().__init__()
        self.reg_max = bins
        self.hidden = nn.ModuleList(_conv(width, width, 3) for width in widths)
        self.boxes = nn.ModuleList(plain_output(width, 4 * bins, 0) for width in widths)
        self.scores = nn.ModuleList(plain_output(width, classes, _ONE_IN_A_HUNDRED) for width in widths)
        for layer in self.boxes:
            # Boxes start about the size of the objects that their level is for, so anchors match from the first step.
            layer.get_parameter("bias").data.copy_(torch.arange(bins).repeat(4) / -2)

    def forward(self, levels: Sequence[Tensor]) -> HeadOutput:
        maps = [hidden(level) for hidden, level in zip(self.hidden, levels, strict=True)]
        return HeadOutput.of_levels([(self.boxes[n](each), self.scores[n](each)) for n, each in enumerate(maps)])
