"""How long a training step takes on this machine."""

import gc
import time
from collections.abc import Sequence

import torch

from espalier.data.examples import Example, spread
from espalier.models.detector import Detector
from espalier.training.device import Compute
from espalier.training.images import decode_images
from espalier.training.schedule import schedule_for
from espalier.training.settings import AugmentSettings, TrainSettings
from espalier.training.trainer import Trainer
from espalier_edge.views import Framing

_PHOTOS = 64
_SECONDS = 2.5
# The first steps are slow: on a CPU while the heap grows, and on a card until each label length is captured.
_WARM_UP_STEPS = {"cpu": 4, "cuda": 50}


def step_seconds(
    detector: Detector,
    framing: Framing,
    examples: Sequence[Example],
    settings: TrainSettings,
    augment: AugmentSettings,
) -> float:
    """Several processes are timed as one of them, with its part of the batch."""
    compute = Compute.chosen_by(settings)
    settings = settings.suited_to(detector.design.family, compute.device.type == "cuda")
    count = sum(len(framing.views(example.width, example.height)) for example in examples)
    batch = schedule_for(settings, [detector], (framing.width, framing.height), count, compute).batch
    alone = {"batch": batch // compute.processes, "processes": 1, "threads": compute.threads, "compile": False}
    endless = settings.model_copy(update=alone | {"steps": 10**7, "epochs": None})
    images = decode_images(spread(examples, _PHOTOS), framing)
    seconds = timed_step(Trainer([detector], images, endless, augment), _SECONDS)
    # This process outlives the stages, which need the card's memory.
    gc.collect()
    torch.cuda.empty_cache()
    return seconds


def timed_step(trainer: Trainer, seconds: float, warm_up: int | None = None) -> float:
    """The mean time of a step, over about this long, after warming up."""
    warm_up = warm_up or _WARM_UP_STEPS[trainer.compute.device.type]
    started = 0.0
    for done in trainer.run(range(trainer.schedule.steps)):
        if done == warm_up:
            trainer.loss_totals.cpu()  # waits for the device
            started = time.perf_counter()
        elif done > warm_up and time.perf_counter() - started > seconds:
            break
    trainer.loss_totals.cpu()
    return (time.perf_counter() - started) / (done - warm_up)
