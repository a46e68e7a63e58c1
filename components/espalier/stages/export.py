"""Exports a checkpoint as a bundle, once the file is shown to agree with torch."""

from pathlib import Path

from espalier.data.dataset import Dataset
from espalier.data.examples import spread
from espalier.data.photo_store import PhotoStore
from espalier.models.checkpoint import Checkpoint
from espalier.models.counting import size_of
from espalier.models.export import check_parity, to_onnx
from espalier.models.spec import Spec
from espalier.training.images import decode_images
from espalier_edge.bundle import ONNX_FILE, Bundle, Manifest
from espalier_edge.files import read_json

_PARITY_PHOTOS = 4
# Stands until `evaluate` has fitted the real one.
_UNFITTED_THRESHOLD = 0.25


def run(spec: Path, checkpoint: Path, photos: Path, val_set: Path, exported: Path) -> None:
    plan, trained, dataset = Spec.load(spec), Checkpoint.load(checkpoint), Dataset.load(val_set)
    framing = plan.framing
    model = to_onnx(trained.detector, framing.width, framing.height)
    images = decode_images(spread(dataset.examples(PhotoStore(photos).read), _PARITY_PHOTOS), framing)
    gaps = check_parity(trained.detector, model, list(next(images.in_chunks(_PARITY_PHOTOS))))

    manifest = Manifest(
        recipe=plan.recipe,
        classes=trained.classes,
        framing=framing,
        thresholds=[_UNFITTED_THRESHOLD] * len(trained.classes),
        iou=plan.iou,
        max_detections=plan.max_detections,
        synthetic=dataset.synthetic,
        metrics={
            "size": {**size_of(trained.detector, framing.width, framing.height), "file_bytes": len(model)},
            "parity": gaps,
        },
        lineage={
            "starting_weights": plan.starting_weights,
            "training": read_json(checkpoint / "training.json"),
        },
    )
    Bundle.write(exported, manifest, {ONNX_FILE: model})
