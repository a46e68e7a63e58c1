"""From a network's dense output to a short list of boxes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from espalier_edge.views import Floats, View

# Suppression is quadratic, so it sees only the best few candidates for each box that may be kept.
_CANDIDATES_PER_DETECTION = 10


@dataclass(frozen=True)
class Detections:
    """Parallel arrays, best score first. `capped` says that the detection cap left some out."""

    xyxy: Floats
    scores: Floats
    class_ids: NDArray[np.intp]
    capped: bool = False

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, rows: NDArray[Any] | slice) -> "Detections":
        return Detections(self.xyxy[rows], self.scores[rows], self.class_ids[rows], self.capped)


def collect(
    outputs: Sequence[tuple[Floats, Floats]], views: Sequence[View], thresholds: Floats, iou: float, cap: int
) -> Detections:
    """Turn each view's boxes (4, anchors) and scores (classes, anchors) into detections on the photo."""
    (found,) = (
        _in_view(boxes, scores, view, thresholds, iou, cap)
        for (boxes, scores), view in zip(outputs, views, strict=True)
    )
    return replace(found[:cap], capped=found.capped or len(found) > cap)


def _in_view(boxes: Floats, scores: Floats, view: View, thresholds: Floats, iou: float, cap: int) -> Detections:
    class_ids, anchors = np.nonzero(scores >= thresholds[:, None])
    passed = scores[class_ids, anchors]
    best = np.argsort(-passed, kind="stable")[: cap * _CANDIDATES_PER_DETECTION]
    xyxy = view.to_photo(boxes[:, anchors[best]].T)
    found = Detections(xyxy, passed[best], class_ids[best], capped=len(best) < len(passed))
    return suppress(found[(xyxy[:, 2] > xyxy[:, 0]) & (xyxy[:, 3] > xyxy[:, 1])], iou)


def suppress(found: Detections, iou: float) -> Detections:
    """Greedy non-maximum suppression within each class."""
    xywh = np.hstack([found.xyxy[:, :2], found.xyxy[:, 2:] - found.xyxy[:, :2]])
    kept = cv2.dnn.NMSBoxesBatched(xywh.tolist(), found.scores.tolist(), found.class_ids.tolist(), 0, iou)
    return found[np.asarray(kept, np.intp)]


def areas(xyxy: Floats) -> Floats:
    return (xyxy[..., 2] - xyxy[..., 0]) * (xyxy[..., 3] - xyxy[..., 1])


def intersections(first_xyxy: Floats, second_xyxy: Floats) -> Floats:
    """The area that each box of the first list shares with each of the second."""
    low = np.maximum(first_xyxy[:, None, :2], second_xyxy[None, :, :2])
    high = np.minimum(first_xyxy[:, None, 2:], second_xyxy[None, :, 2:])
    shared: Floats = (high - low).clip(min=0).prod(axis=2)
    return shared
