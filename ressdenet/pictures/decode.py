"""From a file as people save it to an upright picture of a workable size."""

import io
import math
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageStat, UnidentifiedImageError

from ..errors import InputError
from ..settings import Crop
from .colours import as_eight_bits, in_srgb
from .loading import load_whole

MAX_FILE_BYTES = 30 * 2**20
MAX_PIXELS = 100_000_000
SHRUNK_BY = "shrunk_by"  # in a normalised picture's `info`: the file's width over its own
WORKING_SIDE = 1500  # enough to keep a small digit in a wide frame
DECODING_ERRORS = (OSError, ValueError, RuntimeError, SyntaxError, EOFError, TypeError, LookupError, struct.error)

# Naming the formats keeps Pillow from handing a visitor's PostScript to Ghostscript.
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "PPM", "AVIF", "HEIF")
TURNS: dict[object, Image.Transpose] = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def open_picture(path: str | os.PathLike[str], crop: Crop | None = None) -> Image.Image:
    return flattened(decode_picture(read_file(path), crop))


def read_file(path: str | os.PathLike[str]) -> bytes:
    """No more of it than shows that it is too large."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError("The file cannot be read: {cause}.", cause=getattr(error, "strerror", error)) from error


def decode_picture(content: bytes, crop: Crop | None = None, full_size: bool = False) -> Image.Image:
    """A file's picture, normalised."""
    import pillow_heif  # not at the top: training needs no picture files, and its machines may lack the plug-in

    pillow_heif.register_heif_opener()
    if not content:
        raise InputError("The file is empty.")
    if len(content) > MAX_FILE_BYTES:
        raise InputError("The file is larger than {size} MB.", size=MAX_FILE_BYTES // 2**20)

    def opened(content: bytes) -> Image.Image:
        picture = Image.open(io.BytesIO(content), formats=FORMATS)
        _check_size(picture)
        kept = min(crop.right - crop.left, crop.bottom - crop.top) if crop else 1
        scale = 1 if full_size else min(1, WORKING_SIDE / kept / max(picture.size))
        picture.draft(None, (math.ceil(scale * picture.width), math.ceil(scale * picture.height)))
        return picture

    with _decoding():
        width = Image.open(io.BytesIO(content), formats=FORMATS).width
        picture = load_whole(opened, content)
    picture.info[SHRUNK_BY] = width / picture.width if picture.format in ("JPEG", "MPO") else 1
    return normalise(picture, crop, full_size)


def normalise(picture: Image.Image, crop: Crop | None = None, full_size: bool = False) -> Image.Image:
    """The picture upright, cropped and in sRGB, as L, RGB or RGBA. It is never changed in place.

    Unless the `full_size` is asked for, no side is as long as twice WORKING_SIDE.
    """
    _check_size(picture)
    with _decoding():
        picture.load()
    profile, shrunk_by = picture.info.get("icc_profile"), picture.info.get(SHRUNK_BY, 1)
    picture = _upright(picture)
    if crop:
        picture = picture.crop(crop.box(*picture.size))
    with _decoding():
        picture = _in_plain_mode(picture)
    if (factor := 1 if full_size else max(1, max(picture.size) // WORKING_SIDE)) > 1:
        picture = picture.reduce(factor)
    picture = in_srgb(picture, profile).copy()
    picture.info = {SHRUNK_BY: shrunk_by * factor}  # and nothing that would be applied a second time
    return picture


def flattened(picture: Image.Image) -> Image.Image:
    """A normalised picture without its transparency."""
    return _on_contrasting_ground(picture) if picture.mode == "RGBA" else picture


def scaled_size(size: tuple[int, int], longer_side: int) -> tuple[int, int]:
    """A sliver keeps one pixel, where Pillow's `thumbnail` and `contain` may round it to none."""
    width, height = (max(1, round(side * longer_side / max(size))) for side in size)
    return width, height


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise _too_many_pixels() from error
    except UnidentifiedImageError as error:
        raise InputError(
            "The file is not a PNG, JPEG, WebP, GIF, BMP, TIFF, PPM, AVIF or HEIC picture, or is cut off."
        ) from error
    except DECODING_ERRORS as error:
        raise InputError("The picture is cut off or damaged.") from error


def _too_many_pixels() -> InputError:
    return InputError("The picture has more than {count} megapixels.", count=MAX_PIXELS // 10**6)


def _check_size(picture: Image.Image) -> None:
    if picture.width * picture.height > MAX_PIXELS:
        raise _too_many_pixels()
    if 0 in picture.size:
        raise InputError("The picture has no pixels.")


def _upright(picture: Image.Image) -> Image.Image:
    """Not ImageOps.exif_transpose, which also rewrites the EXIF and so fails on any broken tag."""
    try:
        turn = TURNS.get(picture.getexif().get(ExifTags.Base.Orientation))
    except DECODING_ERRORS:
        return picture
    return picture if turn is None else picture.transpose(turn)


def _in_plain_mode(picture: Image.Image) -> Image.Image:
    """L, RGB, RGBA or CMYK."""
    if picture.mode.startswith(("I", "F")):
        return _to_eight_bits(picture)
    if picture.mode == "La":
        picture = picture.convert("LA")  # Pillow converts it to nothing else
    mode = "RGBA" if picture.has_transparency_data else {"1": "L", "L": "L", "CMYK": "CMYK"}.get(picture.mode, "RGB")
    return picture if picture.mode == mode else picture.convert(mode)


def _to_eight_bits(picture: Image.Image) -> Image.Image:
    stored = np.asarray(picture)
    grey = Image.fromarray(as_eight_bits(stored))
    if "transparency" not in picture.info:
        return grey
    return Image.merge("RGBA", (grey, grey, grey, Image.fromarray(stored != picture.info["transparency"]).convert("L")))


def _on_contrasting_ground(picture: Image.Image) -> Image.Image:
    """Light ink gets black behind it, and dark ink white. A sheet with clear corners gets more of itself."""
    alpha = picture.getchannel("A")
    if not alpha.getbbox():
        return Image.new("RGB", picture.size, "white")
    opaque = ImageStat.Stat(picture, alpha)
    is_sheet = opaque.count[0] > 0.7 * picture.width * picture.height and max(opaque.stddev[:3]) > 5
    contrasting = "black" if sum(opaque.mean[:3]) / 3 > 127 else "white"
    ground = Image.new("RGB", picture.size, tuple(opaque.median[:3]) if is_sheet else contrasting)
    ground.paste(picture, mask=alpha)
    return ground
