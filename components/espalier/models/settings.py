"""Which detectors there are, and the settings for what they see and report."""

from typing import Annotated

from pydantic import AfterValidator, Field

from espalier.section import Section

STOCK_DETECTORS = ("yolo11n", "yolo26n")
LARGEST_STRIDE = 32


def _known(name: str) -> str:
    if name not in STOCK_DETECTORS:
        raise ValueError(f"there is no such detector; choose from {', '.join(STOCK_DETECTORS)}")
    return name


RecipeName = Annotated[str, AfterValidator(_known)]


class ModelSettings(Section):
    size: int = Field(default=320, ge=64, le=2048, multiple_of=LARGEST_STRIDE)
    """The longer side of the network's input, in pixels. The shorter side follows the photos' shape."""
    tile: Annotated[int, Field(ge=128)] | None = None
    """Cut photos into tiles of this many of their own pixels, in training, scoring and serving alike."""
    tile_overlap: float = Field(default=0.2, ge=0.05, le=0.5)
    """The least share of a tile that its neighbour sees too. Objects smaller than that are never cut."""
    iou: float = Field(default=0.6, gt=0, le=1)
    """Boxes of one class that overlap more than this are reported as one object."""
