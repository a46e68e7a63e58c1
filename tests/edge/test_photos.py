import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps

from espalier_edge.photos import PhotoError, decode, encode, within
from helpers import texture

UPRIGHT = texture(0)


def saved(image, image_format, **options):
    buffer = io.BytesIO()
    image.save(buffer, image_format, **options)
    return buffer.getvalue()


def difference(first, second):
    return np.abs(np.asarray(first, int) - np.asarray(second, int)).mean()


@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_exif_orientation(orientation, image_format):
    stored, exif = Image.fromarray(UPRIGHT), Image.Exif()
    exif[0x0112] = orientation
    data = (
        saved(stored, image_format, exif=exif, quality=98)
        if image_format != "TIFF"
        else saved(stored, "TIFF", exif=exif)
    )
    stored.getexif()[0x0112] = orientation
    expected = ImageOps.exif_transpose(stored)
    photo = decode(data)
    assert (photo.width, photo.height) == expected.size
    assert difference(photo.pixels, expected) < 8


@pytest.mark.parametrize(
    ("mode", "image_format"), [("CMYK", "JPEG"), ("RGBA", "PNG"), ("P", "PNG"), ("RGB", "BMP"), ("L", "JPEG")]
)
def test_colour_modes(mode, image_format):
    image = Image.fromarray(UPRIGHT).convert(mode)
    assert difference(decode(saved(image, image_format, quality=98)).pixels, image.convert("RGB")) < 3


@pytest.mark.parametrize("image_format", ["PNG", "TIFF"])
def test_sixteen_bits_are_scaled_not_clipped(image_format):
    grey = UPRIGHT[..., 0]
    assert (decode(saved(Image.fromarray(grey.astype(np.uint16) * 257), image_format)).pixels[..., 1] == grey).all()


def test_what_is_transparent_is_white():
    assert (decode(saved(Image.new("RGBA", (4, 4), (9, 9, 9, 0)), "PNG")).pixels == 255).all()


def test_a_large_jpeg_is_decoded_small_and_keeps_its_size():
    photo = decode(encode(texture(0, 1600, 1200)), within(320))
    assert (photo.width, photo.height, photo.pixels.shape) == (1600, 1200, (300, 400, 3))


@pytest.mark.parametrize("ending", [b"", b"\xff\xd9 a camera's trailer"])
def test_a_jpeg_is_judged_by_its_pixels_not_its_last_bytes(ending):
    for seed in range(20):
        whole = encode(texture(seed))
        assert (decode(whole[:-2] + ending).pixels == decode(whole).pixels).all()


@pytest.mark.parametrize("data", [b"", b"<html>", encode(UPRIGHT)[:2000], encode(UPRIGHT, "PNG")[:2000]])
def test_broken_photos_are_refused(data):
    with pytest.raises(PhotoError):
        decode(data)


@pytest.mark.parametrize("side", [13_000, 60_000])
def test_a_huge_photo_is_refused_from_its_header(side):
    data = bytearray(encode(UPRIGHT, "PNG"))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(PhotoError, match="more than 150,000,000 pixels"):
        decode(bytes(data))


@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "WEBP"])
def test_broken_exif_costs_no_photo(image_format):
    data = saved(Image.fromarray(UPRIGHT), image_format, exif=b"Exif\0\0not a TIFF header", quality=98, dpi=(72, 72))
    assert difference(decode(data).pixels, UPRIGHT) < 8
