"""Photos decoded once, into the very views that a device would make of them, with their labels.

The pixels go to a nameless file, which the system caches as memory allows and removes however the process ends.
"""

import os
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from espalier.data.examples import Example
from espalier.parallel import thread_map
from espalier_edge.boxes import areas, intersections
from espalier_edge.photos import Pixels
from espalier_edge.views import Floats, Framing, View

_LEAST_VISIBLE_SHARE = 0.2

Labelled = tuple[Pixels, Floats, NDArray[np.intp]]


class Images:
    """Image n's labels are rows `offsets[n]` to `offsets[n + 1]` of `xyxy` and `class_ids`."""

    def __init__(self, labelled: Iterable[Labelled], scratch: Path | None = None) -> None:
        self._file = tempfile.TemporaryFile(dir=scratch)  # noqa: SIM115 (lives as long as the images do)
        weakref.finalize(self, self._file.close)
        xyxy, class_ids, counts = bytearray(), bytearray(), [0]
        for pixels, boxes, classes in labelled:
            self.height, self.width, _ = pixels.shape
            self._file.write(np.ascontiguousarray(pixels).data)
            xyxy += boxes.astype(np.float32).tobytes()
            class_ids += classes.astype(np.int32).tobytes()
            counts.append(len(boxes))
        self._file.flush()
        self.xyxy = np.frombuffer(xyxy, np.float32).reshape(-1, 4)
        self.class_ids = np.frombuffer(class_ids, np.int32)
        self.offsets = np.cumsum(counts)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def bytes_each(self) -> int:
        return 3 * int(self.height) * int(self.width)

    def read(self, numbers: ArrayLike) -> Pixels:
        """These images (N, H, W, 3). Where a number is negative, the pixels are arbitrary."""
        wanted = np.ravel(numbers)
        pixels = np.empty((len(wanted), self.height, self.width, 3), np.uint8)
        for image, number in zip(pixels, wanted.tolist(), strict=True):
            if number >= 0:
                os.preadv(self._file.fileno(), [image.data], number * self.bytes_each)
        return pixels

    def prefetch(self, numbers: ArrayLike) -> None:
        """Have the system start reading these images, and return at once."""
        for number in np.ravel(numbers).tolist():
            if number >= 0 and hasattr(os, "posix_fadvise"):
                os.posix_fadvise(self._file.fileno(), number * self.bytes_each, self.bytes_each, os.POSIX_FADV_WILLNEED)

    def in_chunks(self, size: int) -> Iterator[Pixels]:
        return (self.read(np.arange(start, min(start + size, len(self)))) for start in range(0, len(self), size))


def decode_images(examples: Sequence[Example], framing: Framing, scratch: Path | None = None) -> Images:
    def render(example: Example) -> list[Labelled]:
        photo = framing.decode(example.read())
        views = framing.views(example.width, example.height)
        return [(framing.render(photo, view), *_labels_in(view, example)) for view in views]

    return Images((image for images in thread_map(render, examples) for image in images), scratch)


def _labels_in(view: View, example: Example) -> tuple[Floats, NDArray[np.intp]]:
    """A tile keeps an object of which it shows a fair part, or which fills a fair part of it."""
    window = np.array([view.window_xyxy], np.float32)
    visible = intersections(example.xyxy, window)[:, 0]
    kept = visible >= _LEAST_VISIBLE_SHARE * np.minimum(areas(example.xyxy), areas(window) / 4)
    return view.to_input(example.xyxy[kept]), example.class_ids[kept]
