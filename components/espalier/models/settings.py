"""The settings for what detectors see and report."""

from typing import Annotated

from pydantic import Field

from espalier.section import Section

# An input's sides must divide by this, even where the coarsest head is finer.
BACKBONE_STRIDE = 32

_USUAL_SIDE = 320


class ModelSettings(Section):
    size: Annotated[int, Field(ge=64, le=2048, multiple_of=BACKBONE_STRIDE)] | None = None
    """The input's longer side; the shorter follows the photos' shape. If unset: 320, and the search fits its own."""
    tile: Annotated[int, Field(ge=128)] | None = None
    """Cut photos into tiles of this many of their own pixels, in training, scoring and serving alike."""
    tile_overlap: float = Field(default=0.2, ge=0.05, le=0.5)
    """The least share of a tile that its neighbour sees too. Objects smaller than that are never cut."""
    iou: float = Field(default=0.6, gt=0, le=1)
    """Boxes of one class that overlap more than this are reported as one object."""

    @property
    def side(self) -> int:
        return self.size or _USUAL_SIDE
