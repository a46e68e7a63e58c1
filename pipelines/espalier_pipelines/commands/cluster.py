"""Commands for Kubeflow."""

from pathlib import Path
from typing import Annotated

import typer

from espalier_pipelines.commands.common import Assignments, ProjectFolder

app = typer.Typer(help="The same graph on Kubeflow Pipelines.", no_args_is_help=True)


@app.command("compile")
def compile_(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE")] = Path("pipeline.yaml"),
    image: Annotated[str | None, typer.Option(help="A container image that holds Espalier.")] = None,
    project: ProjectFolder = None,
    assignments: Assignments = None,
) -> None:
    """Write the pipeline, with the project's settings as its defaults."""
    from espalier_pipelines.kubeflow_pipeline import DEFAULT_IMAGE, compile_pipeline
    from espalier_pipelines.project import Project
    from espalier_pipelines.settings import parse_assignments

    place = Project.at(project).require() if project else Project.at(None)
    compile_pipeline(place.settings(parse_assignments(assignments or [])), image or DEFAULT_IMAGE, output)
    print(output)
