"""Lays one thumbnail over another, and judges whether they show the same thing.

Agreeing overall is not enough: a fixed camera's photos share a background. The labelled objects must agree too.
"""

from functools import cached_property
from typing import Any, NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from espalier.data.copies.candidates import LookAlike, SharedLandmarks
from espalier.data.copies.signature import THUMBNAIL_SIDE, WORKING_SIDE
from espalier_edge.photos import Pixels
from espalier_edge.views import Floats

_LEAST_OVERLAP = 0.04
_LEAST_CORRELATION = 0.7
_HINT_CORRELATION, _LEAST_BUSY_CORRELATION, _BUSY_SHARE = 0.1, 0.5, 0.15
# With no object in the overlap, only the background speaks.
_LEAST_BARE_CORRELATION = 0.9
_LEAST_AGREEING_OBJECTS = 0.6
_COPY_CORRELATION = 0.995
_SURE_LANDMARKS = 3
_WHOLE_FRAME_PIXELS = 3


class Likeness(NamedTuple):
    correlation: float
    certain: bool  # one scene, where the alternative is two moments before one camera
    whole_frame: bool


class Thumbnail:
    def __init__(self, jpeg: bytes, relative_xyxy: Floats) -> None:
        grey = cast(Pixels, cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE))
        self._values = grey.astype(np.float32)
        self.size = grey.shape[::-1]
        self.xyxy = relative_xyxy * np.array(self.size * 2, np.float32)
        self.shown = _shown(grey)
        self.detail = self._band(0.9, 9)

    @cached_property
    def shapes(self) -> Floats:
        """Coarser than `detail`, and so the same after the slight movement between two shots of a burst."""
        return self._band(2.5, 25)

    @cached_property
    def busy(self) -> bool:
        """Whether detail is everywhere. Two such photos never agree by chance, as two plain ones can."""
        energy = np.square(self.detail)
        return bool(energy.sum() ** 2 > _BUSY_SHARE * energy.size * np.vdot(energy, energy))

    def _band(self, grain: float, lighting: int) -> Floats:
        smooth = cv2.GaussianBlur(self._values, (2 * round(2 * grain) + 1,) * 2, grain)
        return cast(Floats, smooth - cv2.blur(self._values, (lighting, lighting)))


def _shown(grey: Pixels) -> Pixels:
    """0 at the border, and in the dark corners that an earlier turn left: they match any other turned photo's."""
    shown = np.ones_like(grey)
    border = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    fill = int(grey[[0, 0, -1, -1], [0, -1, 0, -1]].min())
    if fill < 0.4 * np.median(grey[::8, ::8]) and (cv2.absdiff(border, np.full_like(border, fill)) <= 3).mean() > 0.15:
        shown = cast(Pixels, cv2.erode((grey > fill + 8).view(np.uint8), np.ones((13, 13), np.uint8)))
    shown[:2], shown[-2:], shown[:, :2], shown[:, -2:] = 0, 0, 0, 0
    return shown


def compare(first: Thumbnail, second: Thumbnail, candidate: SharedLandmarks | LookAlike) -> Likeness | None:
    placement: NDArray[Any] | None
    if isinstance(candidate, LookAlike):
        placement, landmarks = _flipped_onto(first, second, candidate.symmetry), 0
    else:
        placement, landmarks = _fitted(candidate)
    if placement is None:
        return None
    correlation = _agreement(first, second, placement)
    if correlation is None:
        return None
    corners = _moved(np.array([[0, 0, *second.size]], np.float32), placement)
    whole_frame = np.abs(corners - (0, 0, *first.size)).max() < _WHOLE_FRAME_PIXELS
    same_framing = whole_frame and (np.diag(placement) > 0.9).all()
    certain = correlation >= _COPY_CORRELATION or (landmarks >= _SURE_LANDMARKS and not same_framing)
    return Likeness(correlation, bool(certain), bool(whole_frame))


