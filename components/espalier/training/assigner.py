"""Task-aligned label assignment (Feng et al., "TOOD", 2021), giving what ultralytics' assigner gives.

No shape depends on a value and nothing is read back, so a GPU never waits for the host. Labels are
compared with anchors a few at a time, so memory does not grow with the number of labels.

Shapes: B images, C classes, A anchors, M label places in an image.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from espalier.training.overlap import complete_iou

# On a CPU the pairs should stay in cache; on a GPU each kernel should have plenty to do.
_PAIRS_AT_ONCE = {"cpu": 2**18, "cuda": 2**25}
_EPSILON = 1e-9


class Labels(NamedTuple):
    xyxy: Tensor  # B, 4, M in input pixels
    class_ids: Tensor  # B, M; -1 in unused places


class Assignment(NamedTuple):
    label: Tensor  # B, A: the label that each anchor learns from
    score: Tensor  # B, A: the score that it should give that label's class; 0 for background


@torch.no_grad()
def assign(
    scores: Tensor,
    boxes: Tensor,
    anchors_xy: Tensor,
    labels: Labels,
    *,
    candidates: int,
    one_to_one: bool,
    least_side: float,
) -> Assignment:
    """Give each label its `candidates` best anchors, by `scores` (B, C, A) and `boxes` (B, 4, A).

    An anchor must lie inside the label's box, which is widened to `least_side` for that test.
    """
    images, _, anchors = boxes.shape
    places = labels.class_ids.shape[1]
    class_ids = labels.class_ids.clamp(min=0)
    score_roots = scores.sqrt()
    reach = _reach(labels, least_side)

    claims = class_ids.new_zeros(images, anchors)
    claimant, closest = torch.zeros_like(claims), torch.zeros_like(claims)
    closest_overlap = torch.zeros_like(claims, dtype=boxes.dtype)
    chunk = max(1, _PAIRS_AT_ONCE[boxes.device.type] // (images * anchors))
    for start in range(0, places, chunk):
        some = slice(start, start + chunk)
        inside = _inside(reach[:, :, some, None].unbind(1), anchors_xy)
        overlap = _overlap(labels.xyxy[:, :, some, None].unbind(1), boxes[:, :, None].unbind(1), inside)
        roots = score_roots.gather(1, class_ids[:, some, None].expand(-1, -1, anchors))
        picks = _alignment(roots, overlap).topk(candidates).indices
        picked = inside.gather(2, picks).long()
        numbers = torch.arange(start, start + picks.shape[1], device=picks.device)[:, None]
        claims.scatter_add_(1, picks.flatten(1), picked.flatten(1))
        claimant.scatter_add_(1, picks.flatten(1), (picked * numbers).flatten(1))
        best_overlap, best = overlap.max(1)
        closest = torch.where(best_overlap > closest_overlap, best + start, closest)
        closest_overlap = torch.maximum(best_overlap, closest_overlap)

    # An anchor that several labels claim goes to the label that its box fits best.
    label = torch.where(claims > 1, closest, claimant)
    per_anchor = label[:, None].expand(-1, 4, -1)
    inside = _inside(reach.gather(2, per_anchor).unbind(1), anchors_xy) & (claims > 0)
    overlap = _overlap(labels.xyxy.gather(2, per_anchor).unbind(1), boxes.unbind(1), inside)
    alignment = _alignment(score_roots.gather(1, class_ids.gather(1, label)[:, None])[:, 0], overlap)

    def best_of_label(values: Tensor) -> Tensor:
        return values.new_zeros(images, places).scatter_reduce_(1, label, values, "amax").gather(1, label)

    best_alignment = best_of_label(alignment)
    if one_to_one:
        rank = (alignment == best_alignment) * torch.arange(anchors, 0, -1, device=label.device)
        first_best = rank == best_of_label(rank)
        alignment, overlap = alignment * first_best, overlap * first_best
    return Assignment(label, alignment * best_of_label(overlap) / (best_alignment + _EPSILON))


def _reach(labels: Labels, least_side: float) -> Tensor:
    low, high = labels.xyxy.chunk(2, 1)
    half = (high - low).clamp(min=least_side) / 2 * (labels.class_ids[:, None] >= 0)
    return torch.cat([(low + high) / 2 - half, (low + high) / 2 + half], 1)


def _inside(xyxy: Sequence[Tensor], anchors_xy: Tensor) -> Tensor:
    left, top, right, bottom = xyxy
    x, y = anchors_xy.unbind()
    return (x > left) & (x < right) & (y > top) & (y < bottom)


def _overlap(label_xyxy: Sequence[Tensor], predicted_xyxy: Sequence[Tensor], inside: Tensor) -> Tensor:
    return torch.where(inside, complete_iou(label_xyxy, predicted_xyxy).relu(), 0)


def _alignment(score_roots: Tensor, overlap: Tensor) -> Tensor:
    """Score to the power of a half, times overlap to the sixth; small powers have fast kernels."""
    return score_roots * overlap.pow(3).square()
