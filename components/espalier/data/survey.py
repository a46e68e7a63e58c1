"""What decoding a photo tells about it. Each photo is decoded once, whatever it is called."""

import json
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import NamedTuple

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from espalier.data.copies.signature import WORKING_SIDE, Signature, sign, working_grey
from espalier.data.memo import Memo
from espalier.fingerprint import fingerprint
from espalier_edge.photos import PhotoError, Pixels, decode, within


class Facts(NamedTuple):
    width: int = 0
    height: int = 0
    exif_orientation: int = 1
    brightness: float = 0.0
    sharpness: float = 0.0
    fault: str | None = None


class Survey(Memo):
    """Keyed on a photo's hash."""

    def __init__(self) -> None:
        super().__init__(f"survey-{fingerprint(__name__)[:16]}")

    def add(self, photos: Sequence[str], read: Callable[[int], bytes]) -> None:
        """`read` gives the bytes of the photo at a position."""
        # Each core has its own photo, so BLAS's and OpenCV's own pools would only spin.
        with threadpool_limits(1, "blas"), ExitStack() as restoring:
            restoring.callback(cv2.setNumThreads, cv2.getNumThreads())
            cv2.setNumThreads(1)
            self.fill(photos, lambda position: _examine(read(position)))

    def facts(self, photo: str) -> Facts:
        return Facts(*json.loads(self[photo].partition(b"\n")[0]))

    def signature(self, photo: str) -> Signature:
        return Signature.unpack(self[photo].partition(b"\n")[2])


def _examine(data: bytes) -> bytes:
    try:
        photo = decode(data, within(WORKING_SIDE))
    except PhotoError as error:
        return json.dumps(Facts(fault=str(error))).encode()
    grey = working_grey(photo.pixels)
    # Enlarging a small photo would pass for blur.
    sharpness = _sharpness(grey if max(photo.width, photo.height) >= WORKING_SIDE else photo.pixels)
    brightness = cv2.mean(grey)[0]
    facts = Facts(photo.width, photo.height, photo.exif_orientation, round(brightness / 255, 3), round(sharpness, 3))
    return json.dumps(facts).encode() + b"\n" + sign(grey).pack()


def _sharpness(pixels: Pixels) -> float:
    """The strongest edge for the range of greys, so that neither a plain background nor dim light counts as blur."""
    edges = cv2.convertScaleAbs(cv2.Laplacian(pixels, cv2.CV_16S))
    return float(edges.max()) / max(float(np.ptp(pixels)), 1)
