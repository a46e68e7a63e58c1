"""Scores a slot's bundles on val, and fits their thresholds there."""

from pathlib import Path

from espalier.data.dataset import Dataset
from espalier.data.photo_store import PhotoStore
from espalier.evaluation.leaderboard import bundles_in
from espalier.evaluation.scoring import match
from espalier_edge.files import write_json


def run(exported: Path, photos: Path, val_set: Path, scores: Path) -> None:
    dataset, scored = Dataset.load(val_set), {}
    examples = dataset.examples(PhotoStore(photos).read)
    for step, bundle in bundles_in(exported).items():
        matches = match(bundle, examples, dataset.classes)
        thresholds = [matches.best_threshold()] * len(dataset.classes)
        scored[step] = {"thresholds": thresholds, "val": matches.summary(thresholds)}
    write_json(scores / "scores.json", scored)
