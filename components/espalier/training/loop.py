"""The training loop: step, validate now and then, keep the best, and stop when nothing improves any more.

A batch depends on its step's number alone, so a run that is resumed from a snapshot is the run that was not broken.
"""

import copy
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field

import torch

from espalier.console import console
from espalier.models.detector import Detector
from espalier.training.device import Compute
from espalier.training.learner import LEARNED_TERMS, under
from espalier.training.snapshots import Snapshots
from espalier.training.trainer import Trainer
from espalier.training.validation import Validator

_VALIDATIONS = 20
# With this many trained images for each validated one, validating takes about a twentieth of the time.
_TRAINED_PER_VALIDATED = {"cpu": 8, "cuda": 60}

Figures = dict[str, float]


class DivergedError(RuntimeError):
    """The loss stopped being a number."""


@dataclass(frozen=True)
class Observer:
    """Each is told the number of steps done; `validated` also each detector's figures."""

    stepped: Callable[[int], object] = lambda _steps_done: None
    validated: Callable[[int, list[Figures]], object] = lambda _steps_done, _figures: None


@dataclass(frozen=True)
class Fitted:
    detector: Detector
    best_step: int
    steps_done: int
    val_map50_95: float


@dataclass
class _Progress:
    done: int = 0
    validations: list[tuple[int, list[Figures]]] = field(default_factory=list)

    def score(self, validation: int, learner: int) -> float:
        return self.validations[validation][1][learner]["val/map50_95"]


def fit(
    trainer: Trainer,
    validator: Validator,
    observer: Observer,
    snapshots: Snapshots | None = None,
    keep_best: bool = True,
) -> list[Fitted]:
    """Train, and return each detector's averaged weights: from its best mAP50-95 on val, or else from the last step."""
    return _Run(trainer, validator, observer, snapshots, keep_best).finish()


def validation_interval(steps: float, batch: int, val_images: int, compute: Compute) -> int:
    least = _TRAINED_PER_VALIDATED[compute.device.type] * val_images / batch
    return math.ceil(max(steps / _VALIDATIONS, least))


