"""Scores a network during training, with the devices' own framing and suppression."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch

from espalier.data.examples import Example, spread
from espalier.evaluation.metrics import SCORING_CONFIDENCE, Matches
from espalier.models.detector import Decoded, Detector, as_input
from espalier.models.spec import Spec
from espalier.parallel import thread_map
from espalier.training.device import Compute
from espalier.training.images import decode_images
from espalier_edge.suppression import collect
from espalier_edge.views import Floats

# Enough to rank checkpoints; the exported model is scored on all of val.
_MOST_PHOTOS = 500


class Validator:
    def __init__(
        self, examples: Sequence[Example], classes: list[str], spec: Spec, scratch: Path | None = None
    ) -> None:
        self._examples = spread(examples, _MOST_PHOTOS)
        self._classes = classes
        self._spec = spec
        self.images = decode_images(self._examples, spec.framing, scratch)

    def score(self, detector: Detector, compute: Compute, batch: int) -> dict[str, float]:
        spec = self._spec
        thresholds = np.full(len(self._classes), SCORING_CONFIDENCE, np.float32)
        outputs = self._outputs(detector, compute, batch)
        views = (spec.framing.views(example.width, example.height) for example in self._examples)
        per_photo = ((list(itertools.islice(outputs, len(own))), own) for own in views)
        iou = spec.suppression_iou(detector.nms_free)
        found = list(thread_map(lambda photo: collect(*photo, thresholds, iou, spec.max_detections), per_photo))
        return Matches(self._examples, found, self._classes).mean_average_precision()

    def _outputs(self, detector: Detector, compute: Compute, batch: int) -> Iterator[tuple[Floats, Floats]]:
        network = Decoded(detector, self._spec.framing.width, self._spec.framing.height).eval()
        for pixels in self.images.in_chunks(batch):
            with torch.no_grad(), compute.autocast():
                boxes, scores = network(as_input(torch.from_numpy(pixels).to(compute.device)))
            yield from zip(boxes.cpu().numpy(), scores.cpu().numpy(), strict=True)
