"""From a network's dense output to a short list of boxes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from espalier_edge.boxes import Detections
from espalier_edge.seams import join_tiles
from espalier_edge.views import Floats, View

# Suppression is quadratic, so it sees only the best few candidates for each box that may be kept.
_CANDIDATES_PER_DETECTION = 10
_COMPARED_AT_ONCE = 256

Rivalry = NDArray[np.bool_]
"""For each pair of classes, whether their boxes can be claims on one object."""


def collect(
    outputs: Sequence[tuple[Floats, Floats]], views: Sequence[View], thresholds: Floats, iou: float, cap: int
) -> Detections:
    """Turn each view's boxes (4, anchors) and scores (classes, anchors) into detections on the photo."""
    per_view = [
        _in_view(boxes, scores, view, thresholds, iou, cap)
        for (boxes, scores), view in zip(outputs, views, strict=True)
    ]
    found = per_view[0] if len(views) == 1 else suppress(join_tiles(per_view, views), iou)
    return replace(found[:cap], capped=True) if len(found) > cap else found


def _in_view(boxes: Floats, scores: Floats, view: View, thresholds: Floats, iou: float, cap: int) -> Detections:
    places = np.flatnonzero(scores >= thresholds[:, None])
    passed = scores.ravel()[places]
    most = cap * _CANDIDATES_PER_DETECTION
    best = np.sort(np.argpartition(-passed, most)[:most]) if len(passed) > most else np.arange(len(passed))
    best = best[np.argsort(-passed[best], kind="stable")]
    class_ids, anchors = np.divmod(places[best], scores.shape[1])
    xyxy = view.to_photo(boxes.T[anchors])
    found = Detections(xyxy, passed[best], class_ids, capped=len(best) < len(passed))
    return suppress(found[(xyxy[:, 2] > xyxy[:, 0]) & (xyxy[:, 3] > xyxy[:, 1])], iou, most=cap + 1)


def suppress(found: Detections, iou: float, rivalry: Rivalry | None = None, most: float = np.inf) -> Detections:
    """Greedy non-maximum suppression of boxes in order of score: within each class, or else between rivals.

    It may stop once it has kept `most`. At an `iou` of 1, which an NMS-free head is given, there is none.
    """
    if iou >= 1 or len(found) < 2:
        return found
    corners = np.ascontiguousarray(found.xyxy.T)
    # An IoU above t is a shared area above t / (1 + t) of the two areas together.
    allowance = (corners[2] - corners[0]) * (corners[3] - corners[1]) * np.float32(iou / (1 + iou))

    def clashes(rows: NDArray[np.intp], columns: NDArray[np.intp]) -> NDArray[np.bool_]:
        ours, theirs = corners[:, rows, None], corners[:, None, columns]
        sides = np.minimum(ours[2:], theirs[2:])
        sides -= np.maximum(ours[:2], theirs[:2])
        classes = found.class_ids[rows, None], found.class_ids[columns]
        rivals = np.equal(*classes) if rivalry is None else rivalry[classes]
        return np.asarray(rivals & (sides[0] > 0) & (sides[0] * sides[1] > allowance[rows, None] + allowance[columns]))

    kept: list[int] = []
    for start in range(0, len(found), _COMPARED_AT_ONCE):
        block = np.arange(start, min(start + _COMPARED_AT_ONCE, len(found)))
        if kept:
            block = block[~clashes(np.array(kept), block).any(axis=0)]
        # Each row is the bits of one integer, which makes the greedy walk a few operations for each kept box.
        rows, left = np.packbits(clashes(block, block), axis=1, bitorder="little"), (1 << len(block)) - 1
        while left:
            best = (left & -left).bit_length() - 1
            kept.append(block[best])
            left &= (left - 1) & ~int.from_bytes(rows[best].tobytes(), "little")
        if len(kept) >= most:
            break
    return found[np.array(kept, np.intp)]
