"""Scores an exported bundle on val, and fits its threshold there."""

from pathlib import Path

from espalier.data.dataset import Dataset
from espalier.data.photo_store import PhotoStore
from espalier.evaluation.scoring import match
from espalier_edge.bundle import Bundle
from espalier_edge.files import write_json


def run(exported: Path, photos: Path, val_set: Path, scores: Path) -> None:
    dataset = Dataset.load(val_set)
    matches = match(Bundle.open(exported), dataset.examples(PhotoStore(photos).read), dataset.classes)
    thresholds = [matches.best_threshold()] * len(dataset.classes)
    write_json(scores / "scores.json", {"thresholds": thresholds, "val": matches.summary(thresholds)})
