"""MIE-YOLO: the "turbo" revision of YOLO12, with MS-EIS units, Add-CGLU units and the DEC head."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from ultralytics.nn.modules import Conv
from ultralytics.nn.modules.block import AAttn
from ultralytics.nn.tasks import DetectionModel

from espalier.models.designs import Mie
from espalier.models.families.heads import OwnHead, class_prior, plain_output
from espalier.models.families.resampling import LocalMean, Resample, averaging, interpolating
from espalier.models.families.selection import DualDomainSelection
from espalier.models.families.surgery import assemble, head_widths, replace_bottlenecks, replace_layer, stock_layout
from espalier.models.parts import Foldable, HeadOutput, bounded

_TURBO_GROUPS = {1: 2, 3: 4}
_BACKBONE_BLOCKS, _NECK_BLOCKS = (2, 4, 6, 8), (11, 14, 17, 20)
_GRIDS = (3, 6, 9, 12)
_NORM_GROUPS = 16


def build(design: Mie, classes: int) -> DetectionModel:
    layout = stock_layout(f"yolo12{design.scale}", classes)
    rows = layout["backbone"] + layout["head"]
    for number, groups in _TURBO_GROUPS.items():
        rows[number][3] += [None, groups]
    units: dict[int, type[nn.Module]] = dict.fromkeys(_BACKBONE_BLOCKS if design.eis else (), EdgeSelection)
    units |= dict.fromkeys(_NECK_BLOCKS if design.add_cglu else (), AdditiveGatedUnit)
    for number in units:
        if rows[number][2] == "A2C2f":
            # Those with attention become nested blocks, and the others flat ones.
            rows[number][1:] = [2, "C3k2", rows[number][3][:2]]
    network = assemble(layout)

    for attention in [layer for layer in network.modules() if isinstance(layer, AAttn)]:
        width = attention.all_head_dim
        attention.pe = Conv(width, width, 5, g=width, act=False)
    for number, unit in units.items():
        replace_bottlenecks(network.model[number], unit)
    if design.dec:
        replace_layer(network, -1, SharedHead(head_widths(network), classes))
    return network


class EdgeSelection(nn.Module):
    """MS-EIS: a local path and four pooled ones with their edges sharpened, among which DSM selects."""

    def __init__(self, width: int) -> None:
        super().__init__()
        quarter = width // 4
        self.local = Conv(width, width, 3)
        self.pool, self.resize = Resample(averaging), Resample(interpolating)
        self.pooled = nn.ModuleList(
            nn.Sequential(Conv(width, quarter, 1), Conv(quarter, quarter, 3, g=quarter)) for _ in _GRIDS
        )
        # One layer for the four paths, each of which is a group.
        self.mean, self.edges = LocalMean(), Conv(width, width, 1, g=len(_GRIDS), act=nn.Sigmoid())
        self.select = DualDomainSelection(2 * width)
        self.mix = Conv(2 * width, width, 1)

    def forward(self, x: Tensor) -> Tensor:
        size = int(x.shape[2]), int(x.shape[3])
        paths = [layers(self.pool(x, grid, grid)) for grid, layers in zip(_GRIDS, self.pooled, strict=True)]
        smooth = torch.cat([self.resize(path, *size) for path in paths], 1)
        sharpened = smooth + self.edges(smooth - self.mean(smooth))
        return self.mix(self.select(torch.cat([self.local(x), sharpened], 1)))  # type: ignore[no-any-return]


class AdditiveGatedUnit(nn.Module):
    """Add-CGLU: CAS-ViT's additive attention (Zhang et al., 2024) with TransNeXt's gated unit (Shi, 2024)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        hidden = 2 * width // 3
        self.local = nn.Sequential(
            nn.Conv2d(width, width, 1), nn.BatchNorm2d(width), _depthwise(width), nn.GELU(), nn.Conv2d(width, width, 1)
        )
        self.mixer_norm, self.unit_norm = nn.BatchNorm2d(width), nn.BatchNorm2d(width)
        self.query, self.key = (nn.Sequential(nn.Conv2d(width, width, 1, bias=False), _Gates(width)) for _ in range(2))
        self.value = nn.Conv2d(width, width, 1, bias=False)
        self.context, self.project = _depthwise(width), _depthwise(width)
        self.gate = nn.Sequential(nn.Conv2d(width, hidden, 1), _depthwise(hidden), nn.GELU())
        self.gated, self.back = nn.Conv2d(width, hidden, 1), nn.Conv2d(hidden, width, 1)

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.local(x)
        z = bounded(self.mixer_norm(x))
        x = x + self.project(self.context(self.query(z) + self.key(z)) * self.value(z))
        z = bounded(self.unit_norm(x))
        return x + z + self.back(self.gate(z) * self.gated(z))  # type: ignore[no-any-return]


