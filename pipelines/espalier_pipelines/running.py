"""`espalier run`: pin what varies, build with DVC, then release."""

import importlib
import shutil
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from espalier.data.sources.opening import open_source
from espalier.models.weights import place_of
from espalier.search.settings import BASELINE, SEARCH_SLOTS
from espalier.stages.outcome import failure_in
from espalier_edge.errors import InputError
from espalier_edge.files import read_json, write_json
from espalier_pipelines.budget import budgeted
from espalier_pipelines.dvc_driver import dvc
from espalier_pipelines.execution import execute, project_folders
from espalier_pipelines.graph import BUILD, RELEASE, STORE, location
from espalier_pipelines.preflight import data_digest, preflight, warm_start_for
from espalier_pipelines.project import Project
from espalier_pipelines.settings import PARAMS_FILE, Settings, read_document

SET_ASIDE_PARAMS = Path("params.before-compare.yaml")

_LAST_DATA = STORE / "last-data.json"


def run(project: Project, changes: Mapping[str, Any], budget_seconds: float | None = None) -> dict[str, Any]:
    """Run both halves of the graph, and return the summary."""
    with opened(project, changes, budget_seconds):
        settings = project.settings()
        registry, digest = preflight(settings), data_digest(settings)
        new_data = _LAST_DATA.exists() and read_json(_LAST_DATA) != digest
        pins = _fetched_weights(settings)
        start = registry.index().find(settings.warm_start or "")
        if "warm_start" not in changes and (new_data or (start and registry.index().blocking(start.weights))):
            pins["warm_start"] = warm_start_for(registry)
        unbudgeted = set(settings.recipes) - {*SEARCH_SLOTS, *settings.budget.steps}
        again = (
            settings.budget.seconds if (new_data or pins or changes or unbudgeted) and "budget" not in changes else None
        )
        settings = pinned(project, pins, budget_seconds or again)
        write_json(_LAST_DATA, digest)
        with ThreadPoolExecutor(1) as meanwhile:
            # Loading these takes as long as DVC takes to find nothing changed.
            meanwhile.map(importlib.import_module, [stage.module for stage in RELEASE])
            build(settings)
        for stage in RELEASE:
            execute(stage, settings, project_folders(stage, settings.recipes))
        return dict(read_json(location("summary") / "summary.json"))


@contextmanager
def opened(project: Project, changes: Mapping[str, Any], budget_seconds: float | None) -> Iterator[None]:
    """Work in the project, made if need be, with these changes stored."""
    if budget_seconds and (changes.get("train.steps") or changes.get("train.epochs")):
        raise InputError("--budget sets the steps itself. Give either it, or train.steps or train.epochs.")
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
    """Store these changes too, and the budget as numbers of steps."""
    settings = project.prepare(changes)
    return project.prepare(budgeted(settings, budget_seconds)) if budget_seconds else settings


def build(settings: Settings, *targets: str) -> None:
    """DVC keeps a failure as it keeps any result, but its cause, such as lack of memory, may have passed."""
    made = {location(name, slot) for stage in BUILD for name in stage.outputs for slot in settings.recipes}
    failed = [folder for folder in made if failure_in(folder)]
    for folder in failed:
        shutil.rmtree(folder)
    dvc(Path(), "repro", *["--no-run-cache"] * bool(failed), *targets)


def _fetched_weights(settings: Settings) -> dict[str, Any]:
    """A `weights` entry of null declines them."""
    name, mentioned = settings.search.baseline, read_document(Path(PARAMS_FILE)).get("weights") or {}
    wanted = BASELINE in settings.recipes and name not in mentioned and place_of(name).exists()
    return {f"weights.{name}": str(place_of(name))} if wanted else {}
