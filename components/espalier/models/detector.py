"""What the training loop and the exporter need of a network.

Shapes: B images, C classes, A anchors, K bins for each side of a box.
"""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from ultralytics.nn.modules import Detect

from espalier.models.building import build_network
from espalier.models.designs import DESIGNS, Design
from espalier.models.parts import Foldable, HeadOutput
from espalier.models.settings import BACKBONE_STRIDE


class Anchors(NamedTuple):
    xy: Tensor  # 2, A: centres in input pixels
    stride: Tensor  # A


class Detector(nn.Module):
    """An anchor-free detector. It may have a second head, trained one-to-one."""

    def __init__(self, design: Design | str, classes: int) -> None:
        super().__init__()
        self.design = DESIGNS[design] if isinstance(design, str) else design
        self.classes = classes
        self.network = network = build_network(self.design, classes)
        self.strides = tuple(int(stride) for stride in network.stride)
        self.input_multiple = max(BACKBONE_STRIDE, *self.strides)
        head = network.model[-1]
        self.bins: int = head.reg_max
        self.head_inputs: tuple[int, ...] = tuple(head.f)
        self._two_heads = hasattr(head, "one2one_cv2")
        self.nms_free = self.design.nms_free and self._two_heads

    def forward(self, images: Tensor) -> list[HeadOutput]:
        return self.tapped(images, ())[0]

    def tapped(self, images: Tensor, layers: Sequence[int]) -> tuple[list[HeadOutput], list[Tensor]]:
        """The heads and these layers' maps. The first head is the one-to-many in training, else the one that ships."""
        *body, head = self.network.model
        maps = [images]
        for layer in body:
            maps.append(layer(_inputs_of(layer.f, maps)))
        return self._heads(head, [maps[n + 1] for n in self.head_inputs]), [maps[n + 1] for n in layers]

    def _heads(self, head: Detect, levels: list[Tensor]) -> list[HeadOutput]:
        if not isinstance(head, Detect):
            return [head(levels)]
        outputs = [
            head.forward_head(levels, **(head.one2one if self.nms_free and not self.training else head.one2many))
        ]
        if self.training and self._two_heads:
            outputs.append(head.forward_head([level.detach() for level in levels], **head.one2one))
        return [HeadOutput(output["boxes"], output["scores"]) for output in outputs]

    def with_suppression(self) -> "Detector":
        """A copy that ships its one-to-many head."""
        twin = copy.deepcopy(self)
        twin.design, twin.nms_free = self.design.model_copy(update={"nms_free": False}), False
        return twin

    def fold(self) -> "Detector":
        """Merge normalisation and parallel branches into convolutions, and drop what only training uses."""
        self.network.end2end = self.nms_free
        self.eval().network.fuse(verbose=False)
        for layer in [layer for layer in self.modules() if isinstance(layer, Foldable)]:
            layer.fold()
        return self

    def anchors(self, width: int, height: int, device: torch.device | None = None) -> Anchors:
        centres, strides = [], []
        for stride in self.strides:
            columns, rows = (torch.arange(stride / 2, side, stride, device=device) for side in (width, height))
            centres.append(torch.stack(torch.meshgrid(columns, rows, indexing="xy")).flatten(1))
            strides.append(torch.full_like(centres[-1][0], stride))
        return Anchors(torch.cat(centres, 1), torch.cat(strides))


def _inputs_of(sources: int | list[int], maps: list[Tensor]) -> Tensor | list[Tensor]:
    """Layer n's output is `maps[n + 1]`, after the image; negative sources count from the end."""
    picked = [maps[n if n < 0 else n + 1] for n in ([sources] if isinstance(sources, int) else sources)]
    return picked[0] if isinstance(sources, int) else picked


def side_distances(box_logits: Tensor) -> Tensor:
    """B, 4K, A to B, 4, A: left, top, right and bottom, in strides from the anchor."""
    bins = int(box_logits.shape[1]) // 4
    if bins == 1:
        return box_logits
    shares = box_logits.reshape(box_logits.shape[0], 4, bins, -1).softmax(2)
    # A mean of scaled values, because pnnx converts a sum wrongly.
    return (shares * torch.arange(0, bins * bins, bins, device=shares.device, dtype=shares.dtype)[:, None]).mean(2)


def boxes_around(xy: Tensor, distances: Tensor) -> Tensor:
    return torch.cat([xy - distances[:, :2], xy + distances[:, 2:]], 1)


class Decoded(nn.Module):
    """A detector as devices run it: boxes (B, 4, A) in input pixels and scores (B, C, A)."""

    xy: Tensor
    stride: Tensor

    def __init__(self, detector: Detector, width: int, height: int) -> None:
        super().__init__()
        self.detector = detector
        anchors = detector.anchors(width, height, next(detector.parameters()).device)
        # In their whole shapes, because ncnn broadcasts by other rules.
        self.register_buffer("xy", anchors.xy[None])
        self.register_buffer("stride", anchors.stride.expand(1, 4, -1).clone())

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        box_logits, class_logits = self.detector(images)[0]
        distances = side_distances(box_logits.float()) * self.stride
        return boxes_around(self.xy, distances), class_logits.float().sigmoid()


def as_input(pixels: Tensor) -> Tensor:
    """uint8 B, H, W, 3 to what a detector takes: 0 to 1, B, 3, H, W, channels-last in memory."""
    return pixels.permute(0, 3, 1, 2) * (1 / 255)
