"""YOLO-Shrimp: YOLO11 with a RepGhost backbone and EnSimAM. Both are reconstructed from the paper's prose."""

from collections.abc import Collection

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from ultralytics.nn.modules import Conv
from ultralytics.nn.tasks import DetectionModel

from espalier.models.designs import Shrimp
from espalier.models.families.resampling import LocalMean
from espalier.models.families.surgery import (
    append_to_layer,
    assemble,
    ends_of,
    replace_bottlenecks,
    replace_layer,
    stock_layout,
)
from espalier.models.parts import Channelwise, Foldable

_DOWNSAMPLERS = (1, 3, 5, 7)
_SIMAM_LAMBDA, _EPSILON = 1e-4, 1e-6


def build(design: Shrimp, classes: int) -> DetectionModel:
    network = assemble(stock_layout(f"yolo11{design.scale}", classes))
    for number in _DOWNSAMPLERS if design.repghost else ():
        inputs, outputs = ends_of(network.model[number])
        replace_layer(network, number, RepGhostBottleneck(inputs, outputs // 2, outputs, stride=2))
        replace_bottlenecks(network.model[number + 1], lambda width: RepGhostBottleneck(width, width, width))
    for number in network.model[-1].f if design.attention else ():
        append_to_layer(network, number, EnSimAM(design.attention))
    return network


class RepGhost(Foldable):
    """Chen et al., 2022. The branch that is only a BatchNorm folds into the depthwise kernel's centre."""

    def __init__(self, inputs: int, outputs: int, activated: bool) -> None:
        super().__init__()
        self.act = nn.ReLU() if activated else nn.Identity()
        self.primary = Conv(inputs, outputs, 1, act=self.act)
        self.cheap = Conv(outputs, outputs, 3, g=outputs, act=False)
        self.bare: nn.BatchNorm2d | None = nn.BatchNorm2d(outputs)

    def forward(self, x: Tensor) -> Tensor:
        y = self.primary(x)
        return self.act(self.cheap(y) + self.bare(y) if self.bare else self.cheap(y))  # type: ignore[no-any-return]

    @torch.no_grad()
    def fold(self) -> None:
        if self.bare:
            state = self.bare.state_dict()
            scale = state["weight"] / (state["running_var"] + self.bare.eps).sqrt()
            self.cheap.conv.weight[:, 0, 1, 1] += scale
            self.cheap.conv.bias += state["bias"] - scale * state["running_mean"]
            self.bare = None


class RepGhostBottleneck(nn.Module):
    def __init__(self, inputs: int, middle: int, outputs: int, stride: int = 1) -> None:
        super().__init__()
        halving = [Conv(middle, middle, 3, stride, g=middle, act=False)] if stride > 1 else []
        self.main = nn.Sequential(RepGhost(inputs, middle, True), *halving, RepGhost(middle, outputs, False))
        self.shortcut = nn.Sequential()
        if stride > 1 or inputs != outputs:
            self.shortcut.append(Conv(inputs, inputs, 3, stride, g=inputs, act=False))
            self.shortcut.append(Conv(inputs, outputs, 1, act=False))

    def forward(self, x: Tensor) -> Tensor:
        return self.main(x) + self.shortcut(x)  # type: ignore[no-any-return]


class EnSimAM(Channelwise):
    """SimAM (Yang et al., 2021), blended with local variance and edge strength by their means."""

    sobel: Tensor

    def __init__(self, branches: Collection[str]) -> None:
        super().__init__()
        self.branches = sorted(set(branches))
        self._mean = LocalMean()
        across = torch.outer(torch.tensor([1.0, 2, 1]), torch.tensor([-1.0, 0, 1]))
        self.register_buffer("sobel", torch.stack([across, across.T]), persistent=False)

    def forward(self, x: Tensor) -> Tensor:
        # Squares would overflow float16.
        with torch.autocast(x.device.type, enabled=False):
            exact = x.float()
            attentions = [getattr(self, f"_{branch}")(exact).sigmoid() for branch in self.branches]
            means = [attention.mean((2, 3), keepdim=True) for attention in attentions]
            total = sum(means, start=_EPSILON)
            first, *others = (attention * (mean / total) for attention, mean in zip(attentions, means, strict=True))
            return (exact * sum(others, start=first)).to(x.dtype)  # type: ignore[no-any-return]

    def _global(self, x: Tensor) -> Tensor:
        cells = int(x.shape[2]) * int(x.shape[3])
        deviation = (x - x.mean((2, 3), keepdim=True)).square()
        variance = deviation.mean((2, 3), keepdim=True) * (cells / max(cells - 1, 1))
        return deviation * (0.25 / (variance + _SIMAM_LAMBDA)) + 0.5

    def _local(self, x: Tensor) -> Tensor:
        return self._mean((x - self._mean(x)).square())  # type: ignore[no-any-return]

    def _edge(self, x: Tensor) -> Tensor:
        width = int(x.shape[1])
        across, down = (F.conv2d(x, kernel.repeat(width, 1, 1, 1), padding=1, groups=width) for kernel in self.sobel)
        return (across.square() + down.square() + _EPSILON).sqrt()
