"""What one slot builds: a recipe, fitted to the training photos."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

from espalier.data.examples import Example, spread
from espalier.models.settings import ModelSettings
from espalier_edge.boxes import overlaps
from espalier_edge.views import Framing

_LEAST_DETECTION_CAP = 300
_CAP_HEADROOM = 2
_PHOTOS_SEARCHED = 5000
# Of the rarer class's boxes. Less is a slip of the labeller's.
_COEXISTING_SHARE = 0.05


class Spec(BaseModel):
    recipe: str
    framing: Framing
    iou: float
    max_detections: int
    coexisting: list[tuple[str, str]] = []
    """Pairs of classes that label one object together. Any others exclude each other."""
    starting_weights: str | None = None
    """The hash of the weights that training starts from."""

    def suppression_iou(self, nms_free: bool) -> float:
        """1 is no suppression. Overlapping tiles need it with any head."""
        return 1.0 if nms_free and not self.framing.tiling else self.iou


def detection_cap(examples: Sequence[Example]) -> int:
    return max(_LEAST_DETECTION_CAP, _CAP_HEADROOM * max(len(example.xyxy) for example in examples))


def spec_for(
    name: str, framing: Framing, model: ModelSettings, examples: Sequence[Example], classes: list[str]
) -> Spec:
    together, boxes = np.zeros((len(classes),) * 2, int), np.zeros(len(classes), int)
    for example in spread(examples, _PHOTOS_SEARCHED):
        np.add.at(boxes, example.class_ids, 1)
        np.add.at(
            together, tuple(example.class_ids[np.argwhere(overlaps(example.xyxy, example.xyxy) > model.iou).T]), 1
        )
    pairs = np.argwhere(np.triu(together > _COEXISTING_SHARE * np.minimum.outer(boxes, boxes), 1))
    return Spec(
        recipe=name,
        framing=framing,
        iou=model.iou,
        max_detections=detection_cap(examples),
        coexisting=[(classes[first], classes[second]) for first, second in pairs],
    )
