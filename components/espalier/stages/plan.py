"""Writes a course for each of a slot's training stages, or marks it skipped."""

import shutil
from pathlib import Path

from espalier.compression.settings import CompressSettings
from espalier.data.dataset import Dataset
from espalier.data.ledger import History
from espalier.models.settings import ModelSettings
from espalier.outcome import MODEL, failure_in, mark_skipped, was_skipped
from espalier.recipes import Recipe, recipe_named
from espalier.search.settings import BASELINE, CHAMPION, FINALISTS, Budget
from espalier.stages.briefs import Brief, champion_brief, finalist_brief
from espalier.stages.course import GIVEN, Course
from espalier_edge.files import read_json


def run(
    slot: str,
    model: ModelSettings,
    variants: dict[str, Recipe],
    compress: CompressSettings,
    budget: Budget,
    latency_ms: float | None,
    outside: Path,
    shortlist: Path,
    baseline_course: Path,
    baseline_model: Path,
    history: Path,
    version: Path,
    photos: Path,
    train_set: Path,
    **folders: Path,
) -> None:
    courses, brief, steps = {}, None, budget.steps.get(slot)
    stock = None if was_skipped(baseline_course) else Course.load(baseline_course)
    if slot == BASELINE:
        if failure := failure_in(baseline_model):
            raise RuntimeError(failure)
        if stock:
            shutil.copytree(baseline_model / MODEL, folders["train_course"] / GIVEN)
            courses = {"train": stock.model_copy(update={"finished": True})}
    elif slot in FINALISTS:
        teaches = stock and stock.spec.starting_weights and not failure_in(baseline_model)
        brief = finalist_brief(slot, shortlist, baseline_model if teaches else None, latency_ms)
    elif slot == CHAMPION:
        brief = champion_brief(outside, model, steps or budget.least_of_ours)
    else:
        recipe = recipe_named(slot, variants)
        given = {name: outside / f"{slot}.{name}" for name in recipe.distillations()}
        brief = Brief(
            slot, recipe, model, steps, teachers={name: each for name, each in given.items() if each.exists()}
        )

    if brief:
        from espalier.stages.planning import courses_for  # slow to import, and an empty slot needs none of it

        whole = History(history).dataset(read_json(version / "version.json")["hash"])
        courses = courses_for(slot, brief, compress, outside, whole, Dataset.load(train_set), photos, folders)
    for name, folder in folders.items():
        if course := courses.get(name.removesuffix("_course")):
            course.save(folder)
        else:
            mark_skipped(folder)
