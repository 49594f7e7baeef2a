"""From a file as people save it to an upright, opaque RGB picture of a workable size."""

import io
import os
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, ImageStat, UnidentifiedImageError

from .errors import InputError

MAX_FILE_BYTES = 30 * 2**20
MAX_PIXELS = 100_000_000
WORKING_SIDE = 768  # enough to keep a thin pen stroke in a wide frame
TOO_MANY_PIXELS = f"The picture has more than {MAX_PIXELS // 10**6} megapixels."
DAMAGED = "The picture is cut off or damaged."
DECODING_ERRORS = (OSError, ValueError, RuntimeError, SyntaxError, EOFError)

# Naming the formats keeps Pillow from handing a visitor's PostScript to Ghostscript.
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "PPM", "AVIF", "HEIF")


def open_picture(path: str | os.PathLike[str]) -> Image.Image:
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"The file cannot be read: {getattr(error, 'strerror', error)}.") from error
    return decode_picture(content)


def decode_picture(content: bytes) -> Image.Image:
    """A file's picture, normalised."""
    import pi_heif  # not at the top: training needs no picture files, and its machines may lack the plug-in

    pi_heif.register_heif_opener()
    if not content:
        raise InputError("The file is empty.")
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"The file is larger than {MAX_FILE_BYTES // 2**20} MB.")
    try:
        picture = Image.open(io.BytesIO(content), formats=FORMATS)
    except Image.DecompressionBombError as error:
        raise InputError(TOO_MANY_PIXELS) from error
    except UnidentifiedImageError as error:
        raise InputError("The file is not a PNG, JPEG, WebP, GIF, BMP, TIFF, PPM, AVIF or HEIC picture.") from error
    except DECODING_ERRORS as error:
        raise InputError(DAMAGED) from error
    _check_size(picture)
    picture.draft(None, (WORKING_SIDE, WORKING_SIDE))
    return normalise(picture)


def normalise(picture: Image.Image) -> Image.Image:
    """An upright RGB copy with no side longer than WORKING_SIDE."""
    _check_size(picture)
    try:
        picture = ImageOps.exif_transpose(picture)
    except DECODING_ERRORS as error:
        raise InputError(DAMAGED) from error
    if picture.mode.startswith(("I", "F")):
        picture = _to_eight_bits(picture)
    mode = "RGBA" if picture.has_transparency_data else "RGB"
    if picture.mode != mode:
        picture = picture.convert(mode)
    picture.thumbnail((WORKING_SIDE, WORKING_SIDE))
    return _on_contrasting_ground(picture) if mode == "RGBA" else picture


def _check_size(picture: Image.Image) -> None:
    if picture.width * picture.height > MAX_PIXELS:
        raise InputError(TOO_MANY_PIXELS)
    if 0 in picture.size:
        raise InputError("The picture has no pixels.")


def _to_eight_bits(picture: Image.Image) -> Image.Image:
    """Pillow's own conversion clips at 255. Only 16-bit modes state their range; the others show it by their peak."""
    values = np.nan_to_num(np.asarray(picture, np.float32), posinf=0)
    peak = float(values.max())
    white = 65535 if picture.mode.startswith("I;16") else next((top for top in (1, 255, 65535) if peak <= top), peak)
    return Image.fromarray((values.clip(0) * (255 / white)).round().astype(np.uint8))


def _on_contrasting_ground(picture: Image.Image) -> Image.Image:
    """Light ink on a clear ground gets black behind it, dark ink white."""
    alpha = picture.getchannel("A")
    light_ink = ImageStat.Stat(picture.convert("L"), alpha).mean[0] > 127 if alpha.getbbox() else False
    ground = Image.new("RGB", picture.size, "black" if light_ink else "white")
    ground.paste(picture, mask=alpha)
    return ground
