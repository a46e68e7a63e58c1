"""The one photo decoder, used for checking data, training, scoring and serving."""

import io
import math
import struct
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image
from PIL.BmpImagePlugin import BmpImageFile
from PIL.ImageFile import ImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.TiffImagePlugin import TiffImageFile
from PIL.WebPImagePlugin import WebPImageFile

from espalier_edge.errors import InputError

Pixels = NDArray[np.uint8]

PHOTO_SUFFIXES = frozenset({".jpg", ".jpeg", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp"})
MAX_PIXELS = 150_000_000

_READERS = (
    (b"\xff\xd8", JpegImageFile),
    (b"\x89PNG", PngImageFile),
    (b"RIFF", WebPImageFile),
    (b"II", TiffImageFile),
    (b"MM", TiffImageFile),
    (b"BM", BmpImageFile),
)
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
_JPEG_READ_AHEAD = 16
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, struct.error)


class PhotoError(InputError):
    """Bytes that cannot be used as a photo. The caller adds the file's name."""


class TooManyPixelsError(PhotoError):
    """Known from the header, before any is decoded."""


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


def decode(data: bytes, scale_for: Callable[[int, int], float] | None = None, max_pixels: int = MAX_PIXELS) -> Photo:
    """`scale_for` tells, from the upright size, how far the photo will be shrunk; a JPEG then decodes smaller."""
    try:
        with _open(data) as image:
            if image.width * image.height > max_pixels:
                raise TooManyPixelsError(f"it has more than {max_pixels:,} pixels. Shrink it or cut it into parts.")
            return _upright(image, scale_for)
    except _DAMAGE as error:
        raise PhotoError(f"it is damaged ({error}). Replace it with a whole copy.") from error


def within(side: int) -> Callable[[int, int], float]:
    """The scale that makes a photo's longer side this long."""
    return lambda width, height: side / max(width, height)


def _open(data: bytes) -> Image.Image:
    """Not `Image.open`, which ultralytics replaces with one that tries to install codecs."""
    if data.startswith(b"\xff\xd8") and not data.endswith(b"\xff\xd9"):
        # Some cameras leave out the end marker. The decoder only needs a few bytes to read ahead into.
        data += bytes(_JPEG_READ_AHEAD)
    return _reader_for(data)(io.BytesIO(data))


def format_of(data: bytes) -> str:
    return str(_reader_for(data).format)


def _reader_for(data: bytes) -> type[ImageFile]:
    for magic, reader in _READERS:
        if data.startswith(magic):
            return reader
    raise PhotoError("it is not a JPEG, PNG, WebP, TIFF or BMP photo. Save it as one.")


def _upright(image: Image.Image, scale_for: Callable[[int, int], float] | None) -> Photo:
    orientation = 1
    with suppress(*_DAMAGE):  # viewers and labelling tools show a photo with broken EXIF as it is stored
        orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    # Pillow turns a TIFF upright by itself, and no other format.
    turn = None if image.format == "TIFF" else _TO_UPRIGHT.get(orientation)
    sideways = turn is not None and orientation in SIDEWAYS_ORIENTATIONS
    width, height = image.size[::-1] if sideways else image.size
    if scale_for:
        scale = scale_for(width, height)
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
