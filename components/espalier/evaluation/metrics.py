"""The one evaluator: COCO's average precision, and precision, recall and F1 at the shipped thresholds."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import hotcoco
import numpy as np
from numpy.typing import NDArray

from espalier.data.examples import Example
from espalier_edge.boxes import Detections
from espalier_edge.views import Floats

# Average precision needs the whole curve, down to boxes that a device would never report.
SCORING_CONFIDENCE = 0.001
SIZES = ("small", "medium", "large")

_THRESHOLD_CHOICES = np.arange(1, 96) / 100
_EVERY_AREA = [[0.0, 1e10]]


class Matches:
    """Detections beside the labels of the same photos. Class ids index `classes` in both."""

    def __init__(self, examples: Sequence[Example], found: Sequence[Detections], classes: list[str]) -> None:
        self._classes = classes
        self._cap = max(1, *map(len, found))
        self._label_counts = np.bincount(
            np.concatenate([example.class_ids for example in examples]), minlength=len(classes)
        )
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
        return {name: score or 0.0 for name, score in _averages(self._precision[:, :, :, 0]).items()}

    def best_threshold(self) -> float:
        """The confidence with the best F1, averaged over classes and smoothed so that luck picks no spike."""
        scored = np.flatnonzero(self._label_counts).tolist()
        f1 = np.mean([self._rates(class_id, _THRESHOLD_CHOICES)["f1"] for class_id in scored], axis=0)
        smoothed = np.convolve(np.pad(f1, 2, mode="edge"), np.ones(5), mode="valid")
        return float(np.median(_THRESHOLD_CHOICES[smoothed >= smoothed.max() - 1e-9]))

    def summary(self, thresholds: Sequence[float]) -> dict[str, Any]:
        """Means are over the classes that have labels here. What has no labels is None."""
        per_class: dict[str, dict[str, Any]] = {
            self._classes[class_id]: {
                "boxes": int(self._label_counts[class_id]),
                **{
                    name: float(rate[0])
                    for name, rate in self._rates(class_id, np.array([thresholds[class_id]])).items()
                },
                **_averages(self._precision[:, :, class_id, 0]),
            }
            for class_id in np.flatnonzero(self._label_counts).tolist()
        }
        return {
            **self.mean_average_precision(),
            **{
                name: float(np.mean([scores[name] for scores in per_class.values()] or [0]))
                for name in ("precision", "recall", "f1")
            },
            "classes": per_class,
            "sizes": {size: _averages(self._precision[:, :, :, n]) for n, size in enumerate(SIZES, 1)},
        }

    @cached_property
    def _precision(self) -> NDArray[np.float64]:
        """By IoU threshold, recall, class and size; -1 where there are no labels."""
        evaluation = self._evaluate()
        evaluation.accumulate()
        return np.asarray((evaluation.eval or {})["precision"])[..., 0]

    @cached_property
    def _outcomes(self) -> list[tuple[list[float], list[bool]]]:
        """For each class, its detections' scores and whether each is right at IoU 0.5."""
        outcomes: list[tuple[list[float], list[bool]]] = [([], []) for _ in self._classes]
        for entry in filter(None, self._evaluate(iou_thrs=[0.5], area_rng=_EVERY_AREA).eval_imgs):
            scores, right = outcomes[entry["category_id"] - 1]
            scores += entry["dtScores"]
            right += entry["dtMatched"][0] if entry["dtScores"] else []
        return outcomes

    def _evaluate(self, **parameters: object) -> hotcoco.COCOeval:
        evaluation = hotcoco.COCOeval(self._truth, self._results, "bbox")
        # COCO's usual limit of 100 boxes would hide most of a dense tray.
        for name, value in {"max_dets": [self._cap], **parameters}.items():
            setattr(evaluation.params, name, value)
        evaluation.evaluate()
        return evaluation

    def _rates(self, class_id: int, thresholds: NDArray[np.float64]) -> dict[str, NDArray[np.float64]]:
        scores, right = self._outcomes[class_id]
        reported = np.array(scores, np.float32) >= thresholds.astype(np.float32)[:, None]
        hits, reports = (reported & np.array(right, bool)).sum(axis=1), reported.sum(axis=1)
        labels = self._label_counts[class_id]
        return {
            "precision": hits / reports.clip(min=1),
            "recall": hits / labels,
            "f1": 2 * hits / (reports + labels),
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
