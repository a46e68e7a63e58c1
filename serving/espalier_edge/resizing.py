"""Shrinks pixels: with OpenCV where it is installed, and else with kornia, which is a tenth of its size.

The two agree to within a grey level or two. OpenCV is about three times as fast.
"""

from importlib.util import find_spec

import numpy as np

from espalier_edge.photos import Pixels

if find_spec("cv2"):
    import cv2

    def _bilinear(pixels: Pixels, width: int, height: int) -> Pixels:
        return np.asarray(cv2.resize(pixels, (width, height)))
else:
    import kornia_rs

    def _bilinear(pixels: Pixels, width: int, height: int) -> Pixels:
        if 1 in pixels.shape[:2]:  # it needs two pixels to blend
            pixels = pixels.repeat(2, 0).repeat(2, 1)
        return np.asarray(kornia_rs.imgproc.resize(np.ascontiguousarray(pixels), (height, width), "bilinear"))


def resize(pixels: Pixels, width: int, height: int) -> Pixels:
    """Resize by halves and then bilinearly: free of aliasing, and close to what a reduced JPEG holds."""
    while pixels.shape[1] > 2 * width and pixels.shape[0] > 2 * height:
        pixels = _bilinear(pixels, pixels.shape[1] // 2, pixels.shape[0] // 2)
    return pixels if pixels.shape[:2] == (height, width) else _bilinear(pixels, width, height)
