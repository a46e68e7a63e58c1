"""`espalier run`: pin what varies, build with DVC, then release."""

import importlib
import shutil
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from espalier.data.sources.opening import open_source
from espalier.registry.registry import Registry
from espalier.stages.outcome import failure_in
from espalier_edge.errors import InputError
from espalier_edge.files import read_json
from espalier_pipelines.budget import steps_within, timed_work
from espalier_pipelines.dvc_driver import dvc
from espalier_pipelines.execution import execute, project_folders
from espalier_pipelines.graph import BUILD, RELEASE, location
from espalier_pipelines.project import Project
from espalier_pipelines.settings import PARAMS_FILE, Settings

SET_ASIDE_PARAMS = Path("params.before-compare.yaml")


def run(project: Project, changes: Mapping[str, Any], budget_seconds: float | None = None) -> dict[str, Any]:
    """Run both halves of the graph, and return the summary."""
    with opened(project, changes, budget_seconds):
        settings = pinned(project, {}, budget_seconds)
        with ThreadPoolExecutor(1) as meanwhile:
            # Loading these takes as long as DVC takes to find nothing changed. An error here recurs in the gate.
            meanwhile.submit(Registry(settings.registry).entries)
            meanwhile.map(importlib.import_module, [stage.module for stage in RELEASE])
            build(settings)
        for stage in RELEASE:
            execute(stage, settings, project_folders(stage, settings.recipes))
        return dict(read_json(location("report") / "summary.json"))


@contextmanager
def opened(project: Project, changes: Mapping[str, Any], budget_seconds: float | None) -> Iterator[None]:
    """Work in the project, made if need be, with these changes stored."""
    if budget_seconds and (changes.get("train.steps") or changes.get("train.epochs")):
        raise InputError("--budget sets train.steps itself. Give either it, or train.steps or train.epochs.")
    for source in project.settings(changes).data.sources:
        open_source(project.locate(source)).names  # noqa: B018 (raises before a project is made)
    if not (project.folder / ".dvc").exists():
        project.prepare(changes)
    with project.entered():
        if SET_ASIDE_PARAMS.exists():
            raise InputError(
                f"A comparison in {project.folder} was cut off, and {PARAMS_FILE} still holds its rows. Rename "
                f"{SET_ASIDE_PARAMS}, which has your own settings, to {PARAMS_FILE}."
            )
        project.prepare(changes)
        yield


def pinned(project: Project, changes: Mapping[str, Any], budget_seconds: float | None) -> Settings:
    """Store these changes too, and the budget as a number of steps."""
    settings = project.prepare(changes)
    if budget_seconds:
        settings = project.prepare({"train.steps": steps_within(budget_seconds, timed_work(settings))})
    return settings


def build(settings: Settings, *targets: str) -> None:
    """DVC keeps a slot's failure as it keeps any result, but its cause, such as lack of memory, may have passed."""
    made = (
        location(name, slot) for stage in BUILD if stage.per_slot for name in stage.outputs for slot in settings.recipes
    )
    failed = [folder for folder in made if failure_in(folder)]
    for folder in failed:
        shutil.rmtree(folder)
    dvc(Path(), "repro", *["--no-run-cache"] * bool(failed), *targets)
