"""Photos decoded once, into the very views that a device would make of them, with their labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from espalier.data.examples import Example
from espalier.parallel import thread_map
from espalier_edge.boxes import areas, intersections
from espalier_edge.photos import Pixels
from espalier_edge.views import Floats, Framing, View

_LEAST_VISIBLE_SHARE = 0.2


@dataclass(frozen=True)
class Images:
    """Image n's labels are rows `offsets[n]` to `offsets[n + 1]` of `xyxy` and `class_ids`."""

    pixels: Pixels  # N, H, W, 3
    xyxy: Floats
    class_ids: NDArray[np.intp]
    offsets: NDArray[np.intp]

    @property
    def width(self) -> int:
        return int(self.pixels.shape[2])

    @property
    def height(self) -> int:
        return int(self.pixels.shape[1])

    def __len__(self) -> int:
        return len(self.offsets) - 1


def decode_images(examples: Sequence[Example], framing: Framing) -> Images:
    views = [framing.views(example.width, example.height) for example in examples]
    labels = [_labels_in(view, example) for example, own in zip(examples, views, strict=True) for view in own]
    pixels = np.empty((len(labels), framing.height, framing.width, 3), np.uint8)

    def render(index: int) -> list[Pixels]:
        photo = framing.decode(examples[index].read())
        return [framing.render(photo, view) for view in views[index]]

    rendered = (image for images in thread_map(render, range(len(examples))) for image in images)
    for position, image in enumerate(rendered):
        pixels[position] = image
    xyxy, class_ids = zip(*labels, strict=True)
    offsets = np.cumsum([0, *map(len, xyxy)])
    return Images(pixels, np.concatenate(xyxy), np.concatenate(class_ids), offsets)


def _labels_in(view: View, example: Example) -> tuple[Floats, NDArray[np.intp]]:
    """A tile keeps an object of which it shows a fair part, or which fills a fair part of it."""
    window = np.array([view.window_xyxy], np.float32)
    visible = intersections(example.xyxy, window)[:, 0]
    kept = visible >= _LEAST_VISIBLE_SHARE * np.minimum(areas(example.xyxy), areas(window) / 4)
    return view.to_input(example.xyxy[kept]), example.class_ids[kept]
