"""Puts a sheet's shapes on the upright photo, repairing what is plain and reporting the rest."""

from collections.abc import Callable

from espalier.data.readers.outlines import Point
from espalier.data.readers.sheet import Remark, Shape, Sheet
from espalier.data.survey import Facts
from espalier_edge.photos import SIDEWAYS_ORIENTATIONS

_CLIPPED_SHARE = 0.1
_ROUNDING_PIXELS = 0.51
_SAME_SHAPE_TOLERANCE = 0.02

# From shares of the stored photo's sides to shares of the upright one's, by EXIF orientation.
_TO_UPRIGHT: dict[int, Callable[[float, float], Point]] = {
    5: lambda x, y: (y, x),
    6: lambda x, y: (1 - y, x),
    7: lambda x, y: (1 - y, 1 - x),
    8: lambda x, y: (y, 1 - x),
}


class SizeMismatchError(Exception):
    """The labels were drawn on a photo of another shape."""


def place(sheet: Sheet, facts: Facts) -> tuple[list[Shape], list[Remark]]:
    """The usable boxes in upright pixels, and what was done to get them."""
    remarks: list[Remark] = []
    shapes = _in_upright_pixels(sheet, facts, remarks)
    width, height = facts.width, facts.height
    kept: dict[tuple[object, ...], Shape] = {}
    for label, x1, y1, x2, y2, line in shapes:
        clipped = Shape(label, max(x1, 0), max(y1, 0), min(x2, width), min(y2, height), line)
        beyond_x, beyond_y = max(-x1, x2 - width), max(-y1, y2 - height)
        if beyond_x > _CLIPPED_SHARE * width or beyond_y > _CLIPPED_SHARE * height:
            hint = "Its numbers must be shares of the photo's sides, from 0 to 1." if sheet.relative else "Redraw it."
            kind, fault = ("box_outside", f"was left out: it runs far outside the photo. {hint}")
        elif min(clipped.x2 - clipped.x1, clipped.y2 - clipped.y1) < 0.01:
            kind, fault = ("box_without_area", "was left out: it covers none of the photo. Redraw or delete it.")
        elif kept.setdefault(clipped[:5], clipped) is not clipped:
            kind, fault = "box_repeated", "is there twice, and was kept once."
        elif max(beyond_x, beyond_y) > _ROUNDING_PIXELS:
            kind, fault = "box_clipped", "ran over the photo's edge, and was clipped."
        else:
            continue
        where = f"({x1:.0f}, {y1:.0f}) to ({x2:.0f}, {y2:.0f}) of {width}x{height}"
        named = "" if line else f" in {sheet.reference}"
        remarks.append(Remark(kind, f"The {label!r} box at {where}{named} {fault}", line))
    return list(kept.values()), remarks


def _in_upright_pixels(sheet: Sheet, facts: Facts, remarks: list[Remark]) -> list[Shape]:
    actual = (facts.width, facts.height)
    declared = sheet.declared_size or actual
    if declared == actual and not sheet.relative:
        return sheet.shapes

    sizes = f"{sheet.reference} is {actual[0]}x{actual[1]}, but its labels say {declared[0]}x{declared[1]}"
    turn = None
    if not _same_shape(declared, actual):
        if facts.exif_orientation not in SIDEWAYS_ORIENTATIONS or not _same_shape(declared[::-1], actual):
            swapped = "; width and height are swapped" if declared[::-1] == actual else ""
            raise SizeMismatchError(f"{sizes}{swapped}")
        turn = _TO_UPRIGHT[facts.exif_orientation]
        message = f"{sizes}: swapped, as by a tool that ignores EXIF rotation. The boxes were turned upright."
        remarks.append(Remark("size_swapped", message, None))
    elif declared != actual and not sheet.relative:
        remarks.append(Remark("size_scaled", f"{sizes}. The boxes were scaled to fit.", None))

    unit_x, unit_y = (1, 1) if sheet.relative else declared
    placed = []
    for label, x1, y1, x2, y2, line in sheet.shapes:
        x1, y1, x2, y2 = x1 / unit_x, y1 / unit_y, x2 / unit_x, y2 / unit_y
        if turn:
            (x1, x2), (y1, y2) = map(sorted, zip(turn(x1, y1), turn(x2, y2), strict=True))
        placed.append(Shape(label, x1 * actual[0], y1 * actual[1], x2 * actual[0], y2 * actual[1], line))
    return placed


def _same_shape(first: tuple[int, int], second: tuple[int, int]) -> bool:
    return abs(first[0] * second[1] / (first[1] * second[0]) - 1) <= _SAME_SHAPE_TOLERANCE
