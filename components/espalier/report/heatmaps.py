"""Where a detector looks: Grad-CAM (Selvaraju et al., 2017), and its effective receptive field (Luo et al., 2016)."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import matplotlib
import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray

from espalier.data.examples import Example
from espalier.models.checkpoint import Checkpoint
from espalier.models.detector import Detector, as_input
from espalier_edge.bundle import Bundle
from espalier_edge.photos import Pixels

SHARES = (0.2, 0.3, 0.5, 0.99)

_CONFIDENT_SHARE = 0.5
_PHOTOS_AT_ONCE = 8


class Gaze(NamedTuple):
    heatmaps: list[Pixels]
    field: Pixels
    areas: list[float]
    """For each of `SHARES`: the share of the input in the smallest centred square that holds as much of the field."""


def gaze_of(folder: Path, shown: Sequence[Example], averaged: Sequence[Example]) -> Gaze:
    detector = Checkpoint.load(folder / "checkpoint").detector.eval().requires_grad_(False)
    manifest = Bundle.open(folder / "bundle").manifest
    framing = manifest.framing
    if not manifest.lineage["detector"]["nms_free"]:
        detector = detector.with_suppression()

    def seen(example: Example) -> Pixels:
        views = framing.views(example.width, example.height)
        return framing.render(framing.decode(example.read()), views[len(views) // 2])

    heatmaps = [_tinted(pixels, grad_cam(detector, pixels)) for pixels in map(seen, shown)]
    field = receptive_field(detector, np.stack([seen(example) for example in averaged]))
    spread = np.log10(1 + field / field.mean().clip(min=1e-30))
    return Gaze(heatmaps, _coloured(spread / spread.max().clip(min=1e-30)), _areas(field))


def grad_cam(detector: Detector, pixels: Pixels) -> NDArray[np.float32]:
    """From 0 to 1: on the head's inputs, for the summed scores of the confident anchors.

    Only channels that speak for an object count: after a ReLU, the others would cancel them nearly everywhere.
    """
    images = as_input(torch.tensor(pixels[None])).requires_grad_()
    (head,), levels = detector.tapped(images, detector.head_inputs)
    scores = head.class_logits.sigmoid().amax(1)
    gradients = torch.autograd.grad(scores[scores >= _CONFIDENT_SHARE * scores.max()].sum(), levels)
    heat = torch.zeros(pixels.shape[:2])
    for level, gradient in zip(levels, gradients, strict=True):
        weighted = (gradient.mean((2, 3), keepdim=True).relu() * level.detach()).sum(1, keepdim=True).relu()
        heat += F.interpolate(weighted, pixels.shape[:2], mode="bilinear")[0, 0]
    heat = (heat - heat.median()).relu()
    return (heat / heat.max().clamp(min=1e-30)).numpy()


def receptive_field(detector: Detector, photos: Pixels) -> NDArray[np.float32]:
    """How much each pixel moves the centre of the coarsest map that the head reads."""
    field = torch.zeros(photos.shape[1:3])
    for chunk in torch.tensor(photos).split(_PHOTOS_AT_ONCE):
        images = as_input(chunk).requires_grad_()
        _, (level,) = detector.tapped(images, detector.head_inputs[-1:])
        centre = level[:, :, level.shape[2] // 2, level.shape[3] // 2]
        field += torch.autograd.grad(centre.relu().sum(), images)[0].relu().sum((0, 1))
    return field.numpy()


def _areas(field: NDArray[np.float32]) -> list[float]:
    rows, columns = (np.abs(np.arange(side) + 0.5 - side / 2).astype(int) for side in field.shape)
    ring = np.maximum.outer(rows, columns).ravel()
    held, area = np.bincount(ring, field.ravel()).cumsum(), np.bincount(ring).cumsum() / field.size
    return [float(area[np.searchsorted(held, share * held[-1])]) for share in SHARES]


def _coloured(heat: NDArray[np.float32]) -> Pixels:
    return np.asarray(matplotlib.colormaps["inferno"](heat, bytes=True))[..., :3]


def _tinted(pixels: Pixels, heat: NDArray[np.float32]) -> Pixels:
    return (0.45 * pixels + 0.55 * _coloured(heat)).astype(np.uint8)
