"""Where a model and the labels disagree."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from espalier.data.examples import Example
from espalier_edge.boxes import Detections, overlaps

_SAME_OBJECT, _TOUCHING = 0.5, 0.1


class Mistake(NamedTuple):
    """`gravity` is a score, or for a miss the box's share of its photo. `alone`: no label is near."""

    kind: Literal["missed", "false alarm", "confused"]
    photo: int
    box: Sequence[float]
    labelled: int | None
    reported: int | None
    gravity: float
    alone: bool = False


def disagreements(
    examples: Sequence[Example], reported: Sequence[Detections], classes: int
) -> tuple[NDArray[np.int_], list[Mistake]]:
    """The confusion matrix, whose last row and column are "nothing", and each mistake, the gravest first."""
    confusion, mistakes = np.zeros((classes + 1, classes + 1), int), []
    for photo, (example, found) in enumerate(zip(examples, reported, strict=True)):
        iou, free = overlaps(found.xyxy, example.xyxy), np.ones(len(example.xyxy), bool)
        for row, said in enumerate(found.class_ids.tolist()):
            near, box, score = free & (iou[row] >= _SAME_OBJECT), found.xyxy[row].tolist(), float(found.scores[row])
            if near.any():
                label = np.argmax(near * (iou[row] + (example.class_ids == said)))
                free[label], truth = False, int(example.class_ids[label])
                mistakes += [Mistake("confused", photo, box, truth, said, score)] * (truth != said)
            else:
                truth = classes
                mistakes.append(Mistake("false alarm", photo, box, None, said, score, not (iou[row] > _TOUCHING).any()))
            confusion[truth, said] += 1
        for box, truth in zip(example.xyxy[free].tolist(), example.class_ids[free].tolist(), strict=True):
            confusion[truth, classes] += 1
            share = (box[2] - box[0]) * (box[3] - box[1]) / (example.width * example.height)
            mistakes.append(Mistake("missed", photo, box, truth, None, share))
    return confusion, sorted(mistakes, key=lambda mistake: -mistake.gravity)
