"""Trains one slot's detector."""

from dataclasses import dataclass
from pathlib import Path

import torch
from dvclive import Live
from rich.progress import Progress, TaskID

from espalier.console import console, progress
from espalier.data.dataset import Dataset
from espalier.data.photo_store import PhotoStore
from espalier.models.checkpoint import Checkpoint
from espalier.models.detector import Detector
from espalier.models.spec import Spec
from espalier.training.images import decode_images
from espalier.training.learner import Learner
from espalier.training.loop import fit
from espalier.training.settings import AugmentSettings, TrainSettings
from espalier.training.validation import Validator
from espalier_edge.files import write_json


def run(
    train: TrainSettings,
    augment: AugmentSettings,
    spec: Path,
    photos: Path,
    train_set: Path,
    extra_set: Path,
    val_set: Path,
    checkpoint: Path,
    curves: Path,
) -> None:
    plan, store = Spec.load(spec), PhotoStore(photos)
    training, validation = Dataset.load(train_set), Dataset.load(val_set)
    torch.manual_seed(train.seed)
    if plan.starting_weights:
        detector = Checkpoint.load(spec / "start").detector
    else:
        detector = Detector(plan.recipe, len(training.classes))
    examples = training.examples(store.read) + Dataset.load(extra_set).examples(PhotoStore(extra_set).read)
    learner = Learner(detector, decode_images(examples, plan.framing), train, augment)
    validator = Validator(validation.examples(store.read), validation.classes, plan)

    size = f"{plan.framing.width}x{plan.framing.height}"
    console.print(f"Training {plan.recipe} at {size} for {learner.steps:,} steps on {learner.compute}")
    with Live(str(curves), dvcyaml=None, save_dvc_exp=False, report=None) as live, progress() as bar:
        task = bar.add_task(plan.recipe, total=learner.steps)
        fitted = fit(learner, validator, _Reporter(live, bar, task, learner.steps, training.synthetic))

    Checkpoint(fitted.detector, training.classes).save(checkpoint)
    write_json(
        checkpoint / "training.json",
        {"steps": fitted.steps_done, "best_step": fitted.best_step, "hardware": str(learner.compute)},
    )


@dataclass
class _Reporter:
    live: Live
    bar: Progress
    task: TaskID
    steps: int
    synthetic: bool

    def stepped(self, steps_done: int) -> None:
        self.bar.update(self.task, completed=steps_done)

    def validated(self, steps_done: int, figures: dict[str, float]) -> None:
        self.live.step = steps_done
        for name, value in figures.items():
            self.live.log_metric(name, value)
        self.live.make_summary()
        console.print(
            f"  step {steps_done:>6,}/{self.steps:,}  {'synthetic ' if self.synthetic else ''}"
            f"val mAP50 {figures['val/map50']:.3f}  mAP50-95 {figures['val/map50_95']:.3f}  "
            f"{figures['train/images_per_second']:,.0f} images/s"
        )
