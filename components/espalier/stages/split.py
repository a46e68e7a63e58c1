"""Splits the data. Each split is an output of its own, so a stage can depend on train and never see test."""

from pathlib import Path

from espalier.data.dataset import SPLITS, Dataset
from espalier.data.findings import save_findings
from espalier.data.ledger import History
from espalier.data.photo_store import PhotoStore
from espalier.data.settings import SplitSettings
from espalier.data.splits import splitting
from espalier.data.splits.grouping import group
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
    ledger = past.ledger(split.ledger)
    grouping = group(dataset, ledger, PhotoStore(photos).read, split)
    result = splitting.split(dataset, grouping, split)

    parts = [result.dataset.part(name) for name in SPLITS]
    # `validate` refuses an empty split. The setting that caused it must not have retired any photo for good.
    usable = not any(part.boxes.empty for part in parts)
    past.record(split.ledger, result.ledger if usable else ledger, result.dataset)
    for part, folder in zip(parts, (train_set, val_set, test_set), strict=True):
        part.save(folder)
    save_findings(result.findings, version)
    write_json(version / "version.json", {"hash": result.dataset.hash()})
