"""Commands for Kubeflow."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from espalier_edge.errors import InputError
from espalier_pipelines.commands.common import Assignments, ProjectFolder

if TYPE_CHECKING:
    from espalier_pipelines.settings import Settings

app = typer.Typer(help="The same graph on Kubeflow Pipelines.", no_args_is_help=True)


@app.command("compile")
def compile_(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE")] = Path("pipeline.yaml"),
    project: ProjectFolder = None,
    assignments: Assignments = None,
) -> None:
    """Write the pipeline, with the project's settings as its defaults."""
    from espalier_edge.files import write_text
    from espalier_pipelines.cluster.pipeline import build_pipeline, compiled

    write_text(output, compiled(build_pipeline(_settings(project, assignments))))
    print(output)


@app.command()
def submit(
    project: ProjectFolder = None,
    assignments: Assignments = None,
    afresh: Annotated[bool, typer.Option("--afresh", help="Run every step, even if nothing has changed.")] = False,
) -> None:
    """Start a run, and print its id."""
    from espalier_pipelines.cluster.submitting import submit

    print(submit(_settings(project, assignments), afresh))


@app.command()
def schedule(
    cron: Annotated[str | None, typer.Argument(help="In UTC, as in '0 2 * * *'.")] = None,
    project: ProjectFolder = None,
    assignments: Assignments = None,
    off: Annotated[bool, typer.Option("--off", help="Remove the schedule.")] = False,
) -> None:
    """Run on a schedule, with the settings as they are now. Replaces the project's last schedule."""
    from espalier_pipelines.cluster.submitting import schedule

    if bool(cron) == off:
        raise InputError("Give either a schedule, as in '0 2 * * *', or --off.")
    print(schedule(_settings(project, assignments), cron) or "The project has no schedule now.")


def _settings(project: Path | None, assignments: list[str] | None) -> Settings:
    from espalier_pipelines.params import parse_assignments
    from espalier_pipelines.project import Project

    return Project.if_any(project).settings(parse_assignments(assignments or []))
