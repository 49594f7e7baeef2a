"""Pixels that a picture already lacks. They travel as its transparency."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageStat

from ..errors import InputError
from .given import Mask

ONE_COLOUR = 8  # the deviation, in levels of 255, below which all that is opaque counts as one ink
LEAST_COVER = 0.02  # when shrinking, a pixel is observed if so much of what it stands for was


def has_holes(picture: Image.Image) -> bool:
    """Whether its transparent pixels are missing ones, and not the sheet that a mark is written on."""
    if picture.mode != "RGBA" or np.asarray(alpha := picture.getchannel("A")).min() == 255 or not alpha.getbbox():
        return False
    opaque = ImageStat.Stat(picture, alpha)
    if max(opaque.stddev[:3]) < ONE_COLOUR:
        return False
    from .ink import find_ink  # not at the top: SciPy is slow to import

    return opaque.count[0] > picture.width * picture.height / 2 or find_ink(alpha) is None


def with_holes(picture: Image.Image, mask: Mask) -> Image.Image:
    """RGBA. What was transparent stays so."""
    if mask.shape != (picture.height, picture.width):
        raise InputError(f"The mask must have the shape {picture.height, picture.width}, not {mask.shape}.")
    masked = picture.convert("RGBA")
    masked.putalpha(ImageChops.darker(masked.getchannel("A"), Image.fromarray(mask).convert("L")))
    return masked


def resized_with_holes(
    picture: Image.Image, size: tuple[int, int], box: tuple[float, float, float, float] | None = None
) -> tuple[Image.Image, Mask]:
    """Each new pixel is a mean of observed ones only. It is black where there were none."""

    def resized(plane: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.asarray(Image.fromarray(plane).resize(size, Image.Resampling.BILINEAR, box))

    weights = np.divide(np.asarray(picture.getchannel("A")), 255, dtype=np.float32)
    cover = resized(weights)
    observed = cover > (LEAST_COVER if min(size) <= min(picture.size) else 0.5)
    sums = np.stack([resized(weights * np.asarray(picture.getchannel(band), np.float32)) for band in "RGB"], -1)
    means = sums / np.maximum(cover, LEAST_COVER)[..., None] * observed[..., None]
    return Image.fromarray(means.round().clip(0, 255).astype(np.uint8)), observed


def filled(picture: Image.Image) -> Image.Image:
    """RGB, with each hole in the colour of the nearest pixel. It is good enough to find a written mark in."""
    from scipy import ndimage

    pixels = np.asarray(picture)
    if not pixels[..., 3].any():
        return Image.new("RGB", picture.size)
    nearest = ndimage.distance_transform_edt(pixels[..., 3] == 0, return_distances=False, return_indices=True)
    return Image.fromarray(pixels[..., :3][*nearest])
