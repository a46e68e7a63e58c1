"""The dual-domain selection mechanism (Cui et al., "Focal Network for Image Restoration", 2023), of ADL and MIE."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from ultralytics.nn.modules import Conv

from espalier.models.parts import ChannelVector, bounded


class DualDomainSelection(nn.Module):
    """DSM. It starts as the identity."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.where = Conv(2, 1, 3, act=False)
        self.wide = nn.Sequential(_depthwise(width, 5, dilation=2), _depthwise(width, 7, dilation=3))
        self.near = _depthwise(width, 3)
        self.detail, self.plain = ChannelVector(width, 0), ChannelVector(width, 1)
        self.selected, self.kept = ChannelVector(width, 0), ChannelVector(width, 1)

    def forward(self, x: Tensor) -> Tensor:
        where = self.where(torch.cat([x.amax(1, keepdim=True), x.mean(1, keepdim=True)], 1))
        u = bounded(self.wide(x) * where + self.near(x))
        # selected * (detail * (u - mean) * u + plain * u), with the per-channel factors gathered first.
        slope = self.selected() * self.detail()
        offset = self.selected() * self.plain() - slope * u.mean((2, 3), keepdim=True)
        return (u * slope.to(u.dtype) + offset.to(u.dtype)) * u + x * self.kept().to(x.dtype)  # type: ignore[no-any-return]


def _depthwise(width: int, kernel: int, dilation: int = 1) -> Conv:
    layer = Conv(width, width, kernel, g=width, act=nn.GELU())
    if dilation > 1:
        layer.conv = _DilatedConv2d(width, width, kernel, 1, kernel // 2 * dilation, dilation, width, bias=False)
    return layer


class _DilatedConv2d(nn.Conv2d):
    """On a CPU, torch's dilated depthwise kernel is several times slower than a plain one over each sub-grid."""

    def forward(self, x: Tensor) -> Tensor:
        if x.is_cuda or torch.onnx.is_in_onnx_export():
            return super().forward(x)
        (images, channels, height, width), gap = x.shape, self.dilation[0]
        cells = F.pad(x, (0, -width % gap, 0, -height % gap)).permute(0, 2, 3, 1)
        rows, columns = cells.shape[1] // gap, cells.shape[2] // gap
        grids = cells.reshape(images, rows, gap, columns, gap, channels).permute(0, 2, 4, 1, 3, 5)
        batch = grids.reshape(-1, rows, columns, channels).permute(0, 3, 1, 2)
        done = F.conv2d(batch, self.weight, self.bias, padding=self.kernel_size[0] // 2, groups=channels)
        woven = done.permute(0, 2, 3, 1).reshape(grids.shape).permute(0, 3, 1, 4, 2, 5).reshape(cells.shape)
        return woven[:, :height, :width].contiguous().permute(0, 3, 1, 2)
