"""Commands that make and run a project."""

import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer

from espalier_edge.errors import InputError
from espalier_pipelines.commands.common import (
    BUDGET_HELP,
    DATA_HELP,
    AsJson,
    Assignments,
    Budget,
    ProjectData,
    ProjectFolder,
    Recipes,
    changes_from,
    project_and_changes,
)
from espalier_pipelines.commands.printing import print_json


def demo(
    project: Annotated[Path | None, typer.Option(metavar="DIR", help="By default a new temporary folder.")] = None,
    budget: Annotated[str, typer.Option(help=BUDGET_HELP)] = "3m",
    as_json: AsJson = False,
) -> None:
    """Run the whole pipeline on generated photos, then roll the model out to three devices on this machine."""
    from espalier_edge.durations import parse_duration
    from espalier_pipelines.demo import demo
    from espalier_pipelines.project import Project

    seconds = parse_duration(budget)
    summary = demo(Project.at(project or Path(tempfile.mkdtemp(prefix="espalier-demo-"))), seconds)
    _print_summary(summary, as_json)
    if not as_json:
        print(f"Fleet:   {', '.join(f'{name} runs {model}' for name, model in summary['fleet'].items())}")
        print(f"Served:  counted {summary['served_counts']} in a new photo that holds {summary['true_counts']}")
        print(f"Picture: {summary['picture']}")


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    data: Annotated[list[str] | None, typer.Option(metavar="PATH", help=DATA_HELP)] = None,
    assignments: Assignments = None,
) -> None:
    """Make a project: git, DVC, params.yaml and dvc.yaml."""
    from espalier.data.sources.opening import open_source
    from espalier_pipelines.project import Project

    project = Project.at(folder)
    for location in data or []:
        open_source(location)
    settings = project.prepare(changes_from(project, data, assignments))
    if settings.data.source == "data/raw":
        project.resolve("data/raw").mkdir(parents=True, exist_ok=True)
    print(f"{project.folder} is ready, with its data in {settings.data.source}. Run `espalier run` there.")


def run(
    data: ProjectData = None,
    project: ProjectFolder = None,
    budget: Budget = None,
    recipe: Recipes = None,
    assignments: Assignments = None,
    as_json: AsJson = False,
) -> None:
    """Check the data, train, choose a winner, judge it and register it. Makes the project if need be."""
    from espalier_edge.durations import parse_duration
    from espalier_pipelines.running import run

    place, changes = project_and_changes(project, data, assignments)
    changes |= {"recipes": recipe} if recipe else {}
    _print_summary(run(place, changes, None if budget is None else parse_duration(budget)), as_json)


def report(project: ProjectFolder = None, as_json: AsJson = False) -> None:
    """Show the result of the last `espalier run`, and where its report is."""
    from espalier_edge.files import read_json
    from espalier_pipelines.graph import SUMMARY_FILE
    from espalier_pipelines.project import Project

    folder = Project.at(project).require().folder
    summary = folder / SUMMARY_FILE
    if not summary.exists():
        raise InputError(f"No run has finished in {folder}. Start one with `espalier run`.")
    _print_summary(read_json(summary), as_json)


def gc(
    project: ProjectFolder = None,
    days: Annotated[float, typer.Option(min=0, help="Keep snapshots and caches written within this many days.")] = 7,
) -> None:
    """Free disk space: old snapshots, old caches, and results that no commit or experiment holds."""
    from espalier_pipelines.cleaning import clean
    from espalier_pipelines.project import Project

    for what, freed in clean(Project.at(project).require(), days).items():
        print(f"{what}: {freed / 1e6:,.1f} MB freed")


def _print_summary(summary: dict[str, Any], as_json: bool) -> None:
    from espalier_edge.latency import where_measured

    if as_json:
        print_json(summary)
        return
    print(f"Verdict: {summary['verdict']}. {summary['reason']}")
    print(
        f"Winner:  {summary['recipe']} as {summary['step']}, version {summary['version']}: "
        f"mAP50 {summary['map50']:.3f} and mAP50-95 {summary['map50_95']:.3f} "
        f"on {'synthetic ' * summary['synthetic']}test photos, {summary['latency_ms']:.1f} ms a photo "
        f"({where_measured(summary['measured_on'])})"
    )
    for name, own in summary["profiles"].items():
        print(f"On {name}: version {own['version']}, {own['latency_ms']:.1f} ms; {own['verdict']}. {own['reason']}")
    for name, candidates in summary["unmeasured"].items():
        print(f"On {name}: no latency for {', '.join(candidates)}. Run `espalier-edge measure` there again.")
    for own in (summary, *summary["profiles"].values()):
        if own["rollout"]:
            print(f"Rollout: {own['rollout']}, of version {own['version']}; `espalier fleet status` follows it")
    print(f"Bundle:  {summary['bundle']}")
    print(f"Report:  {summary['report']}")
