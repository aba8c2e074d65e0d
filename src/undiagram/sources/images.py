"""Any accepted image to upright, opaque RGB pixels."""

import io
import math
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError
from PIL.TiffImagePlugin import TiffImageFile

from undiagram.errors import InputError, input_errors
from undiagram.picture import Picture
from undiagram.sources.transparency import flattened

ImageSource = str | os.PathLike[str] | bytes | Image.Image | NDArray[np.generic]

MOST_PIXELS = 120_000_000
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
_SIGNATURES = re.compile(rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP|GIF8|BM|II[*+\0]|MM[\0*]", re.DOTALL)
_HEIC = re.compile(rb"....ftyp(?:he[iv][cxms]|m[is]f1)", re.DOTALL)
_MOST_PIXELS_KEPT = 40_000_000
_STRIP_PIXELS = 2_000_000
_THUMBNAIL_OR_MASK = 0b101
_TOO_LARGE = f"the image has more than the limit of {MOST_PIXELS:,} pixels"
# EXIF orientation: (mirror first, quarter turns anticlockwise)
_ORIENTATIONS = {2: (True, 0), 3: (False, 2), 4: (True, 2), 5: (True, 1), 6: (False, 3), 7: (True, 3), 8: (False, 1)}


def read_picture(source: ImageSource, name: str | None = None) -> Picture:
    """``name`` stands for the source in errors, where it has no path."""
    if isinstance(source, str | os.PathLike):
        name = os.fspath(source)
    elif not isinstance(source, bytes | bytearray | memoryview | Image.Image | np.ndarray):
        raise TypeError(f"expected a path, bytes, a Pillow image or an array, not {type(source).__name__}")
    with input_errors(name or "image"), _decoding():
        return _read(source)


def is_image(file: BinaryIO) -> bool:
    """Whether it starts as an accepted image does."""
    head = file.read(16)
    file.seek(0)
    return bool(_SIGNATURES.match(head) or _HEIC.match(head))


def _opened(file: BinaryIO, head: bytes) -> Image.Image:
    if not _HEIC.match(head):
        return Image.open(file, formats=_FORMATS)
    try:
        from pi_heif import register_heif_opener
    except ImportError as error:
        raise InputError("reading a HEIC photo needs pip install 'undiagram[heic]'") from error
    register_heif_opener()
    return Image.open(file, formats=("HEIF",))


class Frames:
    """The pages of an image file. Only a TIFF has several: an animation shows one thing."""

    def __init__(self, file: BinaryIO) -> None:
        with _decoding():
            file.seek(0)
            self._image = _opened(file, file.read(16))

    @cached_property
    def _pages(self) -> list[int]:
        if not isinstance(self._image, TiffImageFile):
            return [0]
        pages = [0]
        with _decoding():
            for frame in range(1, self._image.n_frames):
                self._image.seek(frame)
                if not self._image.tag_v2.get(ExifTags.Base.NewSubfileType, 0) & _THUMBNAIL_OR_MASK:
                    pages.append(frame)
        return pages

    def __len__(self) -> int:
        return len(self._pages)

    @property
    def is_from_an_editor(self) -> bool:
        """Picture editors such as Paint state a gamma, and draw.io's exports do not."""
        return "gamma" in self._image.info

    @property
    def plantuml_text(self) -> str:
        """Of a PNG whose picture has been read. Pillow limits how much text it unpacks."""
        return str(self._image.info.get("plantuml", ""))

    def picture(self, page: int = 1) -> Picture:
        with _decoding():
            if isinstance(self._image, TiffImageFile):  # any other file opens at its main picture
                self._image.seek(self._pages[page - 1] if page > 1 else 0)
            return _decode(self._image)


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        # Pillow warns of odd metadata, and of sizes that are within our own limit.
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:  # Pillow's decoders raise many kinds for damaged files
        raise ValueError(_cause(error)) from error


def _cause(error: Exception) -> str:
    if isinstance(error, Image.DecompressionBombError):
        return _TOO_LARGE
    if isinstance(error, UnidentifiedImageError):
        return "not a PNG, JPEG, WebP, GIF, BMP or TIFF image, or its header is damaged"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return str(error) if isinstance(error, InputError) else f"the image is cut short or damaged ({error})"


def _read(source: ImageSource) -> Picture:
    if isinstance(source, Image.Image):
        return _decode(source)
    if isinstance(source, np.ndarray):
        return _decode(_from_array(source))
    with (
        Path(source).open("rb")
        if isinstance(source, str | os.PathLike)
        else io.BufferedReader(io.BytesIO(source)) as file
    ):
        if not (head := file.peek(16)):
            raise InputError("the file is empty")
        return _decode(_opened(file, head))


def _from_array(array: NDArray[np.generic]) -> Image.Image:
    if array.ndim not in (2, 3) or array.shape[2:] > (4,) or not array.size or array.dtype.kind not in "buif":
        raise InputError(
            f"expected numbers of shape (height, width) or (height, width, 1 to 4), not {array.dtype} of {array.shape}"
        )
    if array.shape[0] * array.shape[1] > MOST_PIXELS:
        raise InputError(_TOO_LARGE)
    if array.dtype != np.uint8:
        array = _as_bytes(array, float(np.nan_to_num(array).max()))
    return Image.fromarray(array[..., 0] if array.shape[2:] == (1,) else array)


def _as_bytes(values: NDArray[np.generic], highest: float) -> NDArray[np.uint8]:
    """Files do not say how many of their bits are in use, so white is taken from the highest value."""
    white = 1 if highest <= 1.001 else max(255, highest)
    scaled: NDArray[np.float32] = np.clip(np.nan_to_num(values.astype(np.float32)) * (255 / white), 0, 255)
    return scaled.round().astype(np.uint8)


def _decode(image: Image.Image) -> Picture:
    if not 0 < image.width * image.height <= MOST_PIXELS:
        raise InputError(_TOO_LARGE if image.width * image.height else "the image has no pixels")
    image.load()  # turns a TIFF upright, and clears its orientation
    mirrored, turns = _ORIENTATIONS.get(image.getexif().get(ExifTags.Base.Orientation, 1), (False, 0))
    pixels = _reduced(image)
    pixels = flattened(pixels) if pixels.shape[2] == 4 else pixels
    upright = np.rot90(pixels[:, ::-1] if mirrored else pixels, turns)
    return Picture(np.ascontiguousarray(upright), (image.height, image.width) if turns % 2 else image.size)


def _reduced(image: Image.Image) -> NDArray[np.uint8]:
    """Converts strip by strip, so that a large image is never in memory twice."""
    factor = math.ceil(math.sqrt(image.width * image.height / _MOST_PIXELS_KEPT))
    rows = factor * math.ceil(_STRIP_PIXELS / image.width / factor)
    windows = [(0, top, image.width, min(top + rows, image.height)) for top in range(0, image.height, rows)]
    is_deep = image.mode.startswith(("I", "F"))
    highest = max(float(np.nan_to_num(np.asarray(image.crop(window))).max()) for window in windows) if is_deep else 255
    mode, strips = "RGBA" if image.has_transparency_data else "RGB", []
    for strip in map(image.crop, windows) if len(windows) > 1 else [image]:
        if is_deep:
            strip = Image.fromarray(_as_bytes(np.asarray(strip), highest))
        strip = strip if strip.mode == mode else strip.convert(mode)  # each of these steps makes a copy
        strips.append(np.asarray(strip.reduce(factor) if factor > 1 else strip))
    return np.vstack(strips)
