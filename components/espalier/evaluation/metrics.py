"""The one evaluator: COCO's average precision, and what an inspector counts."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import hotcoco
import numpy as np
from numpy.typing import NDArray

from espalier.data.examples import Example
from espalier_edge.boxes import Detections
from espalier_edge.views import Floats

# Average precision needs the whole curve, down to boxes that a device would never report.
SCORING_CONFIDENCE = 0.001
SIZES = ("small", "medium", "large")
OVERLAPS = 10

_EVERY_AREA = [[0.0, 1e10]]


class Outcomes(NamedTuple):
    """Of one class's detections, best score first."""

    scores: Floats
    photos: NDArray[np.intp]
    right: NDArray[np.bool_]  # for each IoU from 0.5 to 0.95, and each detection


class Matches:
    """Detections beside the labels of the same photos. Class ids index `classes` in both."""

    def __init__(self, examples: Sequence[Example], found: Sequence[Detections], classes: list[str]) -> None:
        self._examples, self.classes = examples, classes
        self._cap = max(1, *map(len, found))
        self.label_counts = counts_in(examples, len(classes))
        image_ids, class_ids, xywh = _columns(examples)
        self._truth = hotcoco.COCO.from_arrays(
            [{"id": n, "width": e.width, "height": e.height} for n, e in enumerate(examples, 1)],
            [{"id": n, "name": name} for n, name in enumerate(classes, 1)],
            image_ids,
            class_ids,
            xywh,
        )
        image_ids, class_ids, xywh = _columns(found)
        scores = np.concatenate([detections.scores for detections in found])
        self._results = self._truth.load_res(np.column_stack([image_ids, xywh, scores, class_ids]))

    def mean_average_precision(self) -> dict[str, float]:
        return {name: score or 0.0 for name, score in _averages(self.precision[:, :, :, 0]).items()}

    def summary(self, reported: Sequence[Detections]) -> dict[str, Any]:
        """Means are over the classes that have labels here. What has no labels is None."""
        outcomes = Matches(self._examples, reported, self.classes).outcomes
        labels, reports = self.label_counts, counts_in(reported, len(self.classes))
        per_class: dict[str, dict[str, Any]] = {
            self.classes[n]: _inspected(labels[:, n], reports[:, n], int(outcomes[n].right[0].sum()))
            | _averages(self.precision[:, :, n, 0])
            for n in np.flatnonzero(labels.sum(axis=0)).tolist()
        }
        return {
            **self.mean_average_precision(),
            **{
                name: float(np.mean([scores[name] for scores in per_class.values()] or [0]))
                for name in ("precision", "recall", "f1", "count_error")
            },
            "classes": per_class,
            "sizes": {size: _averages(self.precision[:, :, :, n]) for n, size in enumerate(SIZES, 1)},
        }

    @cached_property
    def precision(self) -> NDArray[np.float64]:
        """By IoU threshold, recall, class and size; -1 where there are no labels."""
        evaluation = self._evaluate()
        evaluation.accumulate()
        return np.asarray((evaluation.eval or {})["precision"])[..., 0]

    @cached_property
    def outcomes(self) -> list[Outcomes]:
        parts = [[Outcomes(np.empty(0, "f"), np.empty(0, int), np.empty((OVERLAPS, 0), bool))] for _ in self.classes]
        for entry in self._evaluate(area_rng=_EVERY_AREA).eval_imgs:
            if entry and (scores := entry["dtScores"]):
                right = np.frombuffer(b"".join(map(bytes, entry["dtMatched"])), bool).reshape(OVERLAPS, -1)
                photos = np.full(len(scores), entry["image_id"] - 1)
                parts[entry["category_id"] - 1].append(Outcomes(np.array(scores, "f"), photos, right))
        joined = ([np.concatenate(column, axis=-1) for column in zip(*own, strict=True)] for own in parts)
        return [Outcomes(*(each[..., np.argsort(-own[0], kind="stable")] for each in own)) for own in joined]

    def _evaluate(self, **parameters: object) -> hotcoco.COCOeval:
        evaluation = hotcoco.COCOeval(self._truth, self._results, "bbox")
        # COCO's usual limit of 100 boxes would hide most of a dense tray.
        for name, value in {"max_dets": [self._cap], **parameters}.items():
            setattr(evaluation.params, name, value)
        evaluation.evaluate()
        return evaluation


def counts_in(per_photo: Sequence[Example] | Sequence[Detections], classes: int) -> NDArray[np.intp]:
    """For each photo and each class."""
    return np.array([np.bincount(item.class_ids, minlength=classes) for item in per_photo])


def _inspected(labels: NDArray[np.intp], reports: NDArray[np.intp], hits: int) -> dict[str, Any]:
    """From one class's counts in each photo. A false reject is a photo without the class in which it is reported."""
    boxes, reported, clean = int(labels.sum()), int(reports.sum()), labels == 0
    return {
        "boxes": boxes,
        "precision": hits / max(reported, 1),
        "recall": hits / boxes,
        "f1": 2 * hits / (reported + boxes),
        "missed": boxes - hits,
        "false_alarms": reported - hits,
        "false_rejects": float((reports[clean] > 0).mean()) if clean.any() else None,
        "count_error": float(np.abs(reports - labels).mean()),
    }


def _columns(
    per_photo: Sequence[Example] | Sequence[Detections],
) -> tuple[NDArray[Any], NDArray[Any], Floats]:
    """COCO's image ids, category ids and x, y, width, height."""
    image_ids = np.repeat(np.arange(1, len(per_photo) + 1), [len(item.xyxy) for item in per_photo])
    xyxy = np.concatenate([item.xyxy for item in per_photo], dtype=float)
    xywh = np.hstack([xyxy[:, :2], xyxy[:, 2:] - xyxy[:, :2]])
    return image_ids, np.concatenate([item.class_ids for item in per_photo]) + 1, xywh


def _averages(precision: NDArray[np.float64]) -> dict[str, float | None]:
    def mean(values: NDArray[np.float64]) -> float | None:
        return float(values[values >= 0].mean()) if (values >= 0).any() else None

    return {"map50": mean(precision[0]), "map50_95": mean(precision)}
