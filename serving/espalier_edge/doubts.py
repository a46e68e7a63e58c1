"""A capped store of frames that are worth labelling, and their export as COCO."""

import logging
import shutil
import threading
import time
from pathlib import Path

import numpy as np

from espalier_edge.drift import traits_of
from espalier_edge.errors import InputError
from espalier_edge.files import atomically, read_versioned, write_json
from espalier_edge.photos import Photo, decode, encode, format_of
from espalier_edge.predictor import Frame, Predictor

FORMAT = 1
DEFAULT_MEGABYTES = 500

_NEAR_THRESHOLD = 0.1
_DOUBTFUL_SHARE = 0.25
_UNLIKE_REFERENCE = 1.5
# Neighbouring frames teach little, and flash wears out.
_SECONDS_BETWEEN_LOOKS, _SECONDS_BETWEEN_KEPT = 0.5, 10.0
_NOTES = "doubt-*.json"

_log = logging.getLogger(__name__)


class Doubts:
    """Each frame is a photo and a note. The oldest make room."""

    def __init__(self, folder: Path, megabytes: float = DEFAULT_MEGABYTES) -> None:
        self._folder, self._room = folder, megabytes * 1e6
        self._lock, self._next_look = threading.Lock(), 0.0

    def consider(self, frame: Frame, photo: Photo, predictor: Predictor) -> None:
        if time.monotonic() < self._next_look or not self._lock.acquire(blocking=False):
            return
        try:
            reason = _doubt(photo, predictor)
            self._next_look = time.monotonic() + (_SECONDS_BETWEEN_KEPT if reason else _SECONDS_BETWEEN_LOOKS)
            if reason:
                self._keep(frame, photo, predictor, reason)
        except OSError as error:
            _log.warning("No doubtful frame could be kept in %s: %s", self._folder, error.strerror)
        finally:
            self._lock.release()

    def _keep(self, frame: Frame, photo: Photo, predictor: Predictor, reason: str) -> None:
        # Labelling tools disagree about EXIF rotation, so a turned photo is stored upright.
        as_sent = isinstance(frame, bytes) and photo.exif_orientation == 1 and format_of(frame) == "JPEG"
        whole = frame if as_sent or isinstance(frame, Photo) else decode(frame)
        name = f"doubt-{time.time_ns()}"
        with atomically(self._folder / f"{name}.jpg") as partial:
            partial.write_bytes(whole if isinstance(whole, bytes) else encode(whole.pixels))
        note = {"format": FORMAT, "reason": reason, "bundle": predictor.bundle.hash}
        write_json(self._folder / f"{name}.json", note | predictor.predict(photo).model_dump())
        used = 0
        for path in sorted(self._folder.glob("doubt-*"), reverse=True):
            used += path.stat().st_size
            if used > self._room:
                path.unlink()


def _doubt(photo: Photo, predictor: Predictor) -> str | None:
    found = predictor.settle(predictor.claims(photo, predictor.thresholds * np.float32(0.5)))
    margins = found.scores - predictor.thresholds[found.class_ids]
    near = np.count_nonzero(np.abs(margins) < _NEAR_THRESHOLD)
    if near and near >= _DOUBTFUL_SHARE * np.count_nonzero(margins > -_NEAR_THRESHOLD):
        return "scores near the threshold"
    traits, reference = traits_of(photo, predictor.manifest.framing, []), predictor.manifest.reference
    for aspect in reference.keys() & {"brightness", "sharpness"}:
        if not reference[aspect][0] / _UNLIKE_REFERENCE <= traits[aspect] <= reference[aspect][-1] * _UNLIKE_REFERENCE:
            return f"unusual {aspect}"
    return None


def export_doubts(store: Path, out: Path) -> int:
    """In the layout that CVAT imports as COCO 1.0. Returns the number of frames."""
    photos = [path.with_suffix(".jpg") for path in sorted(store.glob(_NOTES)) if path.with_suffix(".jpg").exists()]
    if not photos:
        raise InputError(f"{store} holds no doubtful frames. Name the folder that was given as --doubts.")
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise InputError(f"{out} is not empty. Name a new folder.")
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
