"""Scores a slot's bundles on val, and seals each with the thresholds that are fitted there."""

from pathlib import Path

from espalier.data.dataset import Dataset
from espalier.data.photo_store import PhotoStore
from espalier.evaluation.leaderboard import STEPS_FILE, bundles_in
from espalier.evaluation.sealing import seal
from espalier.evaluation.settings import ThresholdSettings
from espalier_edge.errors import InputError
from espalier_edge.files import read_json, write_json


def run(
    thresholds: ThresholdSettings,
    exported: Path,
    quantised: Path,
    photos: Path,
    train_set: Path,
    val_set: Path,
    scored: Path,
) -> None:
    training, validation = (Dataset.load(folder) for folder in (train_set, val_set))
    if unknown := thresholds.class_recall.keys() - set(validation.classes):
        raise InputError(f"thresholds.class_recall names {sorted(unknown)}, but the classes are {validation.classes}.")
    examples = [dataset.examples(PhotoStore(photos).read) for dataset in (training, validation)]
    for step, draft in (bundles_in(exported) | bundles_in(quantised)).items():
        seal(draft, scored / step, examples[0], examples[1], validation.classes, thresholds)
    write_json(scored / STEPS_FILE, read_json(exported / STEPS_FILE) | read_json(quantised / STEPS_FILE))
