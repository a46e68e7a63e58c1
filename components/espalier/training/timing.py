"""How long a training step takes on this machine."""

import time
from collections.abc import Sequence

from espalier.data.examples import Example, spread
from espalier.models.detector import Detector
from espalier.models.spec import Spec
from espalier.training.images import decode_images
from espalier.training.learner import Learner
from espalier.training.settings import AugmentSettings, TrainSettings

_PHOTOS = 64
_WARM_UP_STEPS = 3
_SECONDS = 5


def step_seconds(
    spec: Spec, examples: Sequence[Example], classes: int, settings: TrainSettings, augment: AugmentSettings
) -> float:
    endless = settings.model_copy(update={"steps": 10**6, "epochs": None})
    images = decode_images(spread(examples, _PHOTOS), spec.framing)
    learner = Learner(Detector(spec.recipe, classes), images, endless, augment)
    # Reading the loss waits for the device.
    for step in range(_WARM_UP_STEPS):
        learner.step(step).cpu()
    started, steps = time.perf_counter(), 0
    while time.perf_counter() - started < _SECONDS:
        learner.step(_WARM_UP_STEPS + steps).cpu()
        steps += 1
    return (time.perf_counter() - started) / steps
