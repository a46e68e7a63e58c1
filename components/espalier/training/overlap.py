"""How well two boxes overlap. A box is four coordinate tensors, which broadcast: what concerns one is computed once."""

import math
from collections.abc import Sequence

from torch import Tensor, maximum, minimum

_EPSILON = 1e-7


class Pair:
    def __init__(self, first_xyxy: Sequence[Tensor], second_xyxy: Sequence[Tensor]) -> None:
        self._boxes = first_xyxy, second_xyxy
        (left_a, top_a, right_a, bottom_a), (left_b, top_b, right_b, bottom_b) = self._boxes
        self.sides = [(right - left, bottom - top + _EPSILON) for left, top, right, bottom in self._boxes]
        (width_a, height_a), (width_b, height_b) = self.sides

        # Negative where the boxes are apart. The hull's side is the two sides less this.
        common_width = minimum(right_a, right_b) - maximum(left_a, left_b)
        common_height = minimum(bottom_a, bottom_b) - maximum(top_a, top_b)
        self.hull = width_a + width_b - common_width, height_a + height_b - common_height
        shared = common_width.relu() * common_height.relu()
        self.union = width_a * height_a + (width_b * height_b + _EPSILON) - shared
        self.iou = shared / self.union

    def squared_hull_diagonal(self) -> Tensor:
        return self.hull[0].square() + self.hull[1].square() + _EPSILON

    def squared_centre_gap(self) -> Tensor:
        (x_a, y_a), (x_b, y_b) = (((left + right) / 2, (top + bottom) / 2) for left, top, right, bottom in self._boxes)
        return (x_a - x_b).square() + (y_a - y_b).square()


def complete_iou(first_xyxy: Sequence[Tensor], second_xyxy: Sequence[Tensor]) -> Tensor:
    """Zheng et al., "Distance-IoU Loss", 2020."""
    pair = Pair(first_xyxy, second_xyxy)
    turn_a, turn_b = (2 / math.pi * (width / height).atan() for width, height in pair.sides)
    shape_gap = (turn_a - turn_b).square()
    shape_weight = (shape_gap / (shape_gap - pair.iou + (1 + _EPSILON))).detach()
    return pair.iou - pair.squared_centre_gap() / pair.squared_hull_diagonal() - shape_weight * shape_gap


def generalised_iou(first_xyxy: Sequence[Tensor], second_xyxy: Sequence[Tensor]) -> Tensor:
    """Rezatofighi et al., 2019."""
    pair = Pair(first_xyxy, second_xyxy)
    return pair.iou - 1 + pair.union / (pair.hull[0] * pair.hull[1] + _EPSILON)
