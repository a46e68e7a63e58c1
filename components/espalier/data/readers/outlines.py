"""The extreme points of turned shapes. Angles are in degrees, clockwise on the screen."""

import cmath
import math

Point = tuple[float, float]


def rectangle(x1: float, y1: float, x2: float, y2: float, degrees: float, pivot: Point) -> list[Point]:
    turn, centre = cmath.rect(1, math.radians(degrees)), complex(*pivot)
    corners = ((complex(x, y) - centre) * turn + centre for x in (x1, x2) for y in (y1, y2))
    return [(corner.real, corner.imag) for corner in corners]


def ellipse(x: float, y: float, across: float, down: float, degrees: float = 0) -> list[Point]:
    """`across` and `down` are the radii before turning."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    half_width, half_height = math.hypot(across * cos, down * sin), math.hypot(across * sin, down * cos)
    return [(x - half_width, y - half_height), (x + half_width, y + half_height)]
