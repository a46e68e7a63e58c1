"""The loss on a box's overlap with its label: CIoU, Wise-IoU v3 (Tong et al., 2023), or YOLO-Shrimp's EnWIoU."""

from collections.abc import Sequence

import torch
from torch import Tensor, distributed, nn

from espalier.models.designs import BoxLossName
from espalier.training.overlap import Pair, complete_iou

_FOCUS_BASE, _FOCUS_PEAK = 1.9, 3
_MEAN_MOMENTUM = 0.01
_ELONGATED, _ORIENTATION_GAIN = 2, 0.1


class BoxLoss(nn.Module):
    running_mean: Tensor

    def __init__(self, name: BoxLossName, clamped: bool = True, processes: int = 1) -> None:
        super().__init__()
        self._name, self._clamped, self._processes = name, clamped, processes
        self.register_buffer("running_mean", torch.ones(()))

    def forward(self, predicted_xyxy: Sequence[Tensor], wanted_xyxy: Sequence[Tensor], used: Tensor) -> Tensor:
        """For each box. Only those that are `used` move the running mean."""
        if self._name == "ciou":
            return 1 - complete_iou(predicted_xyxy, wanted_xyxy)
        pair = Pair(predicted_xyxy, wanted_xyxy)
        plain = 1 - pair.iou
        if self.training:
            self._follow(plain.detach(), used)
        outlier = plain.detach() / self.running_mean
        focus = outlier / (_FOCUS_PEAK * _FOCUS_BASE ** (outlier - _FOCUS_PEAK))
        wise: Tensor = focus * (pair.squared_centre_gap() / pair.squared_hull_diagonal().detach()).exp() * plain
        if self._name == "wiou":
            return wise
        oriented = self._orientation_factor(pair) * wise
        return oriented.clamp(max=1) if self._clamped else oriented

    def _follow(self, losses: Tensor, used: Tensor) -> None:
        sums = torch.stack([(losses * used).sum(), used.sum()])
        if self._processes > 1:
            distributed.all_reduce(sums)
        self.running_mean.lerp_(torch.where(sums[1] > 0, sums[0] / sums[1], self.running_mean), _MEAN_MOMENTUM)

    def _orientation_factor(self, pair: Pair) -> Tensor:
        (our_width, our_height), (width, height) = pair.sides
        elongated = torch.maximum(width, height) > _ELONGATED * torch.minimum(width, height)
        if self._name == "enwiou-aspect":
            return 1 + _ORIENTATION_GAIN * elongated
        change = torch.where((our_width >= our_height) == (width >= height), -_ORIENTATION_GAIN, _ORIENTATION_GAIN)
        return 1 + (change if self._name == "enwiou-direction" else change * elongated)
