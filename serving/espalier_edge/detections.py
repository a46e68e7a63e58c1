"""From a network's dense output to a short list of boxes."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from espalier_edge.boxes import Detections
from espalier_edge.seams import join_tiles
from espalier_edge.views import Floats, View

# Suppression is quadratic, so it sees only the best few candidates for each box that may be kept.
_CANDIDATES_PER_DETECTION = 10


def collect(
    outputs: Sequence[tuple[Floats, Floats]], views: Sequence[View], thresholds: Floats, iou: float, cap: int
) -> Detections:
    """Turn each view's boxes (4, anchors) and scores (classes, anchors) into detections on the photo."""
    per_view = [
        _in_view(boxes, scores, view, thresholds, iou, cap)
        for (boxes, scores), view in zip(outputs, views, strict=True)
    ]
    found = per_view[0] if len(views) == 1 else suppress(join_tiles(per_view, views), iou)
    return replace(found[:cap], capped=found.capped or len(found) > cap)


def _in_view(boxes: Floats, scores: Floats, view: View, thresholds: Floats, iou: float, cap: int) -> Detections:
    class_ids, anchors = np.nonzero(scores >= thresholds[:, None])
    passed = scores[class_ids, anchors]
    best = np.argsort(-passed, kind="stable")[: cap * _CANDIDATES_PER_DETECTION]
    xyxy = view.to_photo(boxes[:, anchors[best]].T)
    found = Detections(xyxy, passed[best], class_ids[best], capped=len(best) < len(passed))
    return suppress(found[(xyxy[:, 2] > xyxy[:, 0]) & (xyxy[:, 3] > xyxy[:, 1])], iou)


def suppress(found: Detections, iou: float) -> Detections:
    """Greedy non-maximum suppression within each class. At 1, which an NMS-free head is given, there is none."""
    if iou >= 1:
        return found[np.argsort(-found.scores, kind="stable")]
    xywh = np.hstack([found.xyxy[:, :2], found.xyxy[:, 2:] - found.xyxy[:, :2]])
    kept = cv2.dnn.NMSBoxesBatched(xywh.tolist(), found.scores.tolist(), found.class_ids.tolist(), 0, iou)
    return found[np.asarray(kept, np.intp)]
