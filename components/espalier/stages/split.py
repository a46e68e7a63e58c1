"""Splits the data. Each split is an output of its own, so a stage can depend on train and never see test."""

from pathlib import Path

from espalier.data import splitting
from espalier.data.dataset import SPLITS, Dataset
from espalier.data.findings import save_findings
from espalier.data.grouping import group
from espalier.data.ledger import History
from espalier.data.photo_store import PhotoStore
from espalier.data.settings import SplitSettings
from espalier_edge.files import write_json


def run(
    split: SplitSettings,
    tables: Path,
    photos: Path,
    history: Path,
    version: Path,
    train_set: Path,
    val_set: Path,
    test_set: Path,
) -> None:
    dataset, past = Dataset.load(tables), History(history)
    grouping = group(dataset, past.ledger(split.ledger), PhotoStore(photos).read, split)
    result = splitting.split(dataset, grouping, split)

    past.record(split.ledger, result.ledger, result.dataset)
    for name, folder in zip(SPLITS, (train_set, val_set, test_set), strict=True):
        result.dataset.part(name).save(folder)
    save_findings(result.findings, version)
    write_json(version / "version.json", {"hash": result.dataset.hash()})
