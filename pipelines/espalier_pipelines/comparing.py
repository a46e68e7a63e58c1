"""`espalier compare` and `ablate`: builds some recipes, over several seeds, and releases nothing."""

import shutil
from collections.abc import Mapping
from typing import Any

from espalier.ablations import ABLATIONS
from espalier.evaluation.leaderboard import averaged, leaderboard_of
from espalier.recipes import changed, recipe_named
from espalier.search.settings import SEARCH_SLOTS
from espalier_edge.errors import InputError
from espalier_pipelines.graph import location
from espalier_pipelines.project import Project
from espalier_pipelines.running import SET_ASIDE_PARAMS, build, opened, pinned
from espalier_pipelines.settings import PARAMS_FILE, Settings

Rows = dict[str, dict[str, Any]]


def recipe_rows(settings: Settings) -> Rows:
    if searched := set(SEARCH_SLOTS) & set(settings.recipes):
        raise InputError(f"{min(searched)} is a slot of the search. Name the recipes to compare with --recipe.")
    return {name: changed(recipe_named(name, settings.variants), {}) for name in settings.recipes}


def ablation_rows(settings: Settings, paper: str) -> Rows:
    if paper not in ABLATIONS:
        raise InputError(f"{paper} has no ablation. Choose from {', '.join(ABLATIONS)}.")
    recipe = recipe_named(paper, settings.variants)
    return {f"{paper}-{name}": changed(recipe, changes) for name, changes in ABLATIONS[paper].items()}


def compare(
    project: Project, changes: Mapping[str, Any], rows: Rows, seeds: int, budget_seconds: float | None
) -> dict[str, Any]:
    """A project that exists keeps its settings and its winner."""
    weights = project.settings(changes).weights
    slots = {f"{name}-seed{n}" if n else name: (name, n) for name in rows for n in range(seeds)}
    passing = {
        "variants": {slot: rows[name] | {"seed": rows[name]["seed"] + n} for slot, (name, n) in slots.items()},
        "recipes": list(slots),
        "int8.enabled": False,
        "budget": {},  # its steps are for the project's own slots, and would reach only rows of the same name
        "weights": {slot: weights[name] for slot, (name, _) in slots.items() if name in weights},
    }
    with opened(project, changes, budget_seconds):
        project.prepare({})
        shutil.copy(PARAMS_FILE, SET_ASIDE_PARAMS)
        try:
            project.prepare(changes)
            build(pinned(project, passing, budget_seconds), "measure")
        finally:
            SET_ASIDE_PARAMS.replace(PARAMS_FILE)
        leaderboard = leaderboard_of({slot: location("scored", slot) for slot in slots}, location("latency"))
    return {
        "rows": averaged(leaderboard, {slot: name for slot, (name, _) in slots.items()}),
        "pretrained": [name for name in rows if name in weights],
        "failures": {name: row["failure"] for name, row in leaderboard.items() if "failure" in row},
    }
