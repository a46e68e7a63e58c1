"""Offline augmentation: altered copies of training photos, for rare classes and for small objects.

Balancing follows the ADL-YOLO paper's list of changes, and pasting the YOLO-Shrimp paper's idea. Neither gives
strengths, so these are our own.
"""

from collections.abc import Sequence
from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from espalier.data.examples import Example
from espalier.training.settings import AugmentSettings
from espalier_edge.boxes import areas, intersections
from espalier_edge.photos import Pixels
from espalier_edge.views import PAD_GREY, Floats

_MOST_COPIES = 9
_MOST_GROWTH = 0.5
_MOST_TURN_DEGREES = 10
_MOST_PASTED = 10
_SMALL_SHARE_OF_SIDE = 0.12
_LEAST_VISIBLE_SHARE = 0.25
_MOST_MASKED_SHARE = 0.3


class Sample(NamedTuple):
    pixels: Pixels
    xyxy: Floats
    class_ids: NDArray[np.intp]


def photos_to_copy(examples: Sequence[Example], classes: int, share: float) -> list[int]:
    """Which photos to copy, some several times, to bring each class toward `share` of the commonest."""
    contents = np.stack([np.bincount(example.class_ids, minlength=classes) for example in examples])
    totals = contents.sum(axis=0)
    room = int(_MOST_GROWTH * len(examples))
    chosen: list[int] = []
    for rare in np.argsort(totals, kind="stable"):
        own, commonest = contents[:, rare], contents[:, totals.argmax()]
        # A copy helps only if the photo is richer in this class than the goal is.
        (helpful,) = np.nonzero(own > share * commonest)
        helpful = helpful[np.argsort(-own[helpful] / contents[helpful].sum(axis=1), kind="stable")]
        for photo in np.tile(helpful, _MOST_COPIES).tolist():
            if totals[rare] >= share * totals.max() or len(chosen) >= room:
                break
            chosen.append(photo)
            totals += contents[photo]
    return chosen


def altered(sample: Sample, settings: AugmentSettings, random: np.random.Generator) -> Sample:
    """A random mix of scale, flips, rotation, shift, brightness, masking and salt-and-pepper noise."""
    pixels, xyxy, class_ids = _moved(sample, settings, random)
    _, _, brightness = settings.colour_limits
    pixels = cast(Pixels, cv2.convertScaleAbs(pixels, alpha=1 + random.uniform(-brightness, brightness)))
    size = np.array(pixels.shape[1::-1])
    for _ in range(random.integers(4)):
        corner = random.uniform(0, 0.9, 2) * size
        mask = np.concatenate([corner, corner + random.uniform(0.03, 0.1, 2) * size]).astype(np.float32)
        if (intersections(mask[None], xyxy) <= _MOST_MASKED_SHARE * areas(xyxy)).all():
            x1, y1, x2, y2 = mask.astype(int)
            pixels[y1:y2, x1:x2] = PAD_GREY
    if random.random() < 0.5:
        specks = random.integers(size.prod(), size=int(size.prod() * random.uniform(0, 0.005)))
        pixels.reshape(-1, 3)[specks] = random.choice([0, 255], (len(specks), 1))
    return Sample(pixels, xyxy, class_ids)


def _moved(sample: Sample, settings: AugmentSettings, random: np.random.Generator) -> Sample:
    size = np.array(sample.pixels.shape[1::-1])
    angle = np.radians(random.uniform(-_MOST_TURN_DEGREES, _MOST_TURN_DEGREES))
    flips = np.where((random.random(2) < 0.5) & (settings.mirror, settings.top_down), -1, 1)
    linear = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) * flips
    linear *= random.uniform(0.85, 1.15)
    offset = size * (0.5 + random.uniform(-0.05, 0.05, 2)) - linear @ size / 2
    # OpenCV counts from pixels' centres, and boxes from their corners.
    matrix = np.column_stack([linear, offset + linear.sum(axis=1) / 2 - 0.5])
    pixels = cv2.warpAffine(sample.pixels, matrix, tuple(size), borderValue=(PAD_GREY,) * 3)

    # The ellipse within a box is turned, not its corners, which would loosen the box round most produce.
    centres = (sample.xyxy[:, :2] + sample.xyxy[:, 2:]) / 2 @ linear.T + offset
    halves = np.sqrt(((sample.xyxy[:, 2:] - sample.xyxy[:, :2]) / 2) ** 2 @ (linear**2).T)
    whole = np.hstack([centres - halves, centres + halves], dtype=np.float32)
    visible = whole.clip(0, np.tile(size, 2)).astype(np.float32)
    kept = areas(visible) > _LEAST_VISIBLE_SHARE * areas(whole)
    return Sample(cast(Pixels, pixels), visible[kept], sample.class_ids[kept])


def small_boxes(xyxy: Floats, width: int, height: int) -> NDArray[np.intp]:
    """Small boxes that are whole and touch no other: a paste of any other would carry an unlabelled part along."""
    small = (xyxy[:, 2:] - xyxy[:, :2]).max(axis=1) <= _SMALL_SHARE_OF_SIDE * max(width, height)
    whole = (xyxy[:, :2] >= 1).all(axis=1) & (xyxy[:, 2:] <= (width - 1, height - 1)).all(axis=1)
    return np.flatnonzero(small & whole & ((intersections(xyxy, xyxy) > 0).sum(axis=1) == 1))


def pasted(sample: Sample, settings: AugmentSettings, random: np.random.Generator) -> Sample:
    """Small objects copied, perhaps flipped, to places in the same photo where they cover no label."""
    pixels, xyxy, class_ids = sample.pixels.copy(), sample.xyxy, sample.class_ids
    height, width, _ = pixels.shape
    for box in random.permutation(small_boxes(xyxy, width, height))[:_MOST_PASTED]:
        low, high = np.floor(xyxy[box, :2]).astype(int), np.ceil(xyxy[box, 2:]).astype(int)
        corners = random.integers((width, height) - (high - low) + 1, size=(20, 2))
        places = np.hstack([corners, corners + high - low])
        free = places[~intersections(places.astype(np.float32), xyxy).any(axis=1)]
        if len(free):
            x1, y1, x2, y2 = free[0]
            across, down = np.where((random.random(2) < 0.5) & (settings.mirror, settings.top_down), -1, 1)
            pixels[y1:y2, x1:x2] = sample.pixels[low[1] : high[1], low[0] : high[0]][::down, ::across]
            xyxy, class_ids = np.vstack([xyxy, free[:1]], dtype=np.float32), np.append(class_ids, class_ids[box])
    return Sample(pixels, xyxy, class_ids)
