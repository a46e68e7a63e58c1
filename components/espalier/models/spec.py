"""What one slot builds: a recipe, fitted to the training photos."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from espalier.data.examples import Example
from espalier_edge.files import read_json, write_json
from espalier_edge.views import Framing

_SPEC_FILE = "spec.json"
_LEAST_DETECTION_CAP = 300
_CAP_HEADROOM = 2


class Spec(BaseModel):
    recipe: str
    framing: Framing
    iou: float
    max_detections: int
    starting_weights: str | None = None
    """The hash of the `.pt` file that training starts from."""

    def save(self, folder: Path) -> None:
        write_json(folder / _SPEC_FILE, self.model_dump())

    @classmethod
    def load(cls, folder: Path) -> "Spec":
        return cls.model_validate(read_json(folder / _SPEC_FILE))


def detection_cap(examples: Sequence[Example]) -> int:
    return max(_LEAST_DETECTION_CAP, _CAP_HEADROOM * max(len(example.xyxy) for example in examples))
