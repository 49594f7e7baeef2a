"""From any picture to the pixels that a model expects."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from ..card import Card
from ..errors import InputError
from ..settings import checked_crop
from .decode import SHRUNK_BY, flattened, normalise
from .given import Mask, Picture, as_normalised, as_picture, as_pixels, is_array
from .holes import filled, has_holes, resized_with_holes, with_holes

DARK = 16  # of 255
MOST_OFF_CENTRE = 0.04  # of the side; MNIST's digits are centred by mass to within a pixel


@dataclass(frozen=True)
class Prepared:
    pixels: NDArray[np.uint8]  # the model's (H, W, C)
    intact: Mask | None = None  # False where the picture has a hole
    noise_scale: float = 1  # shrinking a picture averages its noise down by this factor


def prepare(picture: Picture, card: Card, crop: Sequence[float] | None = None) -> NDArray[np.uint8]:
    """The model's (H, W, C) input, with a ground behind any transparency."""
    if _is_ready(picture, card, crop):
        return as_pixels(picture)
    return _prepared(flattened(as_normalised(picture, checked_crop(crop))), card).pixels


def prepare_damaged(
    picture: Picture, card: Card, crop: Sequence[float] | None = None, mask: Mask | None = None, is_noisy: bool = False
) -> Prepared:
    """As `prepare`, but holes stay holes. `mask` is of the upright picture's own size, before the crop."""
    if mask is None and _is_ready(picture, card, crop):
        return Prepared(as_pixels(picture))
    edges = checked_crop(crop)
    upright = as_normalised(picture, edges) if mask is None else as_normalised(picture, full_size=True)
    shrunk_by = upright.info[SHRUNK_BY]
    upright = upright if has_holes(upright) else flattened(upright)
    if mask is not None:
        if mask.shape != (upright.height, upright.width):
            sizes = dict.fromkeys([card.shape[:2], (upright.height, upright.width)])
            raise InputError(f"The mask must have the shape {' or '.join(map(str, sizes))}, not {mask.shape}.")
        upright = normalise(with_holes(upright, mask), edges)
        shrunk_by = upright.info[SHRUNK_BY]
    return _prepared(upright, card, shrunk_by, is_noisy)


def _is_ready(picture: Picture, card: Card, crop: object) -> bool:
    return is_array(picture) and crop is None and as_pixels(picture).shape == card.shape


def _prepared(picture: Image.Image, card: Card, shrunk_by: float = 1, is_noisy: bool = False) -> Prepared:
    """An RGBA picture has holes."""
    height, width, _ = card.shape
    holes, is_own_size = picture.mode == "RGBA", picture.size == (width, height)
    noise_scale = min(1, max(width / picture.width, height / picture.height) / shrunk_by)
    if card.preparation != "photograph" and not (is_own_size and (holes or is_noisy or _is_laid_out(picture, card))):
        from . import digits  # not at the top: SciPy is slow to import, and only this step needs it

        lay_out = digits.as_handwriting if card.preparation == "handwriting" else digits.as_house_number
        if digit := lay_out(filled(picture) if holes else picture, height):
            return Prepared(as_photograph(digit, card), noise_scale=noise_scale)
        if card.preparation == "house-number":
            picture = _widened(picture, width / height)
    if not holes:
        return Prepared(as_photograph(picture, card), noise_scale=noise_scale)
    resized, intact = resized_with_holes(picture, (width, height), _central_box(picture, width / height))
    return Prepared(as_photograph(resized, card), None if intact.all() else intact, noise_scale)


def as_photograph(picture: Image.Image, card: Card) -> NDArray[np.uint8]:
    """The centre of the picture at the model's size and in its colours, never stretched."""
    height, width, channels = card.shape
    fitted = ImageOps.fit(picture.convert("L" if channels == 1 else "RGB"), (width, height), Image.Resampling.BICUBIC)
    return np.array(fitted).reshape(card.shape)


def conformed(images: NDArray[np.uint8], card: Card) -> NDArray[np.uint8]:
    """A data set's (N, H, W, C) images at the model's size and in its colours, as the paper treats its outliers."""
    if images.shape[1:] == card.shape:
        return images
    fitted = np.empty((len(images), *card.shape), np.uint8)
    for row, image in enumerate(images):
        fitted[row] = as_photograph(as_picture(image), card)
    return fitted


def _central_box(picture: Image.Image, aspect: float) -> tuple[float, float, float, float]:
    width, height = min(picture.width, picture.height * aspect), min(picture.height, picture.width / aspect)
    left, top = (picture.width - width) / 2, (picture.height - height) / 2
    return left, top, left + width, top + height


def _widened(picture: Image.Image, aspect: float) -> Image.Image:
    """A tall crop round one digit gets more of its own sides, where a square would cut the digit's ends off."""
    pixels, missing = np.asarray(picture), max(0, round(picture.height * aspect) - picture.width)
    padding = [(0, 0), (missing // 2, missing - missing // 2), (0, 0)]
    return Image.fromarray(np.pad(pixels, padding[: pixels.ndim], "edge"))


def _is_laid_out(picture: Image.Image, card: Card) -> bool:
    """Whether a picture of the model's size is one of its data set's own."""
    if card.preparation != "handwriting":
        return True
    grey = np.asarray(picture.convert("L"), float)
    if np.median(grey[[0, 0, -1, -1], [0, -1, 0, -1]]) >= DARK:
        return False
    centre = [np.average(places, weights=grey + 1e-9) for places in np.indices(grey.shape)]
    fills_frame = max((grey >= DARK).any(axis).mean() for axis in (0, 1)) > 0.95  # as the data sets of things do
    return fills_frame or bool((np.abs(centre / np.array(grey.shape) - 0.5) <= MOST_OFF_CENTRE).all())
