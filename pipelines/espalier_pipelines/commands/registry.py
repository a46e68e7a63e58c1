"""Commands on the registry."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from espalier_edge.errors import InputError
from espalier_pipelines.commands.common import AsJson, ProjectFolder, print_json, print_table

if TYPE_CHECKING:
    from espalier.registry.registry import Entry

app = typer.Typer(help="The registered models.", no_args_is_help=True)


@app.command("list")
def list_versions(project: ProjectFolder = None, as_json: AsJson = False) -> None:
    """List the versions, oldest first."""
    rows = [_summary(entry) for entry in _entries(project)]
    if as_json:
        print_json(rows)
        return
    print_table(
        ["version", "recipe", "verdict", "mAP50", "mAP50-95", "ms", ""],
        (
            [
                *(row[key] for key in ("version", "recipe", "verdict", "map50", "map50_95", "latency_ms")),
                " ".join(mark for mark in ("champion", "synthetic") if row[mark]),
            ]
            for row in rows
        ),
    )


@app.command()
def show(
    version: Annotated[int | None, typer.Argument(help="By default the champion.")] = None,
    project: ProjectFolder = None,
) -> None:
    """Print a version's scores, decisions and lineage, as JSON."""
    for entry in _entries(project):
        if entry.version == version or (version is None and entry.champion):
            print_json(_summary(entry) | {"decisions": entry.decisions, "lineage": entry.bundle.manifest.lineage})
            return
    wanted = "champion" if version is None else f"version {version}"
    raise InputError(f"The registry has no {wanted}. `espalier registry list` shows what it has.")


def _entries(folder: Path | None) -> list[Entry]:
    import contextlib

    from espalier.registry.registry import Registry
    from espalier_pipelines.project import Project

    project = Project.at(folder).require()
    with contextlib.chdir(project.folder):
        return Registry(project.settings().registry).entries()


def _summary(entry: Entry) -> dict[str, Any]:
    bundle, decision = entry.bundle, entry.decisions[-1]
    return {
        "version": entry.version,
        "champion": entry.champion,
        "recipe": bundle.manifest.recipe,
        "verdict": decision["verdict"],
        "map50": decision["test"]["map50"],
        "map50_95": decision["test"]["map50_95"],
        "latency_ms": bundle.manifest.metrics["latency"]["median_ms"],
        "synthetic": bundle.manifest.synthetic,
        "bundle": str(bundle.path),
    }
