"""Fits a slot's recipe to the training photos, and refuses now what could only fail after hours of training."""

import shutil
from pathlib import Path

import torch

from espalier.compression.distillation import Distiller, UnfitTeacherError
from espalier.compression.pruning import UnreachableTargetError, prune
from espalier.compression.settings import CompressSettings, Distillation, Phase
from espalier.data.dataset import Dataset
from espalier.data.ledger import History
from espalier.data.photo_store import PhotoStore
from espalier.models.checkpoint import Checkpoint
from espalier.models.designs import Plugin, Stock
from espalier.models.detector import Detector
from espalier.models.framing import framing_for
from espalier.models.pretrained import WeightsError, from_ultralytics
from espalier.models.settings import ModelSettings
from espalier.models.spec import Spec, detection_cap
from espalier.recipes import Recipe, recipe_named
from espalier.stages.course import GIVEN, Course
from espalier.stages.outcome import MODEL, mark_skipped
from espalier_edge.errors import InputError
from espalier_edge.files import read_json, sha256_of

# Keeps each phase from replaying the batches of the one before.
_SEED_STRIDE = 1_000_003


def run(
    slot: str,
    model: ModelSettings,
    variants: dict[str, Recipe],
    compress: CompressSettings,
    outside: Path,
    history: Path,
    version: Path,
    photos: Path,
    train_set: Path,
    **folders: Path,
) -> None:
    recipe, dataset = recipe_named(slot, variants), Dataset.load(train_set)
    examples, weights = dataset.examples(PhotoStore(photos).read), outside / f"{slot}.pt"
    torch.manual_seed(0)
    student = Detector(recipe.detector, len(dataset.classes))
    if model.size % student.input_multiple:
        raise InputError(f"{slot} cannot take model.size = {model.size}. Use a multiple of {student.input_multiple}.")
    spec = Spec(
        recipe=slot,
        framing=framing_for(model, examples, student.input_multiple),
        iou=model.iou,
        max_detections=detection_cap(examples),
        starting_weights=sha256_of(weights) if weights.exists() else None,
    )

    if weights.exists() and isinstance(recipe.detector, Stock):
        try:
            student = from_ultralytics(weights, recipe.detector, dataset.classes)
        except WeightsError as error:
            origin = read_json(outside / "origins.json")[slot]
            raise InputError(f"weights.{slot}: {origin} cannot be used: {error}") from error
        Checkpoint(student, dataset.classes).save(folders["train_course"] / GIVEN / "checkpoint")
    for name, step in recipe.distillations().items():
        given = outside / f"{slot}.{name}"
        _check_teacher(f"variants.{slot}.{name}", recipe, step, Checkpoint(student, dataset.classes), given)
        if given.exists():
            _check_unseen(f"variants.{slot}.{name}", given, History(history), version)
            shutil.copytree(given, folders[f"{name}_course"] / GIVEN)
    if recipe.prune and not recipe.prune.latency_ms:
        try:
            prune(student, recipe.prune, spec.framing.width, spec.framing.height)
        except UnreachableTargetError as error:
            raise InputError(f"{slot} cannot be pruned that far: {error}, in variants.{slot}.") from error

    courses = _courses(recipe, spec, compress, read_json(outside / "plugins.json"))
    for name, folder in folders.items():
        if course := courses.get(name.removesuffix("_course")):
            course.save(folder)
        else:
            mark_skipped(folder)


def _check_teacher(setting: str, recipe: Recipe, step: Distillation, student: Checkpoint, given: Path) -> None:
    if given.exists():
        teacher = Checkpoint.load(given / "checkpoint")
    else:
        teacher = Checkpoint(Detector(recipe.teacher_of(step), len(student.classes)), student.classes)
    try:
        if teacher.classes != student.classes:
            raise UnfitTeacherError(f"it has the classes {teacher.classes}, not {student.classes}")
        Distiller(student.detector, teacher.detector, step)
    except UnfitTeacherError as error:
        name = step.teacher_checkpoint or teacher.detector.design.title
        raise InputError(f"{setting}: {name} cannot teach this student: {error}. Name another teacher.") from error


def _check_unseen(setting: str, teacher: Path, history: History, version: Path) -> None:
    if (listed := teacher / "trained_on.json").exists():
        images = history.dataset(read_json(version / "version.json")["hash"]).images
        groups_seen = images.loc[images["photo"].isin(read_json(listed)), "group"]
        if leaked := (images["group"].isin(groups_seen) & images["split"].isin(["val", "test"])).sum():
            raise InputError(
                f"{setting}.teacher_checkpoint trained on {leaked} of this project's val and test photos, or on their "
                "copies, which would flatter its student. Set it to null, to have a teacher trained here."
            )


def _courses(recipe: Recipe, spec: Spec, compress: CompressSettings, digests: dict[str, str]) -> dict[str, Course]:
    first = Course(spec=spec, schedule=recipe.schedule, seed=recipe.seed)
    courses = {}

    def later(phase: Phase, number: int, **parts: object) -> Course:
        timing = {"mosaic_until": phase.mosaic_until, "length": compress.length or phase.length}
        return first.model_copy(update={"seed": recipe.seed + number * _SEED_STRIDE, **timing, **parts})

    teachers = {design: f"{n}-{design.title}" for n, design in enumerate(recipe.teachers(), 1)}
    for stage, named in (("train", {recipe.detector: MODEL}), ("teacher", teachers)):
        if named:
            plugins = {design.name: digests[design.name] for design in named if isinstance(design, Plugin)}
            designs = {name: design for design, name in named.items()}
            courses[stage] = first.model_copy(update={"designs": designs, "plugins": plugins})
    for number, (name, step) in enumerate(recipe.distillations().items(), 1):
        teacher = None if step.teacher_checkpoint else teachers[recipe.teacher_of(step)]
        courses[name] = later(step, number, distillation=step, teacher=teacher, control=compress.control)
    if recipe.prune:
        courses["sparsify"] = later(recipe.prune.sparsity, 3, sparsity=recipe.prune.sparsity)
        courses["prune"] = later(recipe.prune.recovery, 4, pruning=recipe.prune)
    return courses
