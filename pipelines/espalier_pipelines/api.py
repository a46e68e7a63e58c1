"""Espalier from Python, as in a notebook. Settings are given as on the command line: `{"train.epochs": 50}`."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from espalier_edge.bundle import Bundle
from espalier_edge.durations import parse_duration
from espalier_edge.errors import InputError
from espalier_edge.latency import fastest_predictor
from espalier_edge.predictor import Predictor
from espalier_edge.runtimes import RuntimeName
from espalier_pipelines import checking, running
from espalier_pipelines.params import from_changes
from espalier_pipelines.project import Project
from espalier_pipelines.settings import Settings

__all__ = ["InputError", "check", "evaluate", "load", "run"]

Place = str | os.PathLike[str]


def check(data: Place, settings: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """What `espalier check --json` prints."""
    return checking.check(_settings_on(data, settings), None)


def run(
    data: Place | None = None,
    project: Place | None = None,
    budget: str | None = None,
    settings: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """What `espalier run --json` prints."""
    place = Project.at(Path(project) if project else None)
    changes = {**(settings or {}), **({"data.source": str(data)} if data else {})}
    return running.run(place, place.with_portable_paths(changes), parse_duration(budget) if budget else None)


def evaluate(
    bundle: Place, data: Place, settings: Mapping[str, Any] | None = None, runtime: RuntimeName = "onnxruntime"
) -> dict[str, Any]:
    """What `espalier evaluate --json` prints."""
    from espalier_pipelines import evaluating  # slow to import

    return evaluating.evaluate(Path(bundle), _settings_on(data, settings), runtime)


def load(bundle: Place) -> Predictor:
    """In the fastest runtime here. Its `predict` takes a photo's bytes."""
    return fastest_predictor(Bundle.open(Path(bundle)))


def _settings_on(data: Place, changes: Mapping[str, Any] | None) -> Settings:
    return from_changes({**(changes or {}), "data.source": str(data)})
