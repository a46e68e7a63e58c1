"""What the training photos say about the network's input and its heads."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from espalier.data.examples import Example
from espalier.models.designs import Espalier
from espalier.models.settings import BACKBONE_STRIDE, ModelSettings

# The side, at the input, that a class's smaller objects should keep.
_WANTED_PIXELS = 18
_SMALL_QUANTILE, _LARGE_QUANTILE = 0.2, 0.98
_LEAST_CLASS_BOXES = 20
_LEAST_SIDE, _LARGEST_SIDE = 128, 640
# Tiling multiplies the latency, so objects may first shrink to this.
_LEAST_PIXELS_UNTILED = 8
_SIZE_STEPS = (1, 1.35, 0.75)
# Fine heads cost the most time, so the finest is only for objects that the next could not see.
_LEAST_PIXELS_BY_STRIDE = {4: 0, 8: 8, 16: 32}
# With 8 bins a box spans 14 strides at most, and training zooms objects by up to a half.
_MOST_STRIDES_ACROSS = 7
_WIDEST_WITHOUT_STRIDE_32 = 64


class Objects(NamedTuple):
    """Sides as shares of the photo's longer one, which is `photo_side` pixels."""

    small: float
    large: float
    photo_side: float

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Objects":
        photo_sides = [max(example.width, example.height) for example in examples]
        xyxy = np.concatenate([example.xyxy / side for example, side in zip(examples, photo_sides, strict=True)])
        sides, class_ids = xyxy[:, 2:] - xyxy[:, :2], np.concatenate([example.class_ids for example in examples])
        typical = np.sqrt(sides.prod(axis=1))
        by_class = [typical[class_ids == n] for n in np.flatnonzero(np.bincount(class_ids) >= _LEAST_CLASS_BOXES)]
        return cls(
            float(min(np.quantile(own, _SMALL_QUANTILE) for own in by_class or [typical])),
            float(np.quantile(sides.max(axis=1), _LARGE_QUANTILE)),
            float(np.median(photo_sides)),
        )


def inputs_for(objects: Objects, given: ModelSettings) -> list[ModelSettings]:
    """The likeliest first, then a larger and a smaller. A size or a tile that the user has set is kept."""
    if given.size:
        return [given]
    tile = given.tile
    if not tile and objects.small * _LARGEST_SIDE < _LEAST_PIXELS_UNTILED and objects.photo_side > 1.5 * _LARGEST_SIDE:
        spanning = objects.small * objects.photo_side * _LARGEST_SIDE / _WANTED_PIXELS
        tile = _rounded(min(max(spanning, _LARGEST_SIDE), objects.photo_side / 1.5))
    window = tile or objects.photo_side
    largest = min(_LARGEST_SIDE, math.ceil(window / BACKBONE_STRIDE) * BACKBONE_STRIDE)
    wanted = min(max(_WANTED_PIXELS / (objects.small * objects.photo_side / window), _LEAST_SIDE), largest)
    sizes = dict.fromkeys(max(min(_rounded(wanted * step), largest), 2 * BACKBONE_STRIDE) for step in _SIZE_STEPS)
    return [given.model_copy(update={"size": size, "tile": tile}) for size in sizes]


def heads_for(objects: Objects, model: ModelSettings) -> Espalier:
    """From the coarsest stride that resolves the small objects to the finest that spans the large ones."""
    scale = model.side * objects.photo_side / (model.tile or objects.photo_side)
    small, large = objects.small * scale, min(objects.large * scale, model.side)
    finest = max(stride for stride, least in _LEAST_PIXELS_BY_STRIDE.items() if small >= least)
    last = next((stride for stride in (8, 16) if stride >= finest and large <= _MOST_STRIDES_ACROSS * stride), 32)
    return Espalier(
        strides=tuple(stride for stride in (4, 8, 16, 32) if finest <= stride <= last),
        coarsest=32 if last == 32 or large > _WIDEST_WITHOUT_STRIDE_32 else 16,
        bins=8 if large <= _MOST_STRIDES_ACROSS * last else 16,
    )


def _rounded(side: float) -> int:
    return round(side / BACKBONE_STRIDE) * BACKBONE_STRIDE
