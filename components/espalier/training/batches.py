"""Augmented batches, in two parts.

The host draws a step's random numbers and moves its labels: little work, which depends on the seed and the
step's number alone, and tells how much padding the labels need. The training device makes the pixels.

Shapes: B images, each cut from a canvas of 2 by 2 cells that hold one photo each; M label places.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor

from espalier.training.images import Images
from espalier.training.settings import AugmentSettings
from espalier_edge.detections import areas
from espalier_edge.views import PAD_GREY, Floats

_CELL_CORNERS = np.array([[0, 0], [1, 0], [0, 1], [1, 1]])
_LEAST_SIDE_PIXELS = 2
_LEAST_VISIBLE_SHARE = 0.1
_LUMA = np.array([0.299, 0.587, 0.114])


@dataclass(frozen=True)
class BatchPlan:
    cells: NDArray[np.intp]  # B, 4: the image in each cell
    shown: Floats  # B, 4: 1 for a cell that shows its image, 0 for a grey one
    warp: Floats  # B, 2, 3: from output to canvas, both running from -1 to 1
    colour: Floats  # B, 3, 3: mixes red, green and blue
    xyxy: Floats  # B, 4, M
    class_ids: NDArray[np.intp]  # B, M; -1 in unused places


class BatchPlanner:
    def __init__(self, images: Images, settings: AugmentSettings, batch: int, seed: int) -> None:
        self._images = images
        self._settings = settings
        self._batch = batch
        self._seed = seed
        self._size = np.array(images.pixels.shape[2:0:-1])

    def plan(self, step: int, *, mosaic: bool) -> BatchPlan:
        random = np.random.default_rng([self._seed, step])
        count = len(self._images)
        cells = random.integers(count, size=(self._batch, 4))
        positions = range(step * self._batch, (step + 1) * self._batch)
        cells[:, 0] = [_epoch_order(self._seed, n // count, count)[n % count] for n in positions]
        joined = random.random(self._batch) < self._settings.mosaic * mosaic
        shown = np.ones((self._batch, 4), np.float32)
        shown[~joined, 1:] = 0

        linear, centre = self._placement(random, joined)
        inverse = np.linalg.inv(linear) * self._size / (2 * self._size[:, None])
        warp = np.concatenate([inverse, (centre / self._size - 1)[:, :, None]], axis=2)
        xyxy, class_ids = self._labels(cells, shown, linear, centre)
        return BatchPlan(cells, shown, warp.astype(np.float32), self._colour(random), xyxy, class_ids)

    def _placement(self, random: np.random.Generator, joined: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        """The linear map from canvas to output (B, 2, 2), and the canvas point at the output's centre."""
        settings, batch = self._settings, self._batch
        zoom = random.uniform(1 - settings.zoom, 1 + settings.zoom, batch)
        linear = np.eye(2) * zoom[:, None, None]
        linear[:, 0] *= np.where((random.random(batch) < 0.5) & settings.mirror, -1, 1)[:, None]
        centre = 0.5 + joined[:, None] * random.random((batch, 2))
        centre += random.uniform(-settings.shift, settings.shift, (batch, 2)) / zoom[:, None]
        return linear.astype(np.float32), (centre * self._size).astype(np.float32)

    def _colour(self, random: np.random.Generator) -> Floats:
        settings = self._settings
        hue, saturation, brightness = random.uniform(-1, 1, (3, self._batch, 1, 1))
        angle = hue * settings.hue * 2 * math.pi
        about_grey = np.cross(np.eye(3), np.ones(3) / math.sqrt(3))
        turn = np.cos(angle) * np.eye(3) + np.sin(angle) * about_grey + (1 - np.cos(angle)) / 3
        vividness = 1 + saturation * settings.saturation
        mix = (vividness * np.eye(3) + (1 - vividness) * _LUMA) @ turn * (1 + brightness * settings.brightness)
        return np.asarray(mix, np.float32)

    def _labels(
        self, cells: NDArray[np.intp], shown: Floats, linear: Floats, centre: Floats
    ) -> tuple[Floats, NDArray[np.intp]]:
        images = self._images
        starts = images.offsets[cells].ravel()
        counts = (images.offsets[cells + 1].ravel() - starts) * (shown.ravel() > 0)
        cell = np.repeat(np.arange(len(counts)), counts)
        rows = starts[cell] + _ranks(counts)
        image = cell // 4

        corners = images.xyxy[rows].reshape(-1, 2, 2) + (_CELL_CORNERS[cell % 4] * self._size)[:, None]
        moved = (corners - centre[image, None]) @ linear[image].transpose(0, 2, 1) + self._size / 2
        whole = np.sort(moved, axis=1)
        visible = whole.clip(0, self._size)
        # A box that was tiny to begin with stays; one that the edge has cut to a sliver goes.
        least_sides = np.minimum(_LEAST_SIDE_PIXELS, whole[:, 1] - whole[:, 0])
        kept = (visible[:, 1] - visible[:, 0] >= least_sides).all(axis=1)
        kept &= areas(visible.reshape(-1, 4)) > _LEAST_VISIBLE_SHARE * areas(whole.reshape(-1, 4))

        per_image = np.bincount(image[kept], minlength=self._batch)
        places = padded_length(per_image.max())
        xyxy = np.zeros((self._batch, 4, places), np.float32)
        class_ids = np.full((self._batch, places), -1)
        xyxy[image[kept], :, _ranks(per_image)] = visible[kept].reshape(-1, 4)
        class_ids[image[kept], _ranks(per_image)] = images.class_ids[rows[kept]]
        return xyxy, class_ids


def padded_length(labels: int) -> int:
    """The next of 8, 16, 24, 32, 48, 64, 96...: few enough lengths to prepare for, with little waste."""
    grain = max(8, 1 << max(0, int(labels - 1).bit_length() - 2))
    return max(1, math.ceil(labels / grain)) * grain


def _ranks(counts: NDArray[np.intp]) -> NDArray[np.intp]:
    """0, 1, 2... within each of consecutive runs of these lengths."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)


@lru_cache(maxsize=2)
def _epoch_order(seed: int, epoch: int, count: int) -> NDArray[np.intp]:
    return np.random.default_rng([seed, epoch, count]).permutation(count)


def render(cells: Tensor, shown: Tensor, warp: Tensor, colour: Tensor) -> Tensor:
    """From each cell's pixels (B, 4, H, W, 3; uint8) to a detector's input (B, 3, H, W; channels-last)."""
    batch, _, height, width, _ = cells.shape
    # Relative to grey, so that hidden cells and what lies beyond the canvas are simply zero.
    canvas = (cells.float() - PAD_GREY) * shown[:, :, None, None, None]
    canvas = canvas.view(batch, 2, 2, height, width, 3).permute(0, 5, 1, 3, 2, 4)
    canvas = canvas.reshape(batch, 3, 2 * height, 2 * width)
    grid = F.affine_grid(warp, [batch, 3, height, width], align_corners=False)
    images = (F.grid_sample(canvas, grid, align_corners=False) + PAD_GREY) / 255
    mixed = torch.bmm(images.flatten(2).transpose(1, 2), colour.transpose(1, 2)).clamp_(0, 1)
    return mixed.view(batch, height, width, 3).permute(0, 3, 1, 2)
