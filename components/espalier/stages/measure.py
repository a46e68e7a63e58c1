"""Times an exported bundle on this machine."""

from pathlib import Path

from espalier.data.dataset import Dataset
from espalier.data.photo_store import PhotoStore
from espalier.evaluation.latency import measure
from espalier_edge.bundle import Bundle
from espalier_edge.files import write_json


def run(exported: Path, photos: Path, val_set: Path, latency: Path) -> None:
    (measured,) = measure([Bundle.open(exported)], Dataset.load(val_set).examples(PhotoStore(photos).read))
    write_json(latency / "latency.json", measured)
