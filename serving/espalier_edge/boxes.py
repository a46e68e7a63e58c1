"""Boxes as parallel arrays, and their geometry."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from espalier_edge.views import Floats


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

    @classmethod
    def joined(cls, parts: Sequence["Detections"]) -> "Detections":
        """One after another, and so no longer in order of score."""
        return cls(
            np.concatenate([part.xyxy for part in parts]),
            np.concatenate([part.scores for part in parts]),
            np.concatenate([part.class_ids for part in parts]),
            any(part.capped for part in parts),
        )


def areas(xyxy: Floats) -> Floats:
    return (xyxy[..., 2] - xyxy[..., 0]) * (xyxy[..., 3] - xyxy[..., 1])


def intersections(first_xyxy: Floats, second_xyxy: Floats) -> Floats:
    """The area that each box of the first list shares with each of the second."""
    low = np.maximum(first_xyxy[:, None, :2], second_xyxy[None, :, :2])
    high = np.minimum(first_xyxy[:, None, 2:], second_xyxy[None, :, 2:])
    shared: Floats = (high - low).clip(min=0).prod(axis=2)
    return shared


def overlaps(first_xyxy: Floats, second_xyxy: Floats) -> Floats:
    """The IoU of each box of the first list with each of the second."""
    shared = intersections(first_xyxy, second_xyxy)
    return np.asarray(shared / (areas(first_xyxy)[:, None] + areas(second_xyxy) - shared).clip(min=1e-9))
