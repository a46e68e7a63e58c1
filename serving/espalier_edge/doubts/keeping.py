"""A capped store of frames that the model is unsure of, or that look unusual."""

import logging
import threading
import time
from pathlib import Path

import numpy as np

from espalier_edge.drift import traits_of
from espalier_edge.files import atomically, write_json
from espalier_edge.photos import Photo, decode, encode, format_of
from espalier_edge.predictor import Frame, Predictor

FORMAT = 1
NOTES = "doubt-*.json"

_NEAR_THRESHOLD = 0.1
_DOUBTFUL_SHARE = 0.25
_UNLIKE_REFERENCE = 1.5
# Neighbouring frames teach little, and flash wears out.
_SECONDS_BETWEEN_LOOKS, _SECONDS_BETWEEN_KEPT = 0.5, 10.0

_log = logging.getLogger(__name__)


class Doubts:
    """Each frame is a photo and a note. The oldest make room."""

    def __init__(self, folder: Path, megabytes: float) -> None:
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
