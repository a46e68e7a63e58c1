"""A data set as two tables.

`images` has a row for each photo: `file`, `photo` (the SHA-256 of its bytes), the upright `width` and `height`,
`brightness`, `sharpness` and `supplied_split`; splitting adds `group`, `copy_of` and `split`.
`boxes` has a row for each object: `image` (a row number in `images`), `label`, and `x1`, `y1`, `x2`, `y2` in
upright pixels.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from espalier.data.examples import Example
from espalier_edge.files import atomically, read_versioned, write_json
from espalier_edge.views import Floats

FORMAT = 1
SPLITS = ("train", "val", "test")
CORNERS = ["x1", "y1", "x2", "y2"]

Indices = NDArray[np.intp]

_DESCRIPTION_FILE = "dataset.json"
_IMAGE_COLUMNS = {
    "file": "str",
    "photo": "str",
    "width": int,
    "height": int,
    "brightness": float,
    "sharpness": float,
    "supplied_split": "str",
}


def image_table(rows: Sequence[tuple[object, ...]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(_IMAGE_COLUMNS)).astype(_IMAGE_COLUMNS)


def box_table(labels: list[str], corners: Sequence[Floats]) -> pd.DataFrame:
    """From every box's label, and each photo's boxes."""
    boxes = pd.DataFrame(np.concatenate([np.empty((0, 4), np.float32), *corners]), columns=CORNERS)
    boxes.insert(0, "label", pd.Series(labels, dtype="str"))
    boxes.insert(0, "image", np.repeat(np.arange(len(corners)), np.array([len(own) for own in corners], int)))
    return boxes


@dataclass(frozen=True)
class Dataset:
    images: pd.DataFrame
    boxes: pd.DataFrame
    classes: list[str]
    synthetic: bool = False

    def save(self, folder: Path) -> None:
        for name, table in (("images", self.images), ("boxes", self.boxes)):
            with atomically(folder / f"{name}.parquet") as path:
                table.to_parquet(path, index=False)
        write_json(
            folder / _DESCRIPTION_FILE,
            {"format": FORMAT, "classes": self.classes, "synthetic": self.synthetic},
        )

    @classmethod
    def load(cls, folder: Path) -> "Dataset":
        description = read_versioned(folder / _DESCRIPTION_FILE, FORMAT)
        images, boxes = (pd.read_parquet(folder / f"{name}.parquet") for name in ("images", "boxes"))
        return cls(images, boxes, description["classes"], description["synthetic"])

    def hash(self) -> str:
        """Names the content: photos, their names and splits, and labels."""
        digest = hashlib.sha256(json.dumps([self.classes, self.synthetic]).encode())
        for column in self.images.columns.intersection(["file", "photo", "group", "split"]):
            digest.update(json.dumps(self.images[column].tolist()).encode())
        digest.update(self.boxes["image"].to_numpy("<i8").tobytes() + self.class_ids().astype("<i8").tobytes())
        digest.update(self.boxes[CORNERS].to_numpy("<f4").tobytes())
        return digest.hexdigest()

    def where(self, kept: ArrayLike) -> "Dataset":
        """The photos for which `kept` is true, with their boxes."""
        mask = np.asarray(kept, bool)
        boxes = self.boxes[mask[self.boxes["image"]]].reset_index(drop=True)
        boxes["image"] = (np.cumsum(mask) - 1)[boxes["image"]]
        return replace(self, images=self.images[mask].reset_index(drop=True), boxes=boxes)

    def part(self, split: str) -> "Dataset":
        return self.where(self.images["split"] == split)

    def class_ids(self) -> Indices:
        return np.asarray(pd.Index(self.classes).get_indexer(self.boxes["label"]), np.intp)

    def box_counts(self) -> dict[str, int]:
        counts = np.bincount(self.class_ids(), minlength=len(self.classes))
        return dict(zip(self.classes, counts.tolist(), strict=True))

    def examples(self, read: Callable[[str], bytes]) -> list[Example]:
        """`read` gives a photo's bytes for its hash."""
        xyxy, class_ids = self.boxes[CORNERS].to_numpy(np.float32), self.class_ids()
        starts = np.searchsorted(self.boxes["image"], np.arange(len(self.images) + 1))
        rows = self.images[["photo", "width", "height"]].itertuples(index=False)
        return [
            Example(partial(read, photo), width, height, xyxy[start:end], class_ids[start:end])
            for (photo, width, height), start, end in zip(rows, starts, starts[1:], strict=False)
        ]