def _flipped_onto(first: Thumbnail, second: Thumbnail, symmetry: int) -> NDArray[Any]:
    """Here and below, a placement takes the second's pixels to the first's."""
    linear = np.diag([-1.0 if symmetry & 1 else 1.0, -1.0 if symmetry & 2 else 1.0])[:: -1 if symmetry & 4 else 1]
    ours, theirs = np.array(first.size), np.array(second.size)
    linear = ours[:, None] * linear / theirs
    return np.column_stack([linear, (ours - 1) / 2 - linear @ (theirs - 1) / 2])


def _fitted(shared: SharedLandmarks) -> tuple[NDArray[Any] | None, int]:
    flip = np.array([-1 if shared.mirrored else 1, 1], np.float32)
    ours, theirs = ((xy + 0.5) * (THUMBNAIL_SIDE / WORKING_SIDE) - 0.5 for xy in (shared.first_xy, shared.second_xy))
    placement, inliers = cv2.estimateAffinePartial2D(theirs * flip, ours, ransacReprojThreshold=1.5, maxIters=200)
    if placement is None or not 0.6 < np.hypot(*placement[0, :2]) < 1.6:
        return None, 0
    return placement * (*flip, 1), int(inliers.sum())


def _agreement(first: Thumbnail, second: Thumbnail, placement: NDArray[Any]) -> float | None:
    """The correlation of their detail where they overlap, if both the overlap and the objects in it agree."""
    size = first.size
    overlap = first.shown & cast(Pixels, cv2.warpAffine(second.shown, placement, size, flags=cv2.INTER_NEAREST))
    share = cv2.countNonZero(overlap) / overlap.size
    if share < _LEAST_OVERLAP:
        return None

    def overlaid(ours: Floats, theirs: Floats) -> tuple[Floats, Floats, float]:
        ours, theirs = ours * overlap, cast(Floats, cv2.warpAffine(theirs, placement, size) * overlap)
        ours, theirs = ours / (cv2.norm(ours) + 1e-6), theirs / (cv2.norm(theirs) + 1e-6)
        return ours, theirs, float(np.vdot(ours, theirs))

    ours, theirs, correlation = overlaid(first.detail, second.detail)
    overall, least = correlation, _LEAST_CORRELATION
    if _HINT_CORRELATION < correlation < least and share > 0.5 and first.busy and second.busy:
        (ours, theirs, overall), least = overlaid(first.shapes, second.shapes), _LEAST_BUSY_CORRELATION
    if overall < least:
        return None

    boxes = np.concatenate([first.xyxy, _moved(second.xyxy, placement)]) + np.array([-1, -1, 2, 2])
    x1, y1, x2, y2 = boxes.clip(0, size * 2).astype(int).T

    def in_boxes(values: NDArray[Any]) -> NDArray[Any]:
        table = cv2.integral(values)
        return np.asarray(table[y2, x2] - table[y1, x2] - table[y2, x1] + table[y1, x1])

    seen = in_boxes(overlap) > 0.3 * (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    if not seen.any():
        return correlation if correlation >= _LEAST_BARE_CORRELATION else None
    local = in_boxes(ours * theirs)[seen] * 2 / (in_boxes(ours * ours + theirs * theirs)[seen] + 1e-9)
    agreeing = local >= max(least, 0.9 - 3 * (1 - overall))
    return correlation if agreeing.mean() >= _LEAST_AGREEING_OBJECTS else None


def _moved(xyxy: Floats, placement: NDArray[Any]) -> Floats:
    centres = ((xyxy[:, :2] + xyxy[:, 2:]) / 2 - 0.5) @ placement[:, :2].T + placement[:, 2] + 0.5
    halves = (xyxy[:, 2:] - xyxy[:, :2]) / 2 @ np.abs(placement[:, :2]).T
    return np.hstack([centres - halves, centres + halves], dtype=np.float32)
