"""Fits the network's input to the photos."""

import math
from collections.abc import Sequence

import numpy as np

from espalier.data.examples import Example
from espalier.models.settings import BACKBONE_STRIDE, ModelSettings
from espalier_edge.views import Framing, Tiling


def framing_for(settings: ModelSettings, examples: Sequence[Example], multiple: int = BACKBONE_STRIDE) -> Framing:
    """The input that holds nine photos in ten at full scale, with no more padding than they need."""
    if settings.tile:
        tiling = Tiling(side=settings.tile, overlap=settings.tile_overlap)
        return Framing(width=settings.side, height=settings.side, tiling=tiling)
    sizes = np.array([(example.width, example.height) for example in examples])
    shares = np.quantile(sizes / sizes.max(axis=1, keepdims=True), 0.9, axis=0, method="higher")
    width, height = (math.ceil(share * settings.side / multiple) * multiple for share in shares)
    return Framing(width=width, height=height)
