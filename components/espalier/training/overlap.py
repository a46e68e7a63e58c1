"""Complete IoU (Zheng et al., "Distance-IoU Loss", 2020)."""

import math
from collections.abc import Sequence

from torch import Tensor, maximum, minimum

_EPSILON = 1e-7


def complete_iou(first_xyxy: Sequence[Tensor], second_xyxy: Sequence[Tensor]) -> Tensor:
    """Each box is four coordinate tensors, which broadcast: what concerns one box is computed once."""
    left_a, top_a, right_a, bottom_a = first_xyxy
    left_b, top_b, right_b, bottom_b = second_xyxy
    width_a, height_a = right_a - left_a, bottom_a - top_a + _EPSILON
    width_b, height_b = right_b - left_b, bottom_b - top_b + _EPSILON

    # Negative where the boxes are apart. The hull's side is the two sides less this.
    common_width = minimum(right_a, right_b) - maximum(left_a, left_b)
    common_height = minimum(bottom_a, bottom_b) - maximum(top_a, top_b)
    shared = common_width.relu() * common_height.relu()
    iou = shared / (width_a * height_a + (width_b * height_b + _EPSILON) - shared)

    hull_diagonal = (width_a + width_b - common_width).square() + (height_a + height_b - common_height).square()
    across = (left_a + right_a) / 2 - (left_b + right_b) / 2
    down = (top_a + bottom_a) / 2 - (top_b + bottom_b) / 2
    centre_gap = (across.square() + down.square()) / (hull_diagonal + _EPSILON)

    turn_a, turn_b = (2 / math.pi * (w / h).atan() for w, h in ((width_a, height_a), (width_b, height_b)))
    shape_gap = (turn_a - turn_b).square()
    shape_weight = (shape_gap / (shape_gap - iou + (1 + _EPSILON))).detach()
    return iou - centre_gap - shape_weight * shape_gap
