"""What every training stage does: its models learn side by side, going on from a snapshot if they were broken off.

Each model's folder gets `checkpoint/`, `curves/` and `trained_on.json`.
"""

import sys
from contextlib import suppress
from pathlib import Path

import torch
from pydantic import BaseModel

from espalier.compression.distillation import Distiller
from espalier.compression.sparsity import GroupLasso
from espalier.data.dataset import Dataset
from espalier.data.photo_store import PhotoStore
from espalier.fingerprint import fingerprint
from espalier.models.checkpoint import Checkpoint, digest_of
from espalier.models.detector import Detector
from espalier.outcome import TRAINED_ON_FILE
from espalier.stages.course import FIRST_PURPOSE, Course
from espalier.stages.curves import reporting
from espalier.training.added_term import AddedTerm
from espalier.training.device import Compute
from espalier.training.images import decode_images
from espalier.training.loop import Fitted, Observer, fit
from espalier.training.processes import process_group, run_in_processes
from espalier.training.settings import AugmentSettings, ResumeSettings, TrainSettings
from espalier.training.snapshots import Snapshots
from espalier.training.trainer import Trainer
from espalier.training.validation import Validator
from espalier_edge.files import digest_of_json, read_json, write_json

_MODULE = "espalier.stages.fitting"


class Pupil(BaseModel):
    """Both are model folders. With no `start`, it is the course's design of its name, from scratch."""

    start: Path | None = None
    teacher: Path | None = None

    def ancestors(self) -> list[Path]:
        return [folder for folder in (self.start, self.teacher) if folder]


class Job(BaseModel):
    course: Course
    pupils: dict[str, Pupil]
    output: Path
    train: TrainSettings
    augment: AugmentSettings
    resume: ResumeSettings
    photos: Path
    train_set: Path
    extra_set: Path
    val_set: Path

    def run(self) -> None:
        if self.train.processes > 1 and not torch.distributed.is_initialized():
            Compute.chosen_by(self.train)  # too few cards is bad input, and is said once
            run_in_processes(self.train.processes, _MODULE, self.model_dump_json())
        else:
            self._fit()

    def _fit(self) -> None:
        course, store, scratch = self.course, PhotoStore(self.photos), Path(self.resume.folder).expanduser()
        datasets = training, extras, validation = [*map(Dataset.load, (self.train_set, self.extra_set, self.val_set))]
        scratch.mkdir(parents=True, exist_ok=True)
        examples = training.examples(store.read) + extras.examples(PhotoStore(self.extra_set).read)
        images = decode_images(examples, course.spec.framing, scratch)
        validator = Validator(validation.examples(store.read), validation.classes, course.spec, scratch)

        mosaic = {} if course.mosaic_until is None else {"mosaic_until": course.mosaic_until}
        own: dict[str, float | None] = {"seed": self.train.seed + course.seed, **mosaic}
        budgeted = {} if self.train.steps or self.train.epochs else {"steps": course.steps}
        # A score may stall until the rate falls. Trained weights wait for that, and so does a run with a budget.
        if budgeted.get("steps") or any(pupil.start for pupil in self.pupils.values()):
            own["patience"] = None
        settings = self.train.model_copy(update=budgeted).following(course.schedule).model_copy(update=own)
        torch.manual_seed(settings.seed)
        detectors, terms = zip(*(self._ready(name, len(training.classes)) for name in self.pupils), strict=True)
        trainer = Trainer(list(detectors), images, settings, self.augment, terms, course.length)
        snapshots = Snapshots(scratch / self._identity(trainer, datasets), self.resume.seconds)
        # Sparsity costs accuracy as it takes hold, so the best on val would be the model that has had least of it.
        keep_best = not course.sparsity
        if not trainer.compute.leads:
            fit(trainer, validator, Observer(), snapshots, keep_best)
            return

        curves = [self.output / name / "curves" for name in self.pupils]
        with reporting(self._titles(), trainer, course.spec.framing, curves, training.synthetic) as observer:
            results = fit(trainer, validator, observer, snapshots, keep_best)
        for name, fitted in zip(self.pupils, results, strict=True):
            self._save(name, fitted, trainer, training)
        snapshots.discard()

    def _ready(self, name: str, classes: int) -> tuple[Detector, AddedTerm | None]:
        pupil, course = self.pupils[name], self.course
        detector = _detector_in(pupil.start) if pupil.start else Detector(course.designs[name], classes)
        if pupil.teacher and course.distillation:
            return detector, Distiller(detector, _detector_in(pupil.teacher), course.distillation)
        return detector, GroupLasso(detector, course.sparsity) if course.sparsity else None

    def _identity(self, trainer: Trainer, datasets: list[Dataset]) -> str:
        parts = [
            fingerprint(_MODULE),
            trainer.schedule.batch,
            *(each.model_dump_json() for each in (self.train, self.augment, self.course)),
            *(dataset.hash() for dataset in datasets),
            *(digest_of(folder / "checkpoint") for pupil in self.pupils.values() for folder in pupil.ancestors()),
        ]
        return f"{self.course.spec.recipe}-{digest_of_json(parts)[:16]}"

    def _titles(self) -> list[str]:
        recipe = self.course.spec.recipe
        return [f"{recipe} ({self.course.purpose(name)})".removesuffix(f" ({FIRST_PURPOSE})") for name in self.pupils]

    def _save(self, name: str, fitted: Fitted, trainer: Trainer, training: Dataset) -> None:
        pupil, folder = self.pupils[name], self.output / name
        Checkpoint(fitted.detector, training.classes).save(folder / "checkpoint")
        record = {
            "purpose": self.course.purpose(name),
            "steps": fitted.steps_done,
            "best_step": fitted.best_step,
            "batch": trainer.schedule.batch,
            "hardware": str(trainer.compute),
            "val_map50_95": fitted.val_map50_95,
        }
        for key, ancestor in (("start", pupil.start), ("teacher", pupil.teacher)):
            if ancestor and (earlier := ancestor / "checkpoint" / "training.json").exists():
                record[key] = read_json(earlier) | {"weights": digest_of(earlier.parent)}
        if pupil.teacher and self.course.teacher:  # a named teacher's score is of another project's val
            record["teacher_map50_95"] = read_json(pupil.teacher / "checkpoint" / "training.json")["val_map50_95"]
        write_json(folder / "checkpoint" / "training.json", record)
        lists = (ancestor / TRAINED_ON_FILE for ancestor in pupil.ancestors())
        inherited = {photo for path in lists if path.exists() for photo in read_json(path)}
        write_json(folder / TRAINED_ON_FILE, sorted(inherited.union(training.images["photo"])))


def _detector_in(model: Path) -> Detector:
    return Checkpoint.load(model / "checkpoint").detector


if __name__ == "__main__":  # one of torchrun's processes
    _job = Job.model_validate_json(sys.argv[1])
    with suppress(KeyboardInterrupt), process_group(Compute.chosen_by(_job.train)):
        _job.run()
        sys.exit(0)
    sys.exit(1)
