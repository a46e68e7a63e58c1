"""Photos for the report, small enough to embed."""

import base64
import io
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from espalier_edge.photos import Photo, Pixels, decode, within

SIDE = 256
MISSED, FOUND = "#00e5ff", "#ffd60a"

_CONTEXT = 3


def embedded(picture: Image.Image | Pixels) -> str:
    image, data = picture if isinstance(picture, Image.Image) else Image.fromarray(picture), io.BytesIO()
    image.thumbnail((SIDE, SIDE))
    image.save(data, "JPEG", quality=82)
    return "data:image/jpeg;base64," + base64.b64encode(data.getvalue()).decode()


def thumbnail(data: bytes) -> str:
    return embedded(decode(data, within(SIDE)).pixels)


def close_up(photo: Photo, box: Sequence[float], colour: str) -> str:
    """The box, with enough around it to judge by."""
    corners = np.reshape(box, (2, 2))
    side = min(max(_CONTEXT * np.ptp(corners, axis=0).max(), SIDE / 2), photo.width, photo.height)
    origin = (corners.mean(axis=0) - side / 2).clip(0, (photo.width - side, photo.height - side))
    image = Image.fromarray(photo.pixels).resize((SIDE, SIDE), box=(*origin, *(origin + side)))
    ImageDraw.Draw(image).rectangle(((corners - origin) * SIDE / side).ravel().tolist(), outline=colour, width=3)
    return embedded(image)
