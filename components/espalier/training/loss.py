"""The detection loss of YOLO11 and YOLO26, with static shapes and no host synchronisation.

Shapes: B images, C classes, A anchors, K bins for each side, P places for positive anchors.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, distributed

from espalier.models.detector import Detector, boxes_around, side_distances
from espalier.models.parts import HeadOutput
from espalier.training.assigner import Labels, assign
from espalier.training.box_loss import BoxLoss

TERMS = ("box", "class", "sides")
_BOX_GAIN, _CLASS_GAIN, _SIDES_GAIN = 7.5, 0.5, 1.5
_MOST_CLASS_EMPHASIS = 3
_CANDIDATES, _ONE_TO_ONE_CANDIDATES = 10, 7


class Targets(NamedTuple):
    score: Tensor  # B, A: what each anchor should give its label's class; 0 for background
    total: Tensor  # what a sum over the anchors is divided by


class DetectionLoss:
    def __init__(self, detector: Detector, width: int, height: int, device: torch.device, processes: int = 1) -> None:
        self._processes = processes
        self.box_loss = BoxLoss(detector.design.box_loss, detector.design.clamp_box_loss, processes).to(device)
        self._anchors = detector.anchors(width, height, device)
        self._least_side = detector.strides[:2][-1]
        self._input_size = torch.tensor([width, height] * 2, device=device)[:, None]
        # YOLOv10 weighs its heads alike. YOLO26's shift starves the backbone, which learns from the first alone.
        self._shifts_to_second_head = detector.design.family not in ("yolov10", "gc")
        # Ours is small enough that telling many classes apart competes with placing the boxes.
        emphasis = min(detector.classes**0.5, _MOST_CLASS_EMPHASIS) if detector.design.family == "espalier" else 1
        self._gains = torch.tensor([_BOX_GAIN, emphasis * _CLASS_GAIN, _SIDES_GAIN], device=device)

    def __call__(self, heads: Sequence[HeadOutput], labels: Labels, progress: Tensor | float) -> tuple[Tensor, Targets]:
        """The three `TERMS` with their gains, and the first head's targets."""
        terms, targets = self._of_head(heads[0], labels, one_to_one=False)
        if len(heads) > 1:
            share = 0.8 - 0.7 * progress if self._shifts_to_second_head else 0.5
            terms = share * terms + (1 - share) * self._of_head(heads[1], labels, one_to_one=True)[0]
        return terms * self._gains, targets

    def _of_head(self, head: HeadOutput, labels: Labels, *, one_to_one: bool) -> tuple[Tensor, Targets]:
        box_logits, class_logits = head.box_logits.float(), head.class_logits.float()
        xy, stride = self._anchors
        with torch.no_grad():
            label, score = assign(
                class_logits.sigmoid(),
                boxes_around(xy, side_distances(box_logits) * stride),
                xy,
                labels,
                candidates=_ONE_TO_ONE_CANDIDATES if one_to_one else _CANDIDATES,
                one_to_one=one_to_one,
                least_side=self._least_side,
            )
        class_ids = labels.class_ids.clamp(min=0).gather(1, label)
        targets = torch.zeros_like(class_logits).scatter_(1, class_ids[:, None], score[:, None])
        class_loss = F.binary_cross_entropy_with_logits(class_logits, targets, reduction="sum")

        # Only positive anchors have a box to learn, and the label places bound how many there can be.
        most = labels.class_ids.shape[1] * (1 if one_to_one else _CANDIDATES)
        weight, positives = score.topk(min(most, score.shape[1]), sorted=False)
        logits = box_logits.gather(2, positives[:, None].expand(-1, box_logits.shape[1], -1))
        stride = stride[positives][:, None]
        centres = xy[:, positives].transpose(0, 1) / stride
        wanted = labels.xyxy.gather(2, label.gather(1, positives)[:, None].expand(-1, 4, -1)) / stride
        distances = side_distances(logits)
        # An unused place may hold a box with no area, whose gradient is not a number even at weight 0.
        safe_distances = torch.where(weight[:, None] > 0, distances, 1)
        box_loss = self.box_loss(boxes_around(centres, safe_distances).unbind(1), wanted.unbind(1), weight > 0)

        wanted_distances = torch.cat([centres - wanted[:, :2], wanted[:, 2:] - centres], 1)
        if logits.shape[1] == 4:
            side_loss = (distances - wanted_distances).abs() * stride / self._input_size
        else:
            side_loss = _distribution_focal_loss(logits, wanted_distances)
        terms = [(box_loss * weight).sum(), class_loss, (side_loss.mean(1) * weight).sum()]
        # Shared between processes, so that the mean of their losses is the loss of the whole batch.
        total = score.sum()
        if self._processes > 1:
            distributed.all_reduce(total)
        total = total.clamp(min=1) / self._processes
        return torch.stack(terms) / total, Targets(score, total)


def _distribution_focal_loss(logits: Tensor, distances: Tensor) -> Tensor:
    """Cross-entropy of `logits` (B, 4K, P) with the two bins around each of `distances` (B, 4, P)."""
    log_shares = logits.unflatten(1, (4, -1)).log_softmax(2)
    bins = torch.arange(log_shares.shape[2], device=logits.device)[:, None]
    wanted = (1 - (distances.clamp(0, len(bins) - 1.01)[:, :, None] - bins).abs()).relu()
    return -torch.sum(wanted * log_shares, dim=2)
