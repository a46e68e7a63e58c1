"""Augmented batches, in two parts.

The host draws a step's random numbers and moves its labels: little work, which depends on the seed and the step's
number alone, and tells how much padding the labels need. The training device makes the pixels.

Each image is cut from a canvas of 2 by 2 cells that hold one photo each. Zoom, shift and flips act on rows and on
columns separately, so bilinear sampling is one gather of each, and the canvas itself is never made.

Shapes: B images of H by W; M label places; a leading 2 is the two neighbours that are blended.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from espalier.training.images import Images
from espalier.training.settings import AugmentSettings
from espalier_edge.boxes import areas
from espalier_edge.views import PAD_GREY

Reals = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

_CELL_CORNERS = np.array([[0, 0], [1, 0], [0, 1], [1, 1]])
_PIXELS_AT_ONCE = 8
_LEAST_SIDE_PIXELS = 2
_LEAST_VISIBLE_SHARE = 0.1
_LUMA = np.array([0.299, 0.587, 0.114])


class BatchPlan(NamedTuple):
    rows: Tensor  # 2, B, H, 2: a row of the stored pixels, for the canvas's left half and for its right
    row_weights: Tensor  # 2, B, H, 2, 1; 0 where the canvas is grey
    columns: Tensor  # 2, B, 1, 3W: a byte of a canvas row
    column_weights: Tensor  # 2, B, 1, 3W
    transposed: Tensor | None  # B, 1, 1, 1
    colour: Tensor  # B, 24, 24: mixes red, green and blue in eight pixels at once, which is five times as quick
    xyxy: Tensor  # B, 4, M
    class_ids: Tensor  # B, M; -1 in unused places


class BatchPlanner:
    """Plans `part` of each batch. Rows point into all the images if they are `resident`, else into the cells'."""

    def __init__(
        self,
        images: Images,
        settings: AugmentSettings,
        batch: int,
        seed: int,
        *,
        part: slice = slice(None),
        resident: bool = False,
        coarse_padding: bool = False,
    ) -> None:
        self._images = images
        self._settings = settings
        self._batch = batch
        self._seed = seed
        self._part = part
        self._resident = resident
        self._coarse_padding = coarse_padding
        self._size = np.array([images.width, images.height])
        self._transposes = settings.top_down and images.width == images.height

    def plan(self, step: int, *, mosaic: bool) -> tuple[BatchPlan, Indices]:
        """The plan, and the image in each cell (B, 4), or -1 where the cell is grey."""
        random = np.random.default_rng([self._seed, step])
        batch, count = self._batch, len(self._images)
        cells = random.integers(count, size=(batch, 4))
        positions = range(step * batch, (step + 1) * batch)
        cells[:, 0] = [_epoch_order(self._seed, n // count, count)[n % count] for n in positions]
        joined = random.random(batch) < self._settings.mosaic * mosaic
        drawn = (
            cells,
            joined[:, None] | (np.arange(4) == 0),
            *self._placement(random, joined),
            (random.random(batch) < 0.5) & self._transposes,
            self._colour(random),
        )
        cells, shown, scale, centre, transposed, colour = (np.array(values[self._part]) for values in drawn)

        stored = cells if self._resident else np.arange(cells.size)
        plan = BatchPlan(
            *self._rows(stored, shown, scale[:, 1], centre[:, 1]),
            *self._columns(scale[:, 0], centre[:, 0]),
            torch.from_numpy(transposed).view(-1, 1, 1, 1) if self._transposes else None,
            _floats(np.kron(np.eye(_PIXELS_AT_ONCE), colour).astype(float)),
            *self._labels(cells, shown, scale, centre, transposed),
        )
        return plan, np.where(shown, cells, -1)

    def _placement(self, random: np.random.Generator, joined: Flags) -> tuple[Reals, Reals]:
        """The scale along x and y, negative for a flip, and the canvas point at the image's centre."""
        settings, batch = self._settings, self._batch
        zoom = random.uniform(1 - settings.zoom_limit, 1 + settings.zoom_limit, (batch, 1))
        flipped = (random.random((batch, 2)) < 0.5) & (settings.mirror, settings.top_down)
        centre = 0.5 + joined[:, None] * random.random((batch, 2))
        centre += random.uniform(-settings.shift, settings.shift, (batch, 2)) / zoom
        return np.where(flipped, -zoom, zoom), centre * self._size

    def _rows(self, cells: Indices, shown: Flags, scale: Reals, centre: Reals) -> tuple[Tensor, Tensor]:
        height = self._images.height
        on_canvas, weights = _neighbours(height, scale, centre)
        cell_row, row = np.divmod(on_canvas, height)
        crossed = np.arange(len(shown))[:, None], cell_row
        rows = cells.reshape(-1, 2, 2)[crossed] * height + row[..., None]
        return torch.from_numpy(rows), _floats(weights[..., None] * shown.reshape(-1, 2, 2)[crossed])[..., None]

    def _columns(self, scale: Reals, centre: Reals) -> tuple[Tensor, Tensor]:
        on_canvas, weights = _neighbours(self._images.width, scale, centre)
        columns = (3 * on_canvas[..., None] + np.arange(3)).reshape(2, len(scale), 1, -1)
        return torch.from_numpy(columns), _floats(weights.repeat(3, axis=2)[:, :, None])

    def _colour(self, random: np.random.Generator) -> Reals:
        limits = np.reshape(self._settings.colour_limits, (3, 1, 1, 1))
        hue, saturation, brightness = random.uniform(-1, 1, (3, self._batch, 1, 1)) * limits
        angle = hue * 2 * math.pi
        about_grey = np.cross(np.eye(3), np.ones(3) / math.sqrt(3))
        turn = np.cos(angle) * np.eye(3) + np.sin(angle) * about_grey + (1 - np.cos(angle)) / 3
        return np.asarray(((1 + saturation) * np.eye(3) - saturation * _LUMA) @ turn * (1 + brightness))

    def _labels(
        self, cells: Indices, shown: Flags, scale: Reals, centre: Reals, transposed: Flags
    ) -> tuple[Tensor, Tensor]:
        images = self._images
        starts = images.offsets[cells].ravel()
        counts = (images.offsets[cells + 1].ravel() - starts) * shown.ravel()
        cell = np.repeat(np.arange(len(counts)), counts)
        rows = starts[cell] + _ranks(counts)
        image = cell // 4

        corners = images.xyxy[rows].reshape(-1, 2, 2) + (_CELL_CORNERS[cell % 4] * self._size)[:, None]
        whole = np.sort((corners - centre[image, None]) * scale[image, None] + self._size / 2, axis=1)
        whole = np.where(transposed[image, None, None], whole[..., ::-1], whole)
        visible = whole.clip(0, self._size)
        # A box that was tiny to begin with stays; one that the edge has cut to a sliver goes.
        least_sides = np.minimum(_LEAST_SIDE_PIXELS, whole[:, 1] - whole[:, 0])
        kept = (visible[:, 1] - visible[:, 0] >= least_sides).all(axis=1)
        kept &= areas(visible.reshape(-1, 4)) > _LEAST_VISIBLE_SHARE * areas(whole.reshape(-1, 4))

        per_image = np.bincount(image[kept], minlength=len(cells))
        places = padded_length(int(per_image.max()), self._coarse_padding)
        xyxy, class_ids = np.zeros((len(cells), 4, places)), np.full((len(cells), places), -1)
        xyxy[image[kept], :, _ranks(per_image)] = visible[kept].reshape(-1, 4)
        class_ids[image[kept], _ranks(per_image)] = images.class_ids[rows[kept]]
        return _floats(xyxy), torch.from_numpy(class_ids)


def render(pixels: Tensor, plan: BatchPlan) -> Tensor:
    """From the stored pixels (N, H, W, 3; uint8) to a detector's input (B, 3, H, W; channels-last)."""
    _, height, width, _ = pixels.shape
    rows = pixels.view(-1, 3 * width).index_select(0, plan.rows.flatten()).view(*plan.rows.shape, -1)
    strips = _blend(rows[0].float(), rows[1].float(), plan.row_weights).flatten(2)
    left, right = (strips.gather(2, columns.expand(-1, height, -1)) for columns in plan.columns)
    images = _blend(left, right, plan.column_weights).view(-1, height, width, 3)
    if plan.transposed is not None:
        images = torch.where(plan.transposed, images.transpose(1, 2), images)
    mixed = torch.bmm(images.reshape(len(images), -1, 3 * _PIXELS_AT_ONCE), plan.colour.transpose(1, 2) / 255).clamp_(
        0, 1
    )
    return mixed.view(-1, height, width, 3).permute(0, 3, 1, 2)


def _blend(first: Tensor, second: Tensor, weights: Tensor) -> Tensor:
    """Grey makes up what the weights lack. Works in place on `first`."""
    return first.mul_(weights[0]).addcmul_(second, weights[1]).add_(PAD_GREY * (1 - weights.sum(0)))


def _neighbours(side: int, scale: Reals, centre: Reals) -> tuple[Indices, Reals]:
    """For each output pixel along one axis, the two canvas pixels around it and their weights (2, B, side)."""
    position = (np.arange(side) + 0.5 - side / 2) / scale[:, None] + centre[:, None] - 0.5
    around = np.floor(position).astype(np.intp) + np.arange(2)[:, None, None]
    on_canvas = around.clip(0, 2 * side - 1)
    return on_canvas, (1 - np.abs(around - position)) * (around == on_canvas)


def padded_length(labels: int, coarse: bool = False) -> int:
    """The next of 8, 16, 24, 32, 48, 64, 96..., or if `coarse` of 64, 128, 256..."""
    if coarse:
        return max(64, 1 << int(labels - 1).bit_length())
    grain = max(8, 1 << max(0, int(labels - 1).bit_length() - 2))
    return max(1, math.ceil(labels / grain)) * grain


def _ranks(counts: Indices) -> Indices:
    """0, 1, 2... within each of consecutive runs of these lengths."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)


def _floats(values: Reals) -> Tensor:
    return torch.from_numpy(values.astype(np.float32))


@lru_cache(maxsize=2)
def _epoch_order(seed: int, epoch: int, count: int) -> Indices:
    return np.random.default_rng([seed, epoch, count]).permutation(count)
