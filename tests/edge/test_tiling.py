import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from espalier.data.examples import Example
from espalier.training.images import decode_images
from espalier_edge.boxes import intersections
from espalier_edge.photos import Photo, encode
from espalier_edge.suppression import collect
from espalier_edge.views import Framing, Tiling
from helpers import texture

FRAMING = Framing(width=128, height=128, tiling=Tiling(side=256, overlap=0.2))


def scene(seed, largest):
    """White blocks that do not touch, on black."""
    random = np.random.default_rng(seed)
    width, height = random.integers(200, 900, 2)
    pixels, xyxy = np.zeros((height, width, 3), np.uint8), np.empty((0, 4), np.float32)
    for _ in range(60):
        sides = np.minimum(random.integers(16, largest, 2), (width, height))
        corner = random.integers((width, height) - sides + 1)
        box = np.concatenate([corner, corner + sides])
        if not intersections(np.float32([box + np.array([-8, -8, 8, 8])]), xyxy).any():
            pixels[box[1] : box[3], box[0] : box[2]] = 255
            xyxy = np.vstack([xyxy, box], dtype=np.float32)
    return pixels, xyxy


def blobs(view_pixels):
    """A perfect detector of whatever part of a block a tile shows."""
    x, y, width, height, _ = cv2.connectedComponentsWithStats((view_pixels[..., 0] > 127).view(np.uint8))[2][1:].T
    return np.float32([x, y, x + width, y + height]), np.full((1, len(x)), 0.9, np.float32)


@given(st.integers(0, 10**6), st.sampled_from([40, 120, 500]))
def test_each_object_is_found_once_and_whole(seed, largest):
    pixels, expected = scene(seed, largest)
    photo = Photo.from_pixels(pixels)
    views = FRAMING.views(photo.width, photo.height)
    found = collect([blobs(FRAMING.render(photo, view)) for view in views], views, np.float32([0.5]), 0.6, 300)
    assert len(found) == len(expected)
    assert np.abs(found.xyxy[:, None] - expected).max(axis=2).min(axis=0).max() <= 3


@given(st.integers(1, 5000))
def test_tiles_cover_the_photo_and_overlap(length):
    starts = FRAMING.tiling.starts(length)
    assert (starts[0], starts[-1]) == (0, max(0, length - 256))
    assert all(np.diff(starts) <= 205)


def test_training_tiles_carry_the_labels_of_what_they_show():
    pixels, xyxy = scene(1, 60)
    example = Example(lambda: encode(pixels, "PNG"), pixels.shape[1], pixels.shape[0], xyxy, np.zeros(len(xyxy), int))
    images = decode_images([example], FRAMING)
    assert len(images) > 4
    assert len(images.xyxy) > len(xyxy)
    for image, start, end in zip(images.read(range(len(images))), images.offsets, images.offsets[1:], strict=False):
        assert (
            np.abs(images.xyxy[start:end, None] - blobs(image)[0].T).max(axis=2).min(axis=1, initial=1).max(initial=0)
            <= 1
        )


@pytest.mark.parametrize(("tiling", "shape"), [(None, (96, 128, 3)), (FRAMING.tiling, (384, 512, 3))])
def test_only_the_pixels_that_tiles_need_are_decoded(tiling, shape):
    assert Framing(width=128, height=128, tiling=tiling).decode(encode(texture(0, 1024, 768))).pixels.shape == shape
