"""Draws boxes on a photo."""

import colorsys
from collections.abc import Iterable, Sequence
from importlib.metadata import distribution

from PIL import Image, ImageDraw, ImageFont

from espalier_edge.bundle import Detection
from espalier_edge.photos import Photo, Pixels

_GOLDEN_RATIO = 0.618
# Pillow's own font has no accented letters. Importing matplotlib, to ask it, would slow every prediction.
_FONT = str(distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf"))


def class_colour(class_id: int) -> tuple[int, int, int]:
    red, green, blue = colorsys.hsv_to_rgb((0.5 + class_id * _GOLDEN_RATIO) % 1, 0.6, 1)
    return round(red * 255), round(green * 255), round(blue * 255)


def draw(photo: Photo, detections: Iterable[Detection], classes: Sequence[str]) -> Image.Image:
    scale = photo.pixels.shape[1] / photo.width
    return draw_labels(
        photo.pixels,
        (
            (classes.index(found.label), f"{found.label} {found.score:.2f}", [scale * value for value in found.box])
            for found in detections
        ),
    )


def draw_labels(pixels: Pixels, labels: Iterable[tuple[int, str, Sequence[float]]]) -> Image.Image:
    """Each label is a class id, a caption and x1, y1, x2, y2."""
    image = Image.fromarray(pixels)
    pen = ImageDraw.Draw(image)
    line = max(1, round(max(image.size) / 400))
    font = ImageFont.truetype(_FONT, 6 + 3 * line)
    for class_id, caption, (x1, y1, x2, y2) in labels:
        pen.rectangle((x1, y1, x2, y2), outline=class_colour(class_id), width=line)
        corner = (x1, max(0, y1 - 7 - 3 * line))
        pen.rectangle(pen.textbbox(corner, caption, font), fill=class_colour(class_id))
        pen.text(corner, caption, fill="black", font=font)
    return image
