"""Trains one slot's detector, going on from a snapshot if this very run was broken off."""

import hashlib
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import torch
from dvclive import Live
from pydantic import validate_call

from espalier.console import console, progress
from espalier.data.dataset import Dataset
from espalier.data.photo_store import PhotoStore
from espalier.fingerprint import fingerprint
from espalier.models.checkpoint import Checkpoint
from espalier.models.detector import Detector
from espalier.models.spec import Spec
from espalier.training.device import Compute
from espalier.training.images import decode_images
from espalier.training.loop import Figures, Observer, fit
from espalier.training.processes import process_group, run_in_processes
from espalier.training.settings import AugmentSettings, ResumeSettings, TrainSettings
from espalier.training.snapshots import Snapshots
from espalier.training.trainer import Trainer
from espalier.training.validation import Validator
from espalier_edge.files import write_json

_MODULE = "espalier.stages.train"


@validate_call
def run(
    train: TrainSettings,
    augment: AugmentSettings,
    resume: ResumeSettings,
    spec: Path,
    photos: Path,
    train_set: Path,
    extra_set: Path,
    val_set: Path,
    checkpoint: Path,
    curves: Path,
) -> None:
    if train.processes > 1 and not torch.distributed.is_initialized():
        arguments = dict(locals())
        Compute.chosen_by(train)  # too few cards is bad input, and is said once
        run_in_processes(train.processes, _MODULE, arguments)
        return

    plan, store, scratch = Spec.load(spec), PhotoStore(photos), Path(resume.folder).expanduser()
    training, extras, validation = map(Dataset.load, (train_set, extra_set, val_set))
    scratch.mkdir(parents=True, exist_ok=True)
    images = decode_images(
        training.examples(store.read) + extras.examples(PhotoStore(extra_set).read), plan.framing, scratch
    )
    validator = Validator(validation.examples(store.read), validation.classes, plan, scratch)
    torch.manual_seed(train.seed)
    if plan.starting_weights:
        detector = Checkpoint.load(spec / "start").detector
    else:
        detector = Detector(plan.recipe, len(training.classes))
    trainer = Trainer([detector], images, train, augment)

    identity = [
        fingerprint(_MODULE),
        trainer.schedule.batch,
        *(settings.model_dump_json() for settings in (train, augment, plan)),
        *(dataset.hash() for dataset in (training, extras, validation)),
    ]
    name = f"{plan.recipe}-{hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]}"
    snapshots = Snapshots(scratch / name, resume.seconds)
    if not trainer.compute.leads:
        fit(trainer, validator, Observer(), snapshots)
        return

    with _reporting(plan, trainer, curves, training.synthetic) as observer:
        (fitted,) = fit(trainer, validator, observer, snapshots)
    Checkpoint(fitted.detector, training.classes).save(checkpoint)
    write_json(
        checkpoint / "training.json",
        {
            "steps": fitted.steps_done,
            "best_step": fitted.best_step,
            "batch": trainer.schedule.batch,
            "hardware": str(trainer.compute),
        },
    )
    snapshots.discard()


@contextmanager
def _reporting(plan: Spec, trainer: Trainer, curves: Path, synthetic: bool) -> Iterator[Observer]:
    steps, size = trainer.schedule.steps, f"{plan.framing.width}x{plan.framing.height}"
    console.print(f"Training {plan.recipe} at {size} for {steps:,} steps on {trainer.compute}")
    with Live(str(curves), dvcyaml=None, save_dvc_exp=False, report=None) as live, progress() as bar:
        task = bar.add_task(plan.recipe, total=steps)

        def validated(steps_done: int, figures: list[Figures]) -> None:
            (own,) = figures
            live.step = steps_done
            # A full disk must not end a run whose weights are still sound.
            with suppress(OSError):
                for name, value in own.items():
                    live.log_metric(name, value)
                live.make_summary()
            console.print(
                f"  step {steps_done:>6,}/{steps:,}  {'synthetic ' * synthetic}val mAP50 {own['val/map50']:.3f}  "
                f"mAP50-95 {own['val/map50_95']:.3f}  {own['train/images_per_second']:,.0f} images/s"
            )

        yield Observer(lambda steps_done: bar.update(task, completed=steps_done), validated)


if __name__ == "__main__":  # one of torchrun's processes
    _arguments = json.loads(sys.argv[1])
    with suppress(KeyboardInterrupt), process_group(Compute.chosen_by(TrainSettings(**_arguments["train"]))):
        run(**_arguments)
        sys.exit(0)
    sys.exit(1)
