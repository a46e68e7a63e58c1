"""What one slot builds: a recipe, fitted to the training photos."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from espalier.data.examples import Example
from espalier.models.settings import LARGEST_STRIDE, ModelSettings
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


def framing_for(settings: ModelSettings, examples: Sequence[Example]) -> Framing:
    """The input that holds nine photos in ten at full scale, with no more padding than they need."""
    sizes = np.array([(example.width, example.height) for example in examples])
    shares = np.quantile(sizes / sizes.max(axis=1, keepdims=True), 0.9, axis=0, method="higher")
    width, height = (math.ceil(share * settings.size / LARGEST_STRIDE) * LARGEST_STRIDE for share in shares)
    return Framing(width=width, height=height)


def detection_cap(examples: Sequence[Example]) -> int:
    return max(_LEAST_DETECTION_CAP, _CAP_HEADROOM * max(len(example.xyxy) for example in examples))
