"""The training loop: step, validate now and then, keep the best, stop when it no longer improves."""

import copy
import math
import time
from dataclasses import dataclass
from typing import Protocol

import torch

from espalier.models.detector import Detector
from espalier.training.learner import Learner
from espalier.training.loss import TERMS
from espalier.training.validation import Validator

_VALIDATIONS = 20
# With this many trained images for each validated one, validating takes about a twentieth of the time.
_TRAINED_PER_VALIDATED = 8


class DivergedError(RuntimeError):
    """The loss stopped being a number."""


class Observer(Protocol):
    def stepped(self, steps_done: int) -> None: ...

    def validated(self, steps_done: int, figures: dict[str, float]) -> None: ...


@dataclass(frozen=True)
class Fitted:
    detector: Detector
    best_step: int
    steps_done: int


def validation_interval(steps: int, batch: int, validated_images: int) -> int:
    return max(math.ceil(steps / _VALIDATIONS), math.ceil(_TRAINED_PER_VALIDATED * validated_images / batch))


def fit(learner: Learner, validator: Validator, observer: Observer) -> Fitted:
    """Train, and return the averaged weights that scored the best mAP50-95 on val."""
    batch = learner.settings.batch
    interval = validation_interval(learner.steps, batch, len(validator.images))
    best, best_score, best_step, stale, done = learner.average, 0.0, 0, 0, 0

    while done < learner.steps and stale < learner.settings.patience:
        steps = range(done, min(done + interval, learner.steps))
        started = time.perf_counter()
        losses = _run(learner, steps, observer)
        speed = len(steps) * batch / (time.perf_counter() - started)
        done = steps.stop

        scores = validator.score(learner.average, learner.compute, batch)
        observer.validated(
            done,
            {f"train/{term}_loss": loss for term, loss in zip(TERMS, losses, strict=True)}
            | {"train/images_per_second": speed, "train/learning_rate": learner.rate(done - 1)}
            | {f"val/{name}": score for name, score in scores.items()},
        )
        stale += 1
        # A tie goes to the later weights, so a model that has found nothing yet keeps training.
        if scores["map50_95"] >= best_score:
            best, best_score, best_step, stale = copy.deepcopy(learner.average), scores["map50_95"], done, 0
    return Fitted(best.cpu(), best_step, done)


def _run(learner: Learner, steps: range, observer: Observer) -> list[float]:
    """The mean loss terms over these steps, read from the device once."""
    total = torch.zeros(len(TERMS), device=learner.compute.device)
    for step in steps:
        total += learner.step(step)
        observer.stepped(step + 1)
    losses: list[float] = (total / len(steps)).tolist()
    if not all(map(math.isfinite, losses)):
        raise DivergedError(
            f"the loss stopped being a number between steps {steps.start} and {steps.stop}; "
            "lower train.learning_rate, or set train.precision to float32"
        )
    return losses
