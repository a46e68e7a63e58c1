"""Scores the shipped file through the devices' own code."""

import copy
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from espalier.data.examples import Example
from espalier.evaluation.metrics import SCORING_CONFIDENCE, Matches
from espalier.parallel import thread_map
from espalier_edge.boxes import Detections
from espalier_edge.bundle import Bundle
from espalier_edge.predictor import Predictor
from espalier_edge.runtimes import RuntimeName


class Scoring:
    """One pass over the photos. Classes are matched by name: the model's others are ignored, and one that it lacks is
    all missed. mAP is of each class's claims by themselves, as in COCO; the rest is of what a device would report."""

    def __init__(
        self, bundle: Bundle, examples: Sequence[Example], classes: list[str], runtime: RuntimeName = "onnxruntime"
    ) -> None:
        # A photo on each core is quicker than all cores on each photo.
        self.predictor = predictor = Predictor(bundle, 1, runtime)
        self.examples, self.classes = list(examples), classes
        self._class_ids = np.array([classes.index(name) if name in classes else -1 for name in bundle.manifest.classes])
        faint = np.full_like(predictor.thresholds, SCORING_CONFIDENCE)
        self._claims = list(thread_map(lambda each: predictor.claims(predictor.decode(each.read()), faint), examples))

    def only(self, kept: Iterable[bool]) -> "Scoring":
        rows = np.flatnonzero(list(kept))
        if len(rows) == len(self.examples):
            return self
        part = copy.copy(self)
        vars(part).pop("matches", None)
        part.examples, part._claims = [self.examples[row] for row in rows], [self._claims[row] for row in rows]
        return part

    @cached_property
    def matches(self) -> Matches:
        return Matches(self.examples, [self._renumbered(claims) for claims in self._claims], self.classes)

    def reported(self, thresholds: Sequence[float] | None = None) -> list[Detections]:
        """At these thresholds, in the model's order of classes, or else at the bundle's."""
        least = self.predictor.thresholds if thresholds is None else np.array(thresholds, np.float32)
        passing = (claims[claims.scores >= least[claims.class_ids]] for claims in self._claims)
        return [self._renumbered(self.predictor.settle(claims)) for claims in passing]

    def summary(self, thresholds: Sequence[float] | None = None) -> dict[str, Any]:
        return self.matches.summary(self.reported(thresholds))

    def _renumbered(self, found: Detections) -> Detections:
        found = replace(found, class_ids=self._class_ids[found.class_ids])
        return found[found.class_ids >= 0]