class _Gates(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.spatial = nn.Sequential(
            _depthwise(width), nn.BatchNorm2d(width), nn.ReLU(), nn.Conv2d(width, 1, 1, bias=False)
        )
        self.channel = nn.Conv2d(width, width, 1, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        x = x * self.spatial(x).sigmoid()
        return x * self.channel(x.mean((2, 3), keepdim=True)).sigmoid()  # type: ignore[no-any-return]


def _depthwise(width: int) -> nn.Conv2d:
    return nn.Conv2d(width, width, 3, padding=1, groups=width)


class SharedHead(OwnHead):
    """DEC. The levels share all but their first layer and a scale for their boxes."""

    def __init__(self, widths: Sequence[int], classes: int) -> None:
        super().__init__()
        hidden = widths[0]
        self.entries = nn.ModuleList(_normalised(nn.Conv2d(n, hidden, 1, bias=False), hidden) for n in widths)
        self.shared = nn.Sequential(*(_normalised(DetailConv(hidden), hidden) for _ in range(2)))
        self.boxes = plain_output(hidden, 4 * self.reg_max, 1.0)
        self.classes = plain_output(hidden, classes, class_prior(classes, stride=16))
        self.box_scales = nn.Parameter(torch.ones(len(widths)))

    def forward(self, levels: Sequence[Tensor]) -> HeadOutput:
        maps = [self.shared(entry(level)) for entry, level in zip(self.entries, levels, strict=True)]
        return HeadOutput.of_levels([(self.boxes(x) * self.box_scales[n], self.classes(x)) for n, x in enumerate(maps)])


def _normalised(layer: nn.Module, width: int) -> nn.Sequential:
    return nn.Sequential(layer, nn.GroupNorm(_NORM_GROUPS, width), nn.SiLU())


class DetailConv(Foldable):
    """DEConv (Chen et al., "DEA-Net", 2024): a 3 by 3 kernel summed from an ordinary one and four of differences."""

    taps: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        one = torch.eye(9)
        central, angular = one - one[4], one - one[[3, 0, 1, 6, 4, 2, 7, 8, 5]].T
        horizontal, vertical = one[0::3] - one[2::3], one[:3] - one[6:]
        # What each of a channel pair's 33 weights adds to each tap.
        self.register_buffer("taps", torch.cat([one, central, angular, horizontal, vertical]), persistent=False)
        bound = (9 * width) ** -0.5
        self.weights = nn.Parameter(torch.empty(width, width, len(self.taps)).uniform_(-bound, bound))
        self.biases = nn.Parameter(torch.zeros(5 * width))
        self.folded: nn.Conv2d | None = None

    def summed(self) -> tuple[Tensor, Tensor]:
        return (self.weights @ self.taps).unflatten(2, (3, 3)), self.biases.view(5, -1).sum(0)

    def forward(self, x: Tensor) -> Tensor:
        return self.folded(x) if self.folded else F.conv2d(x, *self.summed(), padding=1)

    def fold(self) -> None:
        if not self.folded:
            weight, bias = self.summed()
            self.folded = nn.Conv2d(len(weight), len(weight), 3, padding=1, device=weight.device)
            self.folded.load_state_dict({"weight": weight, "bias": bias})
            del self.weights, self.biases
