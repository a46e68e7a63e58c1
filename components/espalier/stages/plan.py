"""Fits a slot's recipe to the training photos, and makes the weights that training starts from."""

from pathlib import Path

import torch

from espalier.data.dataset import Dataset
from espalier.data.photo_store import PhotoStore
from espalier.models.checkpoint import Checkpoint
from espalier.models.framing import framing_for
from espalier.models.pretrained import WeightsError, from_ultralytics
from espalier.models.settings import ModelSettings
from espalier.models.spec import Spec, detection_cap
from espalier_edge.errors import InputError
from espalier_edge.files import read_json, sha256_of


def run(slot: str, model: ModelSettings, starting_weights: Path, photos: Path, train_set: Path, spec: Path) -> None:
    dataset = Dataset.load(train_set)
    examples = dataset.examples(PhotoStore(photos).read)
    weights = starting_weights / f"{slot}.pt"
    if weights.exists():
        torch.manual_seed(0)
        try:
            detector = from_ultralytics(weights, slot, dataset.classes)
        except WeightsError as error:
            origin = read_json(starting_weights / "origins.json")[slot]
            raise InputError(f"weights.{slot}: {origin} cannot be used: {error}") from error
        Checkpoint(detector, dataset.classes).save(spec / "start")
    Spec(
        recipe=slot,
        framing=framing_for(model, examples),
        iou=model.iou,
        max_detections=detection_cap(examples),
        starting_weights=sha256_of(weights) if weights.exists() else None,
    ).save(spec)
