"""ADL-YOLO: YOLO11 with ADown, scale-selecting convolutions and the LMSISD head."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from ultralytics.nn.modules import ADown, Conv
from ultralytics.nn.tasks import DetectionModel

from espalier.models.designs import Adl, SelectionForm
from espalier.models.families.heads import OwnHead, class_prior, plain_output
from espalier.models.families.selection import DualDomainSelection
from espalier.models.families.surgery import (
    assemble,
    bottlenecks_in,
    ends_of,
    head_widths,
    replace_layer,
    stock_layout,
)
from espalier.models.parts import HeadOutput

_DOWNSAMPLERS = (3, 5, 7, 17, 20)
_KERNELS = {"dual": (3, 5), "multi": (1, 3, 5, 7)}


def build(design: Adl, classes: int) -> DetectionModel:
    network = assemble(stock_layout(f"yolo11{design.scale}", classes))
    for number in _DOWNSAMPLERS if design.adown else ():
        replace_layer(network, number, ADown(*ends_of(network.model[number])))
    for number in set(design.dsis_layers):
        for bottleneck in bottlenecks_in(network.model[number]).values():
            bottleneck.cv2 = ScaleSelectingConv(*ends_of(bottleneck.cv2), design.dsis_form)
    if design.head != "stock":
        replace_layer(network, -1, SelectingHead(head_widths(network), network.stride.tolist(), classes, design.head))
    return network


class ScaleSelectingConv(nn.Module):
    """DSISConv and MSISConv: each kernel size takes a quarter of the channels, and any others pass untouched."""

    def __init__(self, inputs: int, outputs: int, form: SelectionForm) -> None:
        super().__init__()
        self.scales = nn.ModuleList(Conv(inputs // 4, inputs // 4, kernel) for kernel in _KERNELS[form])
        self.select = DualDomainSelection(inputs)
        self.mix = Conv(inputs, outputs, 1)

    def forward(self, x: Tensor) -> Tensor:
        widths = [ends_of(scale)[0] for scale in self.scales]
        untouched = int(x.shape[1]) - sum(widths)
        parts = list(x.split_with_sizes([untouched, *widths] if untouched else widths, 1))
        parts[-len(widths) :] = [scale(part) for scale, part in zip(self.scales, parts[-len(widths) :], strict=True)]
        return self.mix(self.select(torch.cat(parts, 1)))  # type: ignore[no-any-return]


class SelectingHead(OwnHead):
    """LMSISD. A level's stem serves its boxes and its classes; levels share nothing."""

    def __init__(self, widths: Sequence[int], strides: Sequence[float], classes: int, form: SelectionForm) -> None:
        super().__init__()
        self.stems = nn.ModuleList(nn.Sequential(ScaleSelectingConv(n, n, form), Conv(n, n, 1)) for n in widths)
        self.boxes = nn.ModuleList(plain_output(n, 4 * self.reg_max, 2.0) for n in widths)
        self.classes = nn.ModuleList(
            plain_output(n, classes, class_prior(classes, stride)) for n, stride in zip(widths, strides, strict=True)
        )

    def forward(self, levels: Sequence[Tensor]) -> HeadOutput:
        stems = [stem(level) for stem, level in zip(self.stems, levels, strict=True)]
        return HeadOutput.of_levels(
            [(boxes(stem), classes(stem)) for stem, boxes, classes in zip(stems, self.boxes, self.classes, strict=True)]
        )
