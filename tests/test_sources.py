import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pictures import encoded, image
from PIL import ExifTags, Image, ImageOps

from undiagram import InputError
from undiagram.sources.images import read_picture

FORMATS = ["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF"]


def grey():
    return np.asarray(image().convert("L"))


def assert_looks_like(source, expected, tolerance=3):
    pixels = read_picture(source).pixels
    assert pixels.shape == (*expected.shape, 3)
    assert np.abs(pixels.mean(2) - expected).mean() < tolerance


@pytest.mark.parametrize("format", FORMATS)
def test_content_decides_the_format_whatever_the_name(tmp_path, format):
    (tmp_path / "picture.txt").write_bytes(encoded(image(), format))
    assert_looks_like(tmp_path / "picture.txt", grey())


@pytest.mark.parametrize(
    ("mode", "format"),
    [("P", "PNG"), ("LA", "PNG"), ("CMYK", "JPEG"), ("CMYK", "TIFF"), ("LAB", "TIFF"), ("F", "TIFF")],
)
def test_colour_modes(mode, format):
    assert_looks_like(encoded(image().convert(mode), format), grey())


@pytest.mark.parametrize(
    ("white", "dtype", "format"), [(65535, "<u2", "PNG"), (65535, ">u2", "TIFF"), (4095, "<u2", "TIFF")]
)
def test_deep_greys_are_not_clipped(white, dtype, format):
    assert_looks_like(encoded(Image.fromarray((grey() * (white / 255)).astype(dtype)), format), grey())


@pytest.mark.parametrize(
    "convert",
    [
        lambda a: a,
        lambda a: a[..., None],
        lambda a: a / 255,
        lambda a: a.astype(int),
        lambda a: np.dstack([a.astype(np.uint16) * 257] * 3),
    ],
)
def test_arrays(convert):
    assert_looks_like(convert(grey()), grey())


@pytest.mark.parametrize(("ink", "inverted"), [("black", False), ("white", True)])
def test_transparent_pictures_get_a_ground_that_shows_their_ink(ink, inverted):
    assert_looks_like(encoded(image(ink=ink, paper="transparent"), "PNG"), 255 - grey() if inverted else grey())


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied_as_pillow_applies_it(format, orientation):
    stored = image()
    stored.getexif()[ExifTags.Base.Orientation] = orientation
    upright = ImageOps.exif_transpose(stored)
    file = encoded(stored, format, exif=stored.getexif())
    assert_looks_like(file, np.asarray(upright.convert("L")))
    assert read_picture(file).size == upright.size


def test_large_pictures_are_reduced_but_keep_their_size():
    picture = read_picture(Image.new("1", (8000, 5001), 1))
    assert picture.size == (8000, 5001)
    assert picture.pixels.shape == (2501, 4000, 3) and picture.pixels.min() == 255


def claiming_size(side):
    file = encoded(Image.new("1", (1, 1)), "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + file[24:29]
    return file[:12] + header + struct.pack(">I", zlib.crc32(header)) + file[33:]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "the file is empty"),
        (b"<svg/>", "not a PNG, JPEG"),
        (encoded(Image.new("L", (9, 9)), "PPM"), "not a PNG, JPEG"),
        (claiming_size(11_000), "limit of 120,000,000 pixels"),
        (claiming_size(90_000), "limit of 120,000,000 pixels"),
        ("missing.png", "missing.png: no such file"),
        (np.zeros((3, 50, 50)), r"shape \(height, width\)"),
        (np.zeros((0, 5)), r"shape \(height, width\)"),
    ],
)
def test_bad_input_names_its_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        read_picture(source)


@given(st.sampled_from(FORMATS), st.floats(0, 0.9))
def test_a_cut_file_is_always_a_one_line_error(format, share):
    file = encoded(image(), format)
    with pytest.raises(InputError, match=r"\Acut\.png: .+\Z"):
        read_picture(file[: int(len(file) * share)], "cut.png")
