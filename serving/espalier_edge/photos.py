"""The one photo decoder, used for checking data, training, scoring and serving."""

import io
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from espalier_edge.errors import InputError

Pixels = NDArray[np.uint8]

PHOTO_SUFFIXES = frozenset({".jpg", ".jpeg", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp"})
MAX_PIXELS = 150_000_000

_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP")
_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
SIDEWAYS_ORIENTATIONS = (5, 6, 7, 8)
_TOO_LARGE = f"it has more than {MAX_PIXELS:,} pixels. Shrink it or cut it into parts."


class PhotoError(InputError):
    """Bytes that cannot be used as a photo. The caller adds the file's name."""


@dataclass(frozen=True)
class Photo:
    """Upright RGB pixels, perhaps reduced; `width` and `height` are the upright photo's at full size."""

    pixels: Pixels
    width: int
    height: int
    exif_orientation: int = 1

    @classmethod
    def from_pixels(cls, pixels: Pixels) -> "Photo":
        return cls(pixels, pixels.shape[1], pixels.shape[0])


def decode(data: bytes, fit_wh: tuple[int, int] | None = None) -> Photo:
    """Decode a photo. With `fit_wh`, a JPEG comes at the least size that can still be shrunk to fit that."""
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise PhotoError(_TOO_LARGE)
            return _upright(image, fit_wh)
    except Image.DecompressionBombError as error:
        raise PhotoError(_TOO_LARGE) from error
    except UnidentifiedImageError as error:
        raise PhotoError("it is not a JPEG, PNG, WebP, TIFF or BMP photo. Save it as one.") from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise PhotoError(f"it is damaged ({error}). Replace it with a whole copy.") from error


def _upright(image: Image.Image, fit_wh: tuple[int, int] | None) -> Photo:
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    # Pillow turns a TIFF upright by itself, and no other format.
    turn = None if image.format == "TIFF" else _TO_UPRIGHT.get(orientation)
    sideways = turn is not None and orientation in SIDEWAYS_ORIENTATIONS
    width, height = image.size[::-1] if sideways else image.size
    if fit_wh:
        scale = min(fit_wh[0] / width, fit_wh[1] / height)
        image.draft("RGB", (math.ceil(image.width * scale), math.ceil(image.height * scale)))
    rgb = _as_rgb(image)
    pixels = np.asarray(rgb if turn is None else rgb.transpose(turn))
    return Photo(pixels, width, height, orientation if orientation in _TO_UPRIGHT else 1)


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode == "F":
        raise PhotoError("its pixels are floating-point, with no known range. Save it with 8 or 16 bits.")
    if image.mode.startswith("I"):
        # Pillow's own conversion clips 16-bit values at 255.
        image = Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def encode(pixels: Pixels, image_format: str = "JPEG") -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, image_format, quality=95)
    return buffer.getvalue()
