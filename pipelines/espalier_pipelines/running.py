"""`espalier run`: pin what varies, build with DVC, then release."""

import importlib
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from espalier.console import console
from espalier.data.sources.opening import open_source
from espalier.models.weights import place_of
from espalier.outcome import failure_in
from espalier.registry.index import Index
from espalier.search.settings import BASELINE, SEARCH_SLOTS
from espalier.stages.snapshot import sources_hashed
from espalier_edge.errors import InputError
from espalier_edge.files import digest_of_json, read_json, write_json, write_text
from espalier_pipelines.budget import budgeted
from espalier_pipelines.dvc_driver import dvc
from espalier_pipelines.dvc_pipeline import LOCK_FILE
from espalier_pipelines.execution import execute, project_folders
from espalier_pipelines.graph import BUILD, RELEASE, SUMMARY_FILE, location
from espalier_pipelines.params import as_yaml, read_document
from espalier_pipelines.preflight import data_digest, preflight, warm_start_for
from espalier_pipelines.project import Project
from espalier_pipelines.settings import PARAMS_FILE, Settings
from espalier_pipelines.timings import Timings

SET_ASIDE_PARAMS = Path("params.before-compare.yaml")

# Beside the settings, for git to keep: a clone must be able to tell that its data or settings have changed.
_LAST_RUN = Path("last-run.json")
_SHARED_OUT = {"steps", "finalists", "screens"}


def run(project: Project, changes: Mapping[str, Any], budget_seconds: float | None = None) -> dict[str, Any]:
    """Run both halves of the graph, and return the summary."""
    earlier = _sources_so_far(project)
    with opened(project, changes, budget_seconds):
        settings = project.prepare(changes)
        if dropped := [source for source in earlier if source not in settings.data.sources]:
            console.print(
                f"The data no longer includes {', '.join(dropped)}. To add a batch, name the earlier ones too."
            )
        index = preflight(settings).index()
        with sources_hashed(settings.data) as digests, ThreadPoolExecutor(1) as meanwhile:
            settings = _settled(project, changes, budget_seconds, index, data_digest(settings.data, digests))
            # Loading these takes as long as DVC takes to find nothing changed.
            meanwhile.map(importlib.import_module, [stage.module for stage in RELEASE])
            build(settings)
        Timings(settings).record_trained_baseline()
        for stage in RELEASE:
            execute(stage, settings, project_folders(stage, settings.recipes))
        return dict(read_json(SUMMARY_FILE))


@contextmanager
def opened(project: Project, changes: Mapping[str, Any], budget_seconds: float | None) -> Iterator[None]:
    """Work in the project, made with these changes if need be."""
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
        yield


def pinned(project: Project, changes: Mapping[str, Any], budget_seconds: float | None) -> Settings:
    """Store these changes, and the budget as numbers of steps. Figures of the user's own outrank the budget's."""
    settings = project.prepare(changes)
    if not budget_seconds:
        return settings
    shared_out = tuple(f"budget.{name}" for name in _SHARED_OUT)
    own_figures = {key: value for key, value in changes.items() if key.startswith(shared_out)}
    return project.prepare(budgeted(settings, budget_seconds) | own_figures)


def build(settings: Settings, *targets: str) -> None:
    """DVC keeps a failure as it keeps any result, but its cause, such as lack of memory, may have passed."""
    failed = {
        stage.name + f"@{slot}" * stage.per_slot
        for stage in BUILD
        for slot in settings.recipes
        if failure_in(*(location(name, slot) for name in stage.outputs))
    }
    # Even with no run cache, DVC restores the outputs that its lock file lists.
    if failed and (lock := read_document(LOCK_FILE)):
        lock["stages"] = {name: entry for name, entry in lock["stages"].items() if name not in failed}
        write_text(LOCK_FILE, as_yaml(lock))
    dvc(Path(), "repro", *["--no-run-cache"] * bool(failed), *targets)


def _sources_so_far(project: Project) -> list[str]:
    """Empty if the settings have a mistake, which this run's changes may correct."""
    with suppress(InputError):
        return project.settings().data.sources if (project.folder / _LAST_RUN).exists() else []
    return []


def _settled(
    project: Project, changes: Mapping[str, Any], budget_seconds: float | None, index: Index, data: str
) -> Settings:
    """Pin the starting weights. The last budget is shared out again if anything that it rests on has changed."""
    settings, last = project.settings(), read_json(_LAST_RUN) if _LAST_RUN.exists() else {}
    new_data = last.get("data", data) != data
    pins = _fetched_weights(settings)
    warm_start = warm_start_for(index, settings.warm_start, new_data)
    if "warm_start" not in changes and warm_start != settings.warm_start:
        pins["warm_start"] = warm_start
    unbudgeted = set(settings.recipes) - {*SEARCH_SLOTS, *settings.budget.steps}
    edited = last.get("settings") != _digest(settings) and not (settings.train.steps or settings.train.epochs)
    if (new_data or pins or unbudgeted or edited) and "budget" not in changes:
        budget_seconds = budget_seconds or settings.budget.seconds
    settings = pinned(project, {**changes, **pins}, budget_seconds)
    write_json(_LAST_RUN, {"data": data, "settings": _digest(settings)})
    return settings


def _digest(settings: Settings) -> str:
    return digest_of_json(settings.model_dump(mode="json", exclude_defaults=True, exclude={"budget": _SHARED_OUT}))


def _fetched_weights(settings: Settings) -> dict[str, Any]:
    """A `weights` entry of null declines them."""
    name, mentioned = settings.search.baseline, read_document(Path(PARAMS_FILE)).get("weights") or {}
    wanted = BASELINE in settings.recipes and name not in mentioned and place_of(name).exists()
    return {f"weights.{name}": str(place_of(name))} if wanted else {}
