"""Writes the kept frames as COCO, with the model's boxes."""

import shutil
from pathlib import Path

from espalier_edge.doubts.keeping import FORMAT, NOTES
from espalier_edge.errors import InputError
from espalier_edge.files import atomically, read_versioned, require_empty, write_json


def export_doubts(store: Path, out: Path) -> int:
    """In the layout that CVAT imports as COCO 1.0. Returns the number of frames."""
    photos = [path.with_suffix(".jpg") for path in sorted(store.glob(NOTES)) if path.with_suffix(".jpg").exists()]
    if not photos:
        raise InputError(f"{store} holds no doubtful frames. Name the folder that was given as --doubts.")
    require_empty(out)
    notes = [read_versioned(photo.with_suffix(".json"), FORMAT) for photo in photos]
    labels = dict.fromkeys(label for note in notes for label in note["counts"])
    category_ids = {label: number for number, label in enumerate(labels, 1)}
    boxes = [(image, found) for image, note in enumerate(notes, 1) for found in note["detections"]]
    document = {
        "info": {"description": "Model-labelled: these boxes are a model's guesses. Correct them before training."},
        "licenses": [],
        "categories": [{"id": number, "name": label} for label, number in category_ids.items()],
        "images": [
            {"id": image, "file_name": photo.name} | {key: note[key] for key in ("width", "height", "reason", "bundle")}
            for image, (photo, note) in enumerate(zip(photos, notes, strict=True), 1)
        ],
        "annotations": [
            {"id": number, "image_id": image, "category_id": category_ids[found["label"]], **_placed(*found["box"])}
            | {"iscrowd": 0, "segmentation": [], "attributes": {"model_labelled": True, "score": found["score"]}}
            for number, (image, found) in enumerate(boxes, 1)
        ],
    }
    with atomically(out.resolve()) as partial:
        write_json(partial / "annotations" / "instances_default.json", document)
        (partial / "images" / "default").mkdir(parents=True)
        for photo in photos:
            shutil.copy(photo, partial / "images" / "default")
    return len(photos)


def _placed(x1: float, y1: float, x2: float, y2: float) -> dict[str, object]:
    return {"bbox": [x1, y1, round(x2 - x1, 1), round(y2 - y1, 1)], "area": round((x2 - x1) * (y2 - y1), 1)}
