"""Scores the shipped file through the devices' own code."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from espalier.data.examples import Example
from espalier.evaluation.metrics import SCORING_CONFIDENCE, Matches
from espalier.parallel import thread_map
from espalier_edge.boxes import Detections
from espalier_edge.bundle import Bundle
from espalier_edge.predictor import Predictor


def match(bundle: Bundle, examples: Sequence[Example], classes: list[str]) -> Matches:
    """Classes are matched by name: the model's others are ignored, and one that it lacks is all missed."""
    # A photo on each core is quicker than all cores on each photo.
    predictor = Predictor(bundle, threads=1)
    position = {name: class_id for class_id, name in enumerate(classes)}
    renumbered = np.array([position.get(name, -1) for name in bundle.manifest.classes])

    def detect(example: Example) -> Detections:
        found = predictor.detect(bundle.manifest.framing.decode(example.read()), SCORING_CONFIDENCE)
        found = replace(found, class_ids=renumbered[found.class_ids])
        return found[found.class_ids >= 0]

    return Matches(examples, list(thread_map(detect, examples)), classes)


def score(bundle: Bundle, examples: Sequence[Example], classes: list[str]) -> dict[str, Any]:
    thresholds = dict(zip(bundle.manifest.classes, bundle.manifest.thresholds, strict=True))
    return match(bundle, examples, classes).summary([thresholds.get(name, 1.0) for name in classes])
