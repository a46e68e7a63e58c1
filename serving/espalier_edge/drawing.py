"""Draws boxes on a photo."""

import colorsys
from collections.abc import Iterable, Sequence

from PIL import Image, ImageDraw, ImageFont

from espalier_edge.bundle import Detection
from espalier_edge.photos import Photo

_GOLDEN_RATIO = 0.618


def class_colour(class_id: int) -> tuple[int, int, int]:
    red, green, blue = colorsys.hsv_to_rgb((0.5 + class_id * _GOLDEN_RATIO) % 1, 0.75, 1)
    return round(red * 255), round(green * 255), round(blue * 255)


def draw(photo: Photo, detections: Iterable[Detection], classes: Sequence[str]) -> Image.Image:
    image = Image.fromarray(photo.pixels)
    pen = ImageDraw.Draw(image)
    line = max(1, round(max(image.size) / 400))
    font = ImageFont.load_default(6 + 3 * line)
    for detection in detections:
        colour = class_colour(classes.index(detection.label))
        x1, y1, x2, y2 = (value * image.width / photo.width for value in detection.box)
        pen.rectangle((x1, y1, x2, y2), outline=colour, width=line)
        caption = f"{detection.label} {detection.score:.2f}"
        corner = (x1, max(0, y1 - 7 - 3 * line))
        pen.rectangle(pen.textbbox(corner, caption, font), fill=colour)
        pen.text(corner, caption, fill="black", font=font)
    return image
