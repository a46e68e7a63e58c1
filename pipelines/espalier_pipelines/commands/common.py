"""Options that the commands share, and the project and settings that they name."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from espalier_edge.errors import InputError

if TYPE_CHECKING:
    from espalier.registry.registry import Registry
    from espalier_pipelines.project import Project
    from espalier_pipelines.settings import Settings

DATA_HELP = "Labelled photos: a folder, a zip or an s3:// prefix. Several are merged."
BUDGET_HELP = "How long the run may take, as in 90s, 15m or 1h30m."

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document; progress goes to standard error.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", "-S", metavar="KEY=VALUE", help="Change a setting. May be repeated."),
]
ProjectFolder = Annotated[
    Path | None,
    typer.Option(
        "--project",
        metavar="DIR",
        help="The project. By default this folder if it is one, or ./espalier-project.",
    ),
]
ProjectData = Annotated[list[str] | None, typer.Argument(help=f"{DATA_HELP} By default the project's.")]
Budget = Annotated[str | None, typer.Option(help=BUDGET_HELP)]
Recipes = Annotated[list[str] | None, typer.Option(metavar="NAME", help="A candidate. May be repeated.")]
Reason = Annotated[str, typer.Option(help="Kept in the history.")]


def changes_from(project: Project | None, data: list[str] | None, assignments: list[str] | None) -> dict[str, Any]:
    """The settings that a command line changes. Its paths are relative to where it was typed, not to the project."""
    from espalier_pipelines.params import parse_assignments

    changes = parse_assignments(assignments or [])
    if data:
        changes["data.source"] = data if len(data) > 1 else data[0]
    return project.with_portable_paths(changes) if project else changes


def registry_of(
    folder: Path | None, assignments: list[str] | None = None, needs_project: bool = True
) -> tuple[Registry, Settings]:
    from espalier.registry.registry import Registry
    from espalier_pipelines.project import Project

    project = Project.at(folder).require() if needs_project else Project.if_any(folder)
    settings = project.settings(changes_from(project, None, assignments))
    return Registry(settings.registry.model_copy(update={"store": project.locate(settings.registry.store)})), settings


def project_and_changes(
    folder: Path | None, data: list[str] | None, assignments: list[str] | None
) -> tuple[Project, dict[str, Any]]:
    """For the commands that train, and make their project if need be."""
    from espalier_pipelines.project import Project

    project = Project.at(folder)
    changes = changes_from(project, data, assignments)
    if "data.source" not in changes and not project.exists() and not project.resolve("data/raw").exists():
        raise InputError(f"{project.folder} is not a project yet. Name your photos: `espalier run DATA`.")
    return project, changes
