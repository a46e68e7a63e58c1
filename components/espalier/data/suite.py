"""What a data set must be like to train on."""

from pathlib import Path

import pandas as pd

from espalier.data.dataset import SPLITS, Dataset
from espalier.data.expectations import Rule, check
from espalier.data.findings import Finding
from espalier.data.reading import Losses
from espalier.data.settings import CheckSettings


def run_suite(
    dataset: Dataset, losses: Losses, settings: CheckSettings, data_docs: Path | None = None
) -> list[Finding]:
    boxes = _boxes(dataset)
    tables = {
        "totals": _totals(dataset, losses),
        "boxes": boxes,
        "splits": _splits(dataset, boxes),
        "classes": _classes(dataset, boxes),
    }
    return check(tables, _rules(settings), data_docs)


def _rules(settings: CheckSettings) -> list[Rule]:
    raise_limit = "Mend what the warnings name, or raise checks.max_lost."
    return [
        Rule(
            "too_many_photos_lost", "error", "totals", "lost_photos", "Few photos were left out",
            lambda row: f"{row.lost_photos:.0%} of the photos were left out. {raise_limit}",
            most=settings.max_lost,
        ),
        Rule(
            "too_many_boxes_lost", "error", "totals", "lost_boxes", "Few boxes were left out",
            lambda row: f"{row.lost_boxes:.0%} of the boxes were left out. {raise_limit}",
            most=settings.max_lost,
        ),
        Rule(
            "too_few_photos", "error", "totals", "photos", "There are enough photos",
            lambda row: f"There are {row.photos} usable photos; checks.min_photos is {settings.min_photos}. "
            "Label more.",
            least=settings.min_photos,
        ),
        Rule(
            "box_geometry", "error", "boxes", "margin", "Boxes have an area and lie inside their photos",
            lambda row: f"A {row.label!r} box has no area, or lies outside the photo. Redraw it.",
            least=0,
        ),
        Rule(
            "empty_split", "error", "splits", "boxes", "Each split has boxes",
            lambda row: f"No labelled photo is left for {row.split}: it takes three groups of unrelated photos. "
            "Add other scenes, loosen split.group_pattern, or give split.ledger a new name.",
            least=1,
        ),
        Rule(
            "class_not_covered", "warning", "classes", "fewest", "Each class is in each split",
            lambda row: f"{row.label!r} has {row.train} boxes in train, {row.val} in val and {row.test} in test, "
            "so it cannot be both learnt and scored. Label more of it.",
            least=1,
        ),
    ]  # fmt: skip


def _totals(dataset: Dataset, losses: Losses) -> pd.DataFrame:
    photos, boxes = len(dataset.images), len(dataset.boxes)
    row = {
        "file": "",
        "photos": photos,
        "lost_photos": losses.photos / (photos + losses.photos),
        "lost_boxes": losses.boxes / (boxes + losses.boxes),
    }
    return pd.DataFrame([row])


def _boxes(dataset: Dataset) -> pd.DataFrame:
    boxes = dataset.boxes.join(dataset.images[["file", "width", "height", "split"]], on="image")
    margins = [boxes["x1"], boxes["y1"], boxes["width"] - boxes["x2"], boxes["height"] - boxes["y2"]]
    sides = [boxes["x2"] - boxes["x1"] - 1e-3, boxes["y2"] - boxes["y1"] - 1e-3]
    return boxes.assign(margin=pd.concat(margins + sides, axis=1).min(axis=1, skipna=False))


def _splits(dataset: Dataset, boxes: pd.DataFrame) -> pd.DataFrame:
    counts = boxes["split"].value_counts().reindex(SPLITS, fill_value=0)
    return pd.DataFrame({"file": "", "split": SPLITS, "boxes": counts.to_numpy()})


def _classes(dataset: Dataset, boxes: pd.DataFrame) -> pd.DataFrame:
    counts = boxes.groupby(["label", "split"]).size().unstack(fill_value=0)
    counts = counts.reindex(index=dataset.classes, columns=list(SPLITS), fill_value=0)
    return counts.assign(file="", label=dataset.classes, fewest=counts.min(axis=1)).reset_index(drop=True)
