"""Fits a brief to the training photos, and refuses now what could only fail after hours of training."""

import shutil
from pathlib import Path

import torch

from espalier.compression.distillation import Distiller, UnfitTeacherError
from espalier.compression.pruning import UnreachableTargetError, prune
from espalier.compression.settings import CompressSettings, Distillation, Phase
from espalier.console import console
from espalier.data.dataset import Dataset
from espalier.data.photo_store import PhotoStore
from espalier.models.checkpoint import Checkpoint, digest_of
from espalier.models.classes import with_classes
from espalier.models.designs import Plugin, Stock
from espalier.models.detector import Detector
from espalier.models.framing import framing_for
from espalier.models.pretrained import started_from
from espalier.models.spec import Spec, spec_for
from espalier.outcome import MODEL, TRAINED_ON_FILE
from espalier.recipes import Recipe
from espalier.stages.briefs import Brief
from espalier.stages.course import GIVEN, Course
from espalier_edge.errors import InputError
from espalier_edge.files import read_json, sha256_of

# Keeps each phase from replaying the batches of the one before.
_SEED_STRIDE = 1_000_003


def courses_for(
    slot: str,
    brief: Brief,
    compress: CompressSettings,
    outside: Path,
    whole: Dataset,
    training: Dataset,
    photos: Path,
    folders: dict[str, Path],
) -> dict[str, Course]:
    """By stage. The checkpoints that they start from or learn from are put in their folders."""
    recipe, model, classes = brief.recipe, brief.model, training.classes
    examples, weights = training.examples(PhotoStore(photos).read), outside / f"{slot}.pt"
    torch.manual_seed(0)
    student, start = Detector(recipe.detector, len(classes)), folders["train_course"] / GIVEN
    if not brief.framing and model.side % student.input_multiple:
        raise InputError(f"{slot} cannot take model.size = {model.side}. Use a multiple of {student.input_multiple}.")
    framing = brief.framing or framing_for(model, examples, student.input_multiple)
    spec = spec_for(brief.title, framing, model, examples, classes)

    if brief.start:
        if leaked := _held_out_seen_by(brief.start, whole):
            console.print(f"The champion trained on {leaked} of today's val and test photos, so it is not trained on.")
            return {}
        shutil.copytree(brief.start, start)
        student = with_classes(Checkpoint.load(start / "checkpoint"), classes)
        spec.starting_weights = digest_of(start / "checkpoint")
    elif weights.exists() and isinstance(recipe.detector, Stock):
        origin = f"weights.{slot}: {read_json(outside / 'origins.json')[slot]}"
        student, spec.starting_weights = started_from(weights, origin, recipe.detector, classes), sha256_of(weights)
    if spec.starting_weights:
        Checkpoint(student, classes).save(start / "checkpoint")

    for name, step in recipe.distillations().items():
        given = brief.teachers.get(name)
        _check_teacher(f"variants.{slot}.{name}", recipe, step, Checkpoint(student, classes), given)
        if given and (leaked := _held_out_seen_by(given, whole)):
            raise InputError(
                f"variants.{slot}.{name}.teacher_checkpoint trained on {leaked} of this project's val and test photos, "
                "or on their copies, which would flatter its student. Set it to null, to have a teacher trained here."
            )
        if given:
            shutil.copytree(given, folders[f"{name}_course"] / GIVEN)
    if recipe.prune and not recipe.prune.latency_ms:
        try:
            prune(student, recipe.prune, framing.width, framing.height)
        except UnreachableTargetError as error:
            raise InputError(f"{slot} cannot be pruned that far: {error}, in variants.{slot}.") from error
    return _courses(brief, spec, compress, read_json(outside / "plugins.json"))


def _check_teacher(setting: str, recipe: Recipe, step: Distillation, student: Checkpoint, given: Path | None) -> None:
    if given:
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


def _held_out_seen_by(model: Path, whole: Dataset) -> int:
    listed, images = model / TRAINED_ON_FILE, whole.images
    groups_seen = images.loc[images["photo"].isin(read_json(listed) if listed.exists() else []), "group"]
    return int((images["group"].isin(groups_seen) & images["split"].isin(["val", "test"])).sum())


def _courses(brief: Brief, spec: Spec, compress: CompressSettings, digests: dict[str, str]) -> dict[str, Course]:
    recipe, courses = brief.recipe, {}
    first = Course(spec=spec, schedule=recipe.schedule, steps=brief.steps, length=brief.length, seed=recipe.seed)

    def later(phase: Phase, number: int, **parts: object) -> Course:
        timing = {"mosaic_until": phase.mosaic_until, "length": compress.length or phase.length}
        return first.model_copy(update={"seed": recipe.seed + number * _SEED_STRIDE, **timing, **parts})

    teachers = {design: f"{n}-{design.title}" for n, design in enumerate(recipe.teachers(), 1)}
    for stage, named in (("train", {recipe.detector: MODEL}), ("teacher", teachers)):
        if named:
            plugins = {design.name: digests.get(design.name, "") for design in named if isinstance(design, Plugin)}
            designs = {name: design for design, name in named.items()}
            courses[stage] = first.model_copy(update={"designs": designs, "plugins": plugins})
    for number, (name, step) in enumerate(recipe.distillations().items(), 1):
        teacher = None if step.teacher_checkpoint else teachers[recipe.teacher_of(step)]
        courses[name] = later(step, number, distillation=step, teacher=teacher, control=compress.control)
    if recipe.prune:
        courses["sparsify"] = later(recipe.prune.sparsity, 3, sparsity=recipe.prune.sparsity)
        courses["prune"] = later(recipe.prune.recovery, 4, pruning=recipe.prune)
    return courses
