"""From a file as people save it to an upright, opaque picture of a workable size, in grey or RGB."""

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

MAX_FILE_BYTES = 30 * 2**20
MAX_PIXELS = 100_000_000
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
    return decode_picture(read_file(path), crop)


def read_file(path: str | os.PathLike[str]) -> bytes:
    """No more of it than shows that it is too large."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError("The file cannot be read: {cause}.", cause=getattr(error, "strerror", error)) from error


def decode_picture(content: bytes, crop: Crop | None = None) -> Image.Image:
    """A file's picture, normalised."""
    import pillow_heif  # not at the top: training needs no picture files, and its machines may lack the plug-in

    pillow_heif.register_heif_opener()
    if not content:
        raise InputError("The file is empty.")
    if len(content) > MAX_FILE_BYTES:
        raise InputError("The file is larger than {size} MB.", size=MAX_FILE_BYTES // 2**20)
    with _decoding():
        picture = Image.open(io.BytesIO(content), formats=FORMATS)
        _check_size(picture)
        kept = min(crop.right - crop.left, crop.bottom - crop.top) if crop else 1
        scale = min(1, WORKING_SIDE / kept / max(picture.size))
        picture.draft(None, (math.ceil(scale * picture.width), math.ceil(scale * picture.height)))
    return normalise(picture, crop)


def normalise(picture: Image.Image, crop: Crop | None = None) -> Image.Image:
    """The picture upright and cropped, with no side as long as twice WORKING_SIDE. It is never changed in place."""
    _check_size(picture)
    with _decoding():
        picture.load()
    picture = _upright(picture)
    if crop:
        picture = picture.crop(crop.box(*picture.size))
    with _decoding():
        picture = _in_plain_mode(picture)
    if (factor := max(picture.size) // WORKING_SIDE) > 1:
        picture = picture.reduce(factor)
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
    if turn is None:
        return picture
    upright = picture.transpose(turn)
    upright.info = {key: value for key, value in picture.info.items() if key == "transparency"}  # turn it only once
    return upright


def _in_plain_mode(picture: Image.Image) -> Image.Image:
    """L, RGB or RGBA."""
    if picture.mode.startswith(("I", "F")):
        return _to_eight_bits(picture)
    if picture.mode == "La":
        picture = picture.convert("LA")  # Pillow converts it to nothing else
    mode = "RGBA" if picture.has_transparency_data else "L" if picture.mode in ("1", "L") else "RGB"
    return picture if picture.mode == mode else picture.convert(mode)


def _to_eight_bits(picture: Image.Image) -> Image.Image:
    """Pillow's own conversion clips at 255. Only 16-bit modes state their range; the others show it by their peak."""
    stored = np.asarray(picture)
    values = np.nan_to_num(stored.astype(np.float32), copy=False, posinf=0, neginf=0)
    peak = float(values.max())
    white = 65535 if picture.mode.startswith("I;16") else next((top for top in (1, 255, 65535) if peak <= top), peak)
    values.clip(0, out=values)
    values *= 255 / white
    grey = Image.fromarray(values.round(out=values).astype(np.uint8))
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
