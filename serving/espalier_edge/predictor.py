"""From a photo to boxes, as a bundle prescribes. Holds no state between calls, so threads may share it."""

from collections import Counter
from functools import cached_property

import numpy as np
from pydantic import BaseModel, Field

from espalier_edge.boxes import Detections
from espalier_edge.bundle import SELF_TEST_FILE, Bundle, Detection
from espalier_edge.errors import InputError
from espalier_edge.hardware import usable_cores
from espalier_edge.photos import MAX_PIXELS, Photo
from espalier_edge.runtimes import RUNTIMES, RuntimeName, is_installed
from espalier_edge.suppression import collect, suppress
from espalier_edge.views import Floats

# In scores and in pixels. Integer kernels round differently from one runtime to the next.
_SELF_TEST_TOLERANCES = {"float32": (0.02, 2.0), "int8": (0.08, 4.0)}
_SURE_MARGIN = 0.1

Frame = bytes | Photo
"""An encoded photo, or a camera's pixels."""


class Prediction(BaseModel):
    width: int
    height: int
    counts: dict[str, int]
    detections: list[Detection]
    capped: bool = Field(description="The detection cap was hit, so the counts may be too low")


class Predictor:
    def __init__(self, bundle: Bundle, threads: int | None = None, runtime: RuntimeName = "onnxruntime") -> None:
        self.bundle = bundle
        self.manifest = manifest = bundle.manifest
        if reason := manifest.unsupported.get(runtime):
            raise InputError(f"{bundle.path} does not run in {runtime}: {reason}. Use another runtime.")
        if not is_installed(runtime):
            raise InputError(f"{runtime} is not installed. Install it with `pip install {runtime}`.")
        self.runtime_name, self.threads = runtime, threads or usable_cores()
        self.runtime = RUNTIMES[runtime](bundle.read, self.threads)
        self.thresholds = np.array(manifest.thresholds, np.float32)
        self._rivalry = manifest.rivalry()

    def claims(self, photo: Photo, thresholds: Floats) -> Detections:
        """Each class's boxes by themselves, so one object may be claimed by several."""
        manifest = self.manifest
        views = manifest.framing.views(photo.width, photo.height)
        outputs = [self.runtime(manifest.framing.render(photo, view)) for view in views]
        return collect(outputs, views, thresholds, manifest.iou, manifest.max_detections)

    def settle(self, claims: Detections) -> Detections:
        """An object that classes which exclude each other both claim goes to the surer."""
        return suppress(claims, self.manifest.rival_iou, self._rivalry) if len(self._rivalry) > 1 else claims

    def detect(self, photo: Photo, confidence: float | None = None) -> Detections:
        """`confidence` replaces the bundle's threshold for every class."""
        thresholds = self.thresholds if confidence is None else np.full_like(self.thresholds, confidence)
        return self.settle(self.claims(photo, thresholds))

    def decode(self, frame: Frame, max_pixels: int = MAX_PIXELS) -> Photo:
        return frame if isinstance(frame, Photo) else self.manifest.framing.decode(frame, max_pixels)

    def predict(self, frame: Frame, confidence: float | None = None) -> Prediction:
        photo = self.decode(frame)
        found = self.detect(photo, confidence)
        detections = self.described(found)
        return Prediction(
            width=photo.width,
            height=photo.height,
            counts=dict.fromkeys(self.manifest.classes, 0) | Counter(each.label for each in detections),
            detections=detections,
            capped=found.capped,
        )

    def described(self, found: Detections) -> list[Detection]:
        scores, boxes = found.scores.astype(float).round(4).tolist(), found.xyxy.astype(float).round(1).tolist()
        return [
            Detection(label=self.manifest.classes[class_id], score=score, box=box)
            for class_id, score, box in zip(found.class_ids.tolist(), scores, boxes, strict=True)
        ]

    @cached_property
    def self_test_photo(self) -> Photo:
        """Kept, so that a bundle's folder may be replaced while its model serves."""
        return self.decode(self.bundle.read(SELF_TEST_FILE))

    def passes_self_test(self) -> bool:
        """Whether the bundled photo still gives its known boxes, allowing for another processor's rounding."""
        tolerances, expected = _SELF_TEST_TOLERANCES[self.manifest.precision], self.manifest.self_test
        found = self.claims(self.self_test_photo, (self.thresholds - tolerances[0]).clip(min=0))
        sure = found[found.scores >= self.thresholds[found.class_ids] + _SURE_MARGIN]
        seen = self.described(found)
        if found.capped:  # what the lower thresholds let in may have pushed another class's boxes out
            seen += self.described(self.claims(self.self_test_photo, self.thresholds))
        return _mostly_among(expected, seen, *tolerances) and _mostly_among(self.described(sure), expected, *tolerances)


def _mostly_among(wanted: list[Detection], among: list[Detection], score_gap: float, pixel_gap: float) -> bool:
    """Rounding can swap which of two overlapping boxes survives, so one box in five may differ."""
    matched = sum(
        any(
            one.label == other.label
            and abs(one.score - other.score) <= score_gap
            and all(abs(a - b) <= pixel_gap for a, b in zip(one.box, other.box, strict=True))
            for other in among
        )
        for one in wanted
    )
    return matched >= 0.8 * len(wanted)
