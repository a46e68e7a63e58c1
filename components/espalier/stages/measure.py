"""Times a slot's bundles on this machine."""

from pathlib import Path

from espalier.data.dataset import Dataset
from espalier.data.photo_store import PhotoStore
from espalier.evaluation.latency import measure
from espalier.evaluation.leaderboard import bundles_in
from espalier_edge.files import write_json


def run(exported: Path, photos: Path, val_set: Path, latency: Path) -> None:
    bundles = bundles_in(exported)
    measured = measure(list(bundles.values()), Dataset.load(val_set).examples(PhotoStore(photos).read))
    write_json(latency / "latency.json", dict(zip(bundles, measured, strict=True)))
