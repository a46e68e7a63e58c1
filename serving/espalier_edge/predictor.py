"""From a photo to boxes, as a bundle prescribes. Holds no state between calls, so threads may share it."""

from collections import Counter

import numpy as np
from pydantic import BaseModel, Field

from espalier_edge.boxes import Detections
from espalier_edge.bundle import ONNX_FILE, SELF_TEST_FILE, Bundle, Detection
from espalier_edge.detections import collect
from espalier_edge.photos import Photo
from espalier_edge.runtime import OnnxRuntime

_SELF_TEST_SCORE_TOLERANCE = 0.02
_SELF_TEST_PIXEL_TOLERANCE = 2.0


class Prediction(BaseModel):
    width: int
    height: int
    counts: dict[str, int]
    detections: list[Detection]
    capped: bool = Field(description="The detection cap was hit, so the counts may be too low")


class Predictor:
    def __init__(self, bundle: Bundle, threads: int | None = None) -> None:
        self.bundle = bundle
        self.manifest = bundle.manifest
        self.runtime = OnnxRuntime(bundle.read(ONNX_FILE), threads)

    def detect(self, photo: Photo, confidence: float | None = None) -> Detections:
        """Detect objects; `confidence` replaces the bundle's threshold for every class."""
        manifest = self.manifest
        thresholds = np.array(manifest.thresholds, np.float32)
        if confidence is not None:
            thresholds[:] = confidence
        views = manifest.framing.views(photo.width, photo.height)
        outputs = [self.runtime(manifest.framing.render(photo, view)) for view in views]
        return collect(outputs, views, thresholds, manifest.iou, manifest.max_detections)

    def predict(self, data: bytes, confidence: float | None = None) -> Prediction:
        """The reply for one encoded photo."""
        photo = self.manifest.framing.decode(data)
        found = self.detect(photo, confidence)
        labels = [self.manifest.classes[class_id] for class_id in found.class_ids]
        scores = found.scores.astype(float).round(4).tolist()
        boxes = found.xyxy.astype(float).round(1).tolist()
        return Prediction(
            width=photo.width,
            height=photo.height,
            counts=dict.fromkeys(self.manifest.classes, 0) | Counter(labels),
            detections=[
                Detection(label=label, score=score, box=box)
                for label, score, box in zip(labels, scores, boxes, strict=True)
            ],
            capped=found.capped,
        )

    def passes_self_test(self) -> bool:
        """Whether the bundled photo still gives its known boxes, allowing for another processor's rounding."""
        threshold = min(self.manifest.thresholds)
        expected = self.manifest.self_test
        found = self.predict(
            self.bundle.read(SELF_TEST_FILE), max(threshold - _SELF_TEST_SCORE_TOLERANCE, 0)
        ).detections
        sure = [item for item in found if item.score >= max(self.manifest.thresholds) + 0.1]
        # Rounding can swap which of two overlapping boxes survives, so one box in ten may differ.
        return _share_matched(expected, found) >= 0.9 and _share_matched(sure, expected) >= 0.9


def _share_matched(wanted: list[Detection], among: list[Detection]) -> float:
    matched = sum(
        any(
            one.label == other.label
            and abs(one.score - other.score) <= _SELF_TEST_SCORE_TOLERANCE
            and all(abs(a - b) <= _SELF_TEST_PIXEL_TOLERANCE for a, b in zip(one.box, other.box, strict=True))
            for other in among
        )
        for one in wanted
    )
    return matched / len(wanted) if wanted else 1.0
