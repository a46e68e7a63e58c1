"""The settings for what detectors see and report."""

from typing import Annotated

from pydantic import Field

from espalier.section import Section

# An input's sides must divide by this, even where the coarsest head is finer.
BACKBONE_STRIDE = 32


class ModelSettings(Section):
    size: int = Field(default=320, ge=64, le=2048, multiple_of=BACKBONE_STRIDE)
    """The longer side of the network's input, in pixels. The shorter side follows the photos' shape."""
    tile: Annotated[int, Field(ge=128)] | None = None
    """Cut photos into tiles of this many of their own pixels, in training, scoring and serving alike."""
    tile_overlap: float = Field(default=0.2, ge=0.05, le=0.5)
    """The least share of a tile that its neighbour sees too. Objects smaller than that are never cut."""
    iou: float = Field(default=0.6, gt=0, le=1)
    """Boxes of one class that overlap more than this are reported as one object."""
