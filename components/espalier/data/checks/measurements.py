"""The figures that the suite's rules are about, as tables."""

import math

import numpy as np
import pandas as pd

from espalier.data.dataset import SPLITS, Dataset
from espalier.data.ingest.source_reader import Losses
from espalier.models.settings import ModelSettings
from espalier_edge.drift import largest_gap

TINY_PIXELS = 6

_ADVISED_PIXELS = 16
# Fewer new photos than this differ from the old by chance.
_LEAST_FOR_DRIFT = 20
_SAME_BOX_SHARE = 0.02


def measure(
    dataset: Dataset, previous: Dataset | None, losses: Losses, model: ModelSettings
) -> dict[str, pd.DataFrame]:
    boxes = _boxes(dataset)
    photo_count, box_count = len(dataset.images), len(boxes)
    totals = {
        "lost_photos": [losses.photos / (photo_count + losses.photos)],
        "lost_boxes": [losses.boxes / (box_count + losses.boxes)],
    }
    per_split = boxes["split"].value_counts().reindex(SPLITS, fill_value=0)
    return {
        "totals": pd.DataFrame(totals).assign(file=""),
        "photos": dataset.images,
        "boxes": boxes,
        "splits": pd.DataFrame({"file": "", "split": SPLITS, "boxes": per_split.to_numpy()}),
        "classes": _classes(dataset, boxes, model),
        "copies": _copies(dataset),
        "drift": _drift(dataset, previous),
        "new_classes": _only_in_new_photos(dataset, previous),
    }


def _boxes(dataset: Dataset) -> pd.DataFrame:
    boxes = dataset.boxes.join(dataset.images[["file", "width", "height", "split"]], on="image")
    across, down = boxes["x2"] - boxes["x1"], boxes["y2"] - boxes["y1"]
    margins = [boxes["x1"], boxes["y1"], boxes["width"] - boxes["x2"], boxes["height"] - boxes["y2"]]
    return boxes.assign(
        margin=np.minimum.reduce([*margins, across - 1e-3, down - 1e-3]),
        side=np.sqrt((across * down).clip(lower=0)),
        photo_side=np.maximum(boxes["width"], boxes["height"]),
    )


def _classes(dataset: Dataset, boxes: pd.DataFrame, model: ModelSettings) -> pd.DataFrame:
    counts = boxes.groupby(["label", "split"]).size().unstack(fill_value=0)
    counts = counts.reindex(index=dataset.classes, columns=list(SPLITS), fill_value=0)
    at_input = boxes["side"] * model.side / (model.tile or boxes["photo_side"])
    totals = boxes["label"].value_counts()
    tile = boxes["side"].groupby(boxes["label"]).median() * model.side / _ADVISED_PIXELS
    return counts.assign(
        file="",
        label=dataset.classes,
        fewest=counts.min(axis=1),
        rarity=totals.max() / totals,
        tiny=(at_input < TINY_PIXELS).groupby(boxes["label"]).mean(),
        median_side=at_input.groupby(boxes["label"]).median(),
        tile=(tile // 32 * 32).clip(lower=128).fillna(128).astype(int),
    ).reset_index(drop=True)


def _copies(dataset: Dataset) -> pd.DataFrame:
    """A copy may be flipped, so boxes are compared by class; between identical files, by position too."""
    images = dataset.images
    examples, photos, files = dataset.examples(str.encode), images["photo"].tolist(), images["file"].tolist()
    rows = []
    for row, twin in enumerate(pd.Index(files).get_indexer(images["copy_of"]).tolist()):
        if twin >= 0:
            ours, theirs = examples[row], examples[twin]
            agree = sorted(ours.class_ids) == sorted(theirs.class_ids)
            if agree and photos[row] == photos[twin]:
                gaps = np.abs(ours.xyxy[:, None] - theirs.xyxy).max(axis=2)
                near = gaps <= _SAME_BOX_SHARE * max(ours.width, ours.height)
                agree = bool((near & (ours.class_ids[:, None] == theirs.class_ids)).any(axis=1).all())
            rows.append((files[row], files[twin], int(not agree)))
    return pd.DataFrame(rows, columns=["file", "twin", "conflict"])


def _only_in_new_photos(dataset: Dataset, previous: Dataset | None) -> pd.DataFrame:
    if not previous:
        return pd.DataFrame()
    earlier = dataset.where(dataset.images["photo"].isin(previous.images["photo"]))
    labels = set(dataset.boxes["label"]) - {*previous.boxes["label"], *earlier.boxes["label"]}
    return pd.DataFrame({"file": "", "label": sorted(labels), "earlier_photos": len(earlier.images)})


def _drift(dataset: Dataset, previous: Dataset | None) -> pd.DataFrame:
    """Distances run from 0 to 1: total variation for the classes' shares, Kolmogorov-Smirnov for the rest."""
    new = dataset.where(~dataset.images["photo"].isin(previous.images["photo"])) if previous else None
    if not (new and previous) or min(len(new.images), len(previous.images)) < _LEAST_FOR_DRIFT:
        return pd.DataFrame()
    distances = {name: largest_gap(new.images[name], previous.images[name]) for name in ("brightness", "sharpness")}
    if len(new.boxes):
        ours, theirs = _boxes(new), _boxes(previous)
        distances["object size"] = largest_gap(*(boxes["side"] / boxes["photo_side"] for boxes in (ours, theirs)))
        new_shares, old_shares = (boxes["label"].value_counts(normalize=True) for boxes in (ours, theirs))
        distances["the classes' shares"] = math.fsum(new_shares.sub(old_shares, fill_value=0).abs()) / 2
    return pd.DataFrame(
        {"file": "", "photos": len(new.images), "aspect": list(distances), "distance": distances.values()}
    )
