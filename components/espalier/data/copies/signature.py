"""A few kilobytes that let a photo be recognised, whole or in part, however it is turned or flipped.

A landmark is a spot of the photo with a 64-bit code for its surroundings. They are sampled on rings, turned to face
their own brighter side and mirrored to one handedness, so a code survives any turn, flip or change of brightness.
That takes one pass, where ORB would need a second for the mirror image.
"""

from typing import Any, NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from espalier_edge.photos import Pixels
from espalier_edge.resizing import resize
from espalier_edge.views import Floats

WORKING_SIDE = 256
THUMBNAIL_SIDE = 128
GLIMPSE_SIDE = 16
LANDMARK = np.dtype([("code", "<u8"), ("x", "u1"), ("y", "u1"), ("angle", "u1"), ("mirrored", "?")])

_LANDMARKS = 160
_RADIUS, _RINGS, _SPOKES = 12, 6, 16
_HARMONICS, _RADIAL_WAVES = 7, 6
_LEAST_CONTRAST = 0.5
# Codes this close within one photo come from a repeating pattern, such as a mesh, and identify nothing.
_TWIN_BITS = 10


class Signature(NamedTuple):
    landmarks: NDArray[np.void]
    glimpse: Pixels  # the whole photo, grey, squeezed into a small square
    thumbnail: bytes  # grey JPEG

    def pack(self) -> bytes:
        return bytes([len(self.landmarks)]) + self.landmarks.tobytes() + self.glimpse.tobytes() + self.thumbnail

    @classmethod
    def unpack(cls, data: bytes) -> "Signature":
        landmarks = np.frombuffer(data, LANDMARK, data[0], 1)
        glimpse = np.frombuffer(data, np.uint8, GLIMPSE_SIDE**2, 1 + landmarks.nbytes)
        return cls(landmarks, glimpse.reshape(GLIMPSE_SIDE, -1), data[1 + landmarks.nbytes + glimpse.nbytes :])


def working_grey(pixels: Pixels) -> Pixels:
    return _fit(cast(Pixels, cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)), WORKING_SIDE)


def sign(grey: Pixels) -> Signature:
    thumbnail = _fit(grey, THUMBNAIL_SIDE)
    glimpse = cv2.resize(thumbnail, (GLIMPSE_SIDE, GLIMPSE_SIDE), interpolation=cv2.INTER_AREA)
    encoded = cv2.imencode(".jpg", thumbnail, [cv2.IMWRITE_JPEG_QUALITY, 90])[1]
    return Signature(_landmarks(grey), cast(Pixels, glimpse), encoded.tobytes())


def _fit(grey: Pixels, side: int) -> Pixels:
    height, width = (max(1, round(length * side / max(grey.shape))) for length in grey.shape)
    return resize(grey, width, height)


def _landmarks(grey: Pixels) -> NDArray[np.void]:
    smooth = cast(Floats, cv2.GaussianBlur(grey.astype(np.float32), (9, 9), 1.5))
    x, y = _spots(smooth)
    if not len(x):
        return np.empty(0, LANDMARK)
    rings = cv2.remap(smooth, x[:, None] + _RING_X, y[:, None] + _RING_Y, cv2.INTER_LINEAR)
    waves = (rings @ _WAVES).view(np.complex64).reshape(-1, _RADIAL_WAVES, _HARMONICS)

    angle = -np.angle(waves[:, 0, 1])
    waves = waves * np.exp(1j * angle[:, None] * np.arange(_HARMONICS, dtype=np.float32))[:, None]
    facing, handedness = waves[:, 0, 1].real, waves[:, 0, 2].imag + waves[:, 0, 3].imag
    waves.imag *= np.sign(handedness)[:, None, None]
    signs = waves.view(np.float32).reshape(len(x), -1)[:, _CODE_BITS] > 0

    found = np.empty(len(x), LANDMARK)
    found["code"] = np.packbits(np.ascontiguousarray(signs), axis=1, bitorder="little").view("<u8")[:, 0]
    found["x"], found["y"], found["mirrored"] = np.rint(x), np.rint(y), handedness < 0
    found["angle"] = np.rint(angle * 128 / np.pi).astype(int) % 256
    # The surest of their direction and handedness will be found the same way in a copy.
    found = found[np.argsort(-np.minimum(facing, 2 * np.abs(handedness)), kind="stable")[:_LANDMARKS]]
    twins = np.bitwise_count(found["code"][:, None] ^ found["code"]) <= _TWIN_BITS
    return np.compress(twins.sum(axis=1) == 1, found)


def _spots(smooth: Floats) -> tuple[Floats, Floats]:
    """The centres of light and dark blobs, to a fraction of a pixel."""
    contrast = cv2.absdiff(smooth, cv2.GaussianBlur(smooth, (13, 13), 2.2))
    peaks = (contrast == cv2.dilate(contrast, np.ones((5, 5), np.uint8))) & (contrast > _LEAST_CONTRAST)
    inner = peaks[_RADIUS:-_RADIUS, _RADIUS:-_RADIUS]
    y, x = (index + _RADIUS for index in np.divmod(np.flatnonzero(inner), max(1, inner.shape[1])))
    strongest = np.argsort(-contrast[y, x], kind="stable")[: 2 * _LANDMARKS]
    y, x = y[strongest], x[strongest]

    def offset(before: NDArray[Any], after: NDArray[Any]) -> Floats:
        return np.asarray((after - before) / (4 * contrast[y, x] - 2 * (before + after) + 1e-6), np.float32)

    return (
        x.astype(np.float32) + offset(contrast[y, x - 1], contrast[y, x + 1]),
        y.astype(np.float32) + offset(contrast[y - 1, x], contrast[y + 1, x]),
    )


def _sampling() -> tuple[Floats, Floats, Floats, NDArray[np.intp]]:
    """Where the rings are sampled, the waves that they are split into, and which waves give the code's bits."""
    ring, spoke = (index.ravel() for index in np.indices((_RINGS, _SPOKES)))
    radius, turn = (ring + 1) * _RADIUS / _RINGS, spoke * 2 * np.pi / _SPOKES
    radial, harmonic = (index.ravel() for index in np.indices((_RADIAL_WAVES, _HARMONICS)))
    waves = np.cos(np.pi * (ring[:, None] + 0.5) * radial / _RINGS) * np.exp(-1j * turn[:, None] * harmonic)

    radial, harmonic, imaginary = (index.ravel() for index in np.indices((_RADIAL_WAVES, _HARMONICS, 2)))
    # Brightness, and what the turning has made the same everywhere, say nothing. Slow waves are the steadiest.
    fixed = ((harmonic == 0) & (imaginary == 1)) | ((radial == 0) & (harmonic <= 1))
    bits = np.argsort(np.where(fixed, np.inf, np.hypot(radial, 0.8 * harmonic)), kind="stable")[:64]
    x, y = (np.asarray(radius * wave(turn), np.float32) for wave in (np.cos, np.sin))
    return x, y, waves.astype(np.complex64).view(np.float32), bits


_RING_X, _RING_Y, _WAVES, _CODE_BITS = _sampling()
