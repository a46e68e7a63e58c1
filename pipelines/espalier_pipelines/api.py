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
from espalier_pipelines.project import Project
from espalier_pipelines.settings import from_changes

__all__ = ["InputError", "check", "evaluate", "load", "run"]

Place = str | os.PathLike[str]


def check(data: Place, settings: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """What `espalier check --json` prints."""
    return checking.check(from_changes({**(settings or {}), "data.source": str(data)}), None)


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
    from espalier.console import console
    from espalier.data.findings import stop_on_errors, summarise
    from espalier.data.reading import read_sources
    from espalier.evaluation.scoring import Scoring

    model, chosen = Bundle.open(Path(bundle)), from_changes({**(settings or {}), "data.source": str(data)})
    reading = read_sources(checking.sources_of(chosen), chosen.data)
    stop_on_errors(reading.findings)
    if reading.findings:
        console.print(summarise(reading.findings))
    dataset = reading.dataset
    if not set(dataset.classes) & set(model.manifest.classes):
        raise InputError(
            f"{data} has the classes {dataset.classes}, and {bundle} knows {model.manifest.classes}. "
            "Match their names with -S data.classes.OLD=NEW."
        )
    scores = Scoring(model, dataset.examples(reading.read_photo), dataset.classes, runtime).summary()
    return {"images": len(dataset.images), "synthetic": dataset.synthetic, "runtime": runtime, **scores}


def load(bundle: Place) -> Predictor:
    """In the fastest runtime here. Its `predict` takes a photo's bytes."""
    return fastest_predictor(Bundle.open(Path(bundle)))