class _Run:
    def __init__(
        self, trainer: Trainer, validator: Validator, observer: Observer, snapshots: Snapshots | None, keep_best: bool
    ) -> None:
        self._keep_best = keep_best
        self._trainer = trainer
        self._validator = validator
        self._observer = observer
        self._snapshots = snapshots
        self._progress = _Progress()
        self._best = [copy.deepcopy(learner.average) for learner in trainer.learners]
        self._saved_at = time.monotonic()

    def finish(self) -> list[Fitted]:
        self._resume()
        trainer, progress = self._trainer, self._progress
        schedule = trainer.schedule
        interval = validation_interval(schedule.steps, schedule.batch, len(self._validator.images), trainer.compute)

        with _stop_requests() as stop:
            while (validated := self._last_validated()) < schedule.steps and self._improving():
                steps = range(progress.done, min(validated + interval, schedule.steps))
                started = time.perf_counter()
                for progress.done in trainer.run(steps):
                    self._observer.stepped(progress.done)
                    self._save_if_due(stop.is_set())
                totals = trainer.loss_totals.tolist()  # the one wait for the device
                self._validate(totals, len(steps) * schedule.batch / (time.perf_counter() - started))
            self._save_if_due(stop.is_set())
        kept = [self._kept(n) for n in range(len(self._best))]
        return [
            Fitted(best.cpu(), progress.validations[kept[n]][0], progress.done, progress.score(kept[n], n))
            for n, best in enumerate(self._best)
        ]

    def _kept(self, learner: int) -> int:
        """The position of the validation to keep. A tie goes to the later, so one that finds nothing yet trains on."""
        latest_first = reversed(range(len(self._progress.validations)))
        return max(latest_first, key=lambda n: self._progress.score(n, learner) if self._keep_best else n, default=-1)

    def _last_validated(self) -> int:
        return self._progress.validations[-1][0] if self._progress.validations else 0

    def _improving(self) -> bool:
        latest_best, patience = max(map(self._kept, range(len(self._best)))), self._trainer.settings.patience
        return patience is None or len(self._progress.validations) - 1 - latest_best < patience

    def _validate(self, loss_totals: list[list[float]], images_per_second: float) -> None:
        trainer, progress = self._trainer, self._progress
        compute, since = trainer.compute, self._last_validated()
        if not all(all(map(math.isfinite, totals)) for totals in loss_totals):
            raise DivergedError(
                f"the loss stopped being a number between steps {since} and {progress.done}; "
                "lower train.learning_rate, or set train.precision to float32"
            )
        trainer.loss_totals.zero_()
        batch = trainer.schedule.batch // compute.processes
        scores = compute.from_leader(
            lambda: [self._validator.score(learner.average, compute, batch) for learner in trainer.learners]
        )
        figures = [
            {
                f"train/{term}_loss": total / (progress.done - since)
                for term, total in zip(LEARNED_TERMS, totals, strict=True)
            }
            | {"train/images_per_second": images_per_second}
            | {"train/learning_rate": trainer.schedule.rate(progress.done - 1)}
            | {f"val/{name}": score for name, score in own.items()}
            for totals, own in zip(loss_totals, scores, strict=True)
        ]
        progress.validations.append((progress.done, figures))
        for n, learner in enumerate(trainer.learners):
            if self._kept(n) == len(progress.validations) - 1:
                self._best[n].load_state_dict(learner.average.state_dict())
        self._observer.validated(progress.done, figures)

    def _save_if_due(self, stopping: bool) -> None:
        """The leader holds all the state. All processes stop after the same step, whichever of them was asked."""
        trainer, snapshots = self._trainer, self._snapshots
        stopping = trainer.compute.in_any_process(stopping)
        due = snapshots and (stopping or time.monotonic() - self._saved_at >= snapshots.interval_seconds)
        if snapshots and due and trainer.compute.leads:
            tensors = {"loss_totals": trainer.loss_totals, "random": torch.get_rng_state()}
            if trainer.compute.device.type == "cuda":
                tensors["card_random"] = torch.cuda.get_rng_state(trainer.compute.device)
            for n, (learner, best) in enumerate(zip(trainer.learners, self._best, strict=True)):
                tensors |= {f"{n}/{name}": value for name, value in learner.state().items()}
                tensors |= best.state_dict(prefix=f"{n}/best/")
            snapshots.save(self._progress.done, tensors, asdict(self._progress))
            self._saved_at = time.monotonic()
        if stopping:
            raise KeyboardInterrupt

    def _resume(self) -> None:
        trainer = self._trainer
        if not (self._snapshots and (latest := trainer.compute.from_leader(self._snapshots.latest))):
            return
        tensors, record = latest
        self._progress = _Progress(**record)
        trainer.loss_totals.copy_(tensors["loss_totals"])
        torch.set_rng_state(tensors["random"])
        if "card_random" in tensors and trainer.compute.device.type == "cuda":
            torch.cuda.set_rng_state(tensors["card_random"], trainer.compute.device)
        for n, (learner, best) in enumerate(zip(trainer.learners, self._best, strict=True)):
            learner.restore(under(tensors, str(n)))
            best.load_state_dict(under(tensors, f"{n}/best"))
        if trainer.compute.leads:
            console.print(f"Resuming from step {self._progress.done:,}")
        for done, figures in self._progress.validations:
            self._observer.validated(done, figures)


@contextmanager
def _stop_requests() -> Iterator[threading.Event]:
    """Hold Ctrl-C and SIGTERM back until the step is whole."""
    requested = threading.Event()
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    previous = {number: signal.signal(number, lambda *_: requested.set()) for number in numbers}
    try:
        yield requested
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
