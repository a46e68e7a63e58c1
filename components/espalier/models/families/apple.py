"""APPLE_YOLO: YOLOv8 with LFPN, LDConv and LMCA. The layout is reconstructed from the paper's prose and sizes."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from ultralytics.nn.modules import Conv
from ultralytics.nn.tasks import DetectionModel

from espalier.models.designs import Apple
from espalier.models.families.resampling import LocalMean
from espalier.models.families.surgery import (
    append_to_layer,
    assemble,
    bottlenecks_in,
    ends_of,
    replace_layer,
    stock_layout,
)

# The stock layouts' nominal widths that LFPN narrows, after the stem.
_NARROWED = {"stock": {}, "p2": {1024: 768}, "p6": {256: 128, 512: 256, 768: 512, 1024: 768}}
_STEM_LAYERS = 3
_DEFORMABLE_LAYERS = (6, 8)
_LDCONV_GROUP_WIDTH = 16


def build(design: Apple, classes: int) -> DetectionModel:
    suffix = "" if design.pyramid == "stock" else f"-{design.pyramid}"
    layout = stock_layout(f"yolov8{design.scale}{suffix}", classes)
    rows, backbone = layout["backbone"] + layout["head"], len(layout["backbone"])
    downsamplers = []
    for number, row in enumerate(rows[_STEM_LAYERS:-1], _STEM_LAYERS):
        row[2] = "C2f" if row[2] == "C2" else row[2]
        row[3][0] = _NARROWED[design.pyramid].get(row[3][0], row[3][0])
        if row[2] == "Conv" and design.ldconv and (number < backbone or design.pyramid != "p6"):
            row[3][0] = rows[number - 1][3][0]  # LDConv keeps the width, and the next block widens
            downsamplers.append(number)
    network = assemble(layout)

    for number in downsamplers:
        replace_layer(network, number, LDConv(ends_of(network.model[number])[0]))
    for number in _DEFORMABLE_LAYERS if design.deformable else ():
        for bottleneck in bottlenecks_in(network.model[number]).values():
            bottleneck.cv2 = DeformableConv(*ends_of(bottleneck.cv2))
    if design.lmca:
        append_to_layer(network, backbone - 1, LMCA(ends_of(network.model[backbone - 1].cv2)[1]))
    return network


class LDConv(nn.Module):
    """Halves the map. Each output is four candidates, weighted by a softmax over its 2 by 2 cell."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.mean, self.weigh = LocalMean(), Conv(width, width, 1)
        self.candidates = Conv(width, 4 * width, 3, 2, g=width // _LDCONV_GROUP_WIDTH)

    def forward(self, x: Tensor) -> Tensor:
        logits = self.weigh(self.mean(x))
        # The softmax by pooling: no tensor has a fifth axis, which small runtimes lack, or leaves channels-last.
        weights = (logits - F.interpolate(F.max_pool2d(logits.detach(), 2), scale_factor=2.0)).exp()
        return F.avg_pool2d(weights * F.pixel_shuffle(self.candidates(x), 2), 2) / F.avg_pool2d(weights, 2)


class LMCA(nn.Module):
    """Gates by row, by column and by channel. The last normalises one value an image, so trains on two or more."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.along = Conv(width, width, (3, 1))
        self.gate = Conv(width, width, 1)
        self.whole = Conv(width, width, 1)

    def forward(self, x: Tensor) -> Tensor:
        by_row, by_column = x.mean(3, keepdim=True), x.mean(2, keepdim=True)
        strip = self.along(torch.cat([by_row, by_column.transpose(2, 3)], 2))
        gate = self.gate(strip).sigmoid()
        rows, columns = (strip * gate).sigmoid().split_with_sizes([int(x.shape[2]), int(x.shape[3])], 2)
        channels = (self.whole(by_row.mean(2, keepdim=True)) * gate.mean(2, keepdim=True)).sigmoid()
        return x * (rows * channels) * columns.transpose(2, 3)  # type: ignore[no-any-return]


class DeformableConv(nn.Module):
    """DCNv2 (Zhu et al., 2019), 3 by 3, with LMCA on its offsets. As `grid_sample`, it exports to ONNX."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        predict = nn.Conv2d(inputs, 27, 3, padding=1)
        for parameter in predict.parameters():
            nn.init.zeros_(parameter)
        self.offsets = nn.Sequential(predict, LMCA(27))
        self.taps = Conv(inputs, outputs, 3, 3, 0)

    def forward(self, x: Tensor) -> Tensor:
        offsets, mask = self.offsets(x).float().split([18, 9], 1)
        height, width = int(x.shape[2]), int(x.shape[3])
        # Each pixel's nine taps are laid out as a 3 by 3 cell, which `taps` reads at a stride of 3.
        down, across = (F.pixel_shuffle(offsets[:, axis::2], 3)[:, 0] for axis in (0, 1))
        rows, columns = (torch.arange(3 * side, device=x.device) for side in (height, width))
        down = down + (rows // 3 + rows % 3 - 1)[:, None]
        across = across + (columns // 3 + columns % 3 - 1)
        grid = torch.stack([(2 * across + 1) / width - 1, (2 * down + 1) / height - 1], 3)
        sampled = F.grid_sample(x.float(), grid, align_corners=False)
        return self.taps(sampled * F.pixel_shuffle(mask.sigmoid(), 3))  # type: ignore[no-any-return]
