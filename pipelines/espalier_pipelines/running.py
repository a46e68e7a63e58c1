"""`espalier run`: pin what varies, build with DVC, then release."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from espalier.data.sources.opening import open_source
from espalier.stages.outcome import failure_in
from espalier_edge.errors import InputError
from espalier_edge.files import read_json
from espalier_pipelines.budget import steps_within, timings_for
from espalier_pipelines.dvc_driver import dvc
from espalier_pipelines.execution import execute, project_folders
from espalier_pipelines.graph import BUILD, RELEASE, location
from espalier_pipelines.project import Project
from espalier_pipelines.settings import Settings


def run(project: Project, changes: Mapping[str, Any], budget_seconds: float | None = None) -> dict[str, Any]:
    """Run both halves of the graph, and return the summary."""
    if budget_seconds and (changes.get("train.steps") or changes.get("train.epochs")):
        raise InputError("--budget sets train.steps itself. Give either it, or train.steps or train.epochs.")
    for source in project.settings(changes).data.sources:
        open_source(project.locate(source)).names  # noqa: B018 (raises before a project is made)
    if not (project.folder / ".dvc").exists():
        project.prepare(changes)

    with project.entered():
        settings = project.prepare(changes)
        if budget_seconds:
            settings = project.prepare({"train.steps": steps_within(budget_seconds, timings_for(settings))})
        _retry_failures(settings)
        dvc(Path(), "repro", "--quiet")
        for stage in RELEASE:
            execute(stage, settings, project_folders(stage, settings.recipes))
        return dict(read_json(location("report") / "summary.json"))


def _retry_failures(settings: Settings) -> None:
    """DVC keeps a slot's failure as it keeps any result, but its cause, such as lack of memory, may have passed."""
    failed = [
        f"{stage.name}@{slot}"
        for stage in BUILD
        for slot in settings.recipes
        if stage.per_slot and failure_in(location(stage.outputs[0], slot))
    ]
    if failed:
        dvc(Path(), "repro", "--quiet", "augment", "plan")
        dvc(Path(), "repro", "--quiet", "--force", "--single-item", *failed)
