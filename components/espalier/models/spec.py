"""What one slot builds: a recipe, fitted to the training photos."""

from collections.abc import Sequence

from pydantic import BaseModel

from espalier.data.examples import Example
from espalier_edge.views import Framing

_LEAST_DETECTION_CAP = 300
_CAP_HEADROOM = 2


class Spec(BaseModel):
    recipe: str
    framing: Framing
    iou: float
    max_detections: int
    starting_weights: str | None = None
    """The hash of the `.pt` file that training starts from."""

    def suppression_iou(self, nms_free: bool) -> float:
        """1 is no suppression. Overlapping tiles need it with any head."""
        return 1.0 if nms_free and not self.framing.tiling else self.iou


def detection_cap(examples: Sequence[Example]) -> int:
    return max(_LEAST_DETECTION_CAP, _CAP_HEADROOM * max(len(example.xyxy) for example in examples))
