"""LabelMe: one JSON file for each photo, which may hold the photo too."""

import base64
import math
import posixpath
from typing import Any

from espalier.data.readers.documents import parse_json
from espalier.data.readers.outlines import ellipse
from espalier.data.readers.sheet import Sheet, declared_size, numbers


def recognises(document: Any) -> bool:
    return isinstance(document, dict) and {"shapes", "imagePath"} <= document.keys()


def read(name: str, document: dict[str, Any]) -> list[Sheet]:
    sheet = Sheet(name, posixpath.basename(name), other_reference=str(document["imagePath"]))
    sheet.declared_size = declared_size(document.get("imageWidth"), document.get("imageHeight"))
    sheet.embedded_photo = _photo_in if document.get("imageData") else None
    for number, shape in enumerate(document["shapes"], 1):
        with sheet.row(f"Shape {number}"):
            label, points = shape["label"], [numbers(point) for point in shape["points"]]
            match shape.get("shape_type") or "polygon":
                case "point" | "points" as kind:
                    sheet.skip(kind, label)
                case "rectangle":
                    # The corners are in the order of the clicks.
                    xs, ys = zip(*points, strict=True)
                    sheet.add_box(label, (min(xs), min(ys), max(xs), max(ys)))
                case "circle":
                    (x, y), radius = points[0], math.dist(*points)
                    sheet.add_outline(label, ellipse(x, y, radius, radius))
                case _:
                    sheet.add_outline(label, points)
    return [sheet]


def _photo_in(label_file: bytes) -> bytes:
    try:
        return base64.b64decode(parse_json(label_file)["imageData"])
    except (ValueError, TypeError):
        return b""  # reported as any other file that is not a photo
