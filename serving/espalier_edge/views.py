"""How a photo becomes network inputs, and how boxes map between the two."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import cast

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from espalier_edge.photos import MAX_PIXELS, Photo, Pixels, decode
from espalier_edge.resizing import resize

Floats = NDArray[np.float32]

PAD_GREY = 114


@dataclass(frozen=True)
class View:
    """A window of a photo, shrunk and centred in the network's input."""

    window_xyxy: tuple[int, int, int, int]
    content_xyxy: tuple[int, int, int, int]

    def to_input(self, photo_xyxy: Floats) -> Floats:
        return _remap(photo_xyxy, self.window_xyxy, self.content_xyxy)

    def to_photo(self, input_xyxy: Floats) -> Floats:
        return _remap(input_xyxy, self.content_xyxy, self.window_xyxy)


class Tiling(BaseModel):
    """Square tiles of `side` photo pixels, of which neighbours share at least `overlap`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    side: PositiveInt
    overlap: float = Field(ge=0, lt=1)

    def starts(self, length: int) -> list[int]:
        spare = max(0, length - self.side)
        count = 1 + math.ceil(spare / (self.side * (1 - self.overlap)))
        return [round(start) for start in np.linspace(0, spare, count)]


class Framing(BaseModel):
    """The preprocessing that ships with a model."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    width: PositiveInt
    height: PositiveInt
    tiling: Tiling | None = None

    def decode(self, data: bytes, max_pixels: int = MAX_PIXELS) -> Photo:
        """Decode no more pixels than the views will use."""
        return decode(data, lambda width, height: self._scale(*self._window_size(width, height)), max_pixels)

    def views(self, photo_width: int, photo_height: int) -> list[View]:
        if not self.tiling:
            return [self._letterbox((0, 0, photo_width, photo_height))]
        width, height = self._window_size(photo_width, photo_height)
        return [
            self._letterbox((x, y, x + width, y + height))
            for y in self.tiling.starts(photo_height)
            for x in self.tiling.starts(photo_width)
        ]

    def render(self, photo: Photo, view: View) -> Pixels:
        reduction = photo.pixels.shape[1] / photo.width, photo.pixels.shape[0] / photo.height
        x1, y1, x2, y2 = (round(edge * share) for edge, share in zip(view.window_xyxy, reduction * 2, strict=True))
        left, top, right, bottom = view.content_xyxy
        content = resize(photo.pixels[y1:y2, x1:x2], right - left, bottom - top)
        if content.shape[:2] == (self.height, self.width):
            return content
        canvas = np.full((self.height, self.width, 3), PAD_GREY, np.uint8)
        canvas[top:bottom, left:right] = content
        return canvas

    def _window_size(self, photo_width: int, photo_height: int) -> tuple[int, int]:
        side = self.tiling.side if self.tiling else max(photo_width, photo_height)
        return min(photo_width, side), min(photo_height, side)

    def _scale(self, window_width: int, window_height: int) -> float:
        fit = min(self.width / window_width, self.height / window_height)
        # Tiled objects keep one size, even in a photo that is smaller than a tile.
        return min(fit, max(self.width, self.height) / self.tiling.side) if self.tiling else fit

    def _letterbox(self, window_xyxy: tuple[int, int, int, int]) -> View:
        x1, y1, x2, y2 = window_xyxy
        scale = self._scale(x2 - x1, y2 - y1)
        width, height = max(1, round((x2 - x1) * scale)), max(1, round((y2 - y1) * scale))
        left, top = (self.width - width) // 2, (self.height - height) // 2
        return View(window_xyxy, (left, top, left + width, top + height))


def _remap(xyxy: Floats, source: tuple[int, ...], target: tuple[int, ...]) -> Floats:
    """Move boxes from one rectangle's frame to another's, clipped to it."""
    source_low, scale, low, high = _mapping(source, target)
    return cast(Floats, np.minimum(np.maximum((xyxy - source_low) * scale + low, low), high))


@lru_cache(maxsize=256)
def _mapping(source: tuple[int, ...], target: tuple[int, ...]) -> tuple[Floats, Floats, Floats, Floats]:
    source_low, source_high = np.array([source[:2] * 2, source[2:] * 2], np.float32)
    low, high = np.array([target[:2] * 2, target[2:] * 2], np.float32)
    return source_low, (high - low) / (source_high - source_low), low, high
