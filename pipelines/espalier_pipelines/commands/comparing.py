"""Commands that print a paper's kind of table."""

from pathlib import Path
from typing import Annotated, Any

import typer

from espalier_pipelines.commands.common import (
    AsJson,
    Assignments,
    Budget,
    ProjectData,
    ProjectFolder,
    Recipes,
    project_and_changes,
)
from espalier_pipelines.commands.printing import print_json, print_table

Seeds = Annotated[int, typer.Option(min=1, max=20, help="Train each row this many times, and give mean and spread.")]

_COLUMNS = {
    "precision": ("P", ".3f"),
    "recall": ("R", ".3f"),
    "map50": ("mAP50", ".3f"),
    "map50_95": ("mAP50-95", ".3f"),
    "gain": ("step's gain", "+.3f"),
    "teacher_map50_95": ("teacher", ".3f"),
    "latency_ms": ("ms", ".1f"),
    "megabytes": ("MB", ".1f"),
    "gflops": ("GFLOPs", ".2f"),
    "params": ("params", ",.0f"),
    "weighted_score": ("WS", ".3f"),
}


def compare(
    data: ProjectData = None,
    project: ProjectFolder = None,
    recipe: Recipes = None,
    seeds: Seeds = 1,
    budget: Budget = None,
    assignments: Assignments = None,
    as_json: AsJson = False,
) -> None:
    """Train recipes and print their figures on val, step by step. Nothing is registered."""
    _print(_table(None, recipe, data, project, seeds, budget, assignments), as_json)


def ablate(
    paper: Annotated[str, typer.Argument(metavar="RECIPE", help="adl, shrimp, apple, gc or mie.")],
    data: ProjectData = None,
    project: ProjectFolder = None,
    seeds: Seeds = 1,
    budget: Budget = None,
    assignments: Assignments = None,
    as_json: AsJson = False,
) -> None:
    """Train a paper's detector with each of its parts on and off, and print the table. Nothing is registered."""
    _print(_table(paper, None, data, project, seeds, budget, assignments), as_json)


def _table(
    paper: str | None,
    recipes: list[str] | None,
    data: list[str] | None,
    folder: Path | None,
    seeds: int,
    budget: str | None,
    assignments: list[str] | None,
) -> dict[str, Any]:
    from espalier_edge.durations import parse_duration
    from espalier_pipelines.comparing import ablation_rows, compare, recipe_rows

    project, changes = project_and_changes(folder, data, assignments)
    settings = project.settings(changes | ({"recipes": recipes} if recipes else {}))
    rows = recipe_rows(settings) if paper is None else ablation_rows(settings, paper)
    return compare(project, changes, rows, seeds, None if budget is None else parse_duration(budget))


def _print(table: dict[str, Any], as_json: bool) -> None:
    rows = table["rows"]
    if as_json:
        print_json(table)
    else:
        keys = [key for key in _COLUMNS if any(key in row for row in rows)]
        header = ["on val", *(_COLUMNS[key][0] for key in keys)]
        print_table(header, ([row["name"], *(_cell(row, key) for key in keys)] for row in rows))
        if table["pretrained"]:
            print(f"From pretrained weights, not from scratch: {', '.join(table['pretrained'])}.")
        for name, failure in table["failures"].items():
            print(f"{name}: {failure}")
    if not rows:
        raise SystemExit("No recipe gave a model.")


def _cell(row: dict[str, Any], key: str) -> str:
    if key not in row:
        return ""
    form, spread = _COLUMNS[key][1], row["spread"].get(key)
    return format(row[key], form) + (f" ±{spread:{form.lstrip('+')}}" if spread else "")
