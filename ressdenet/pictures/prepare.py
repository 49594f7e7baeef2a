"""From any picture to the pixels that a model expects."""

import os
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from ..card import Card
from ..errors import InputError
from ..settings import checked_crop
from .decode import normalise, open_picture

Picture = str | os.PathLike[str] | Image.Image | NDArray[np.uint8]


def prepare(picture: Picture, card: Card, crop: Sequence[float] | None = None) -> NDArray[np.uint8]:
    """The model's (H, W, C) input. An array is taken to be that already."""
    edges = checked_crop(crop)
    if isinstance(picture, np.ndarray):
        if edges:
            raise InputError("An array is used as it is: pass a PIL image to have it cropped.")
        if picture.dtype != np.uint8 or picture.shape != card.shape:
            raise InputError(
                f"An array must be uint8 with the shape {card.shape}, not {picture.dtype} with {picture.shape}; "
                "pass a PIL image to have it prepared."
            )
        return picture
    if isinstance(picture, Image.Image):
        upright = normalise(picture, edges)
    elif isinstance(picture, str | os.PathLike):
        upright = open_picture(picture, edges)
    else:
        raise InputError(f"The image must be a path, a PIL image or a uint8 array, not {type(picture).__name__}.")
    return as_photograph(_digit_in(upright, card) or upright, card)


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


def as_picture(pixels: NDArray[np.uint8]) -> Image.Image:
    """(H, W, C) pixels, grey or RGB."""
    return Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)


def _digit_in(picture: Image.Image, card: Card) -> Image.Image | None:
    """A lone written mark, laid out as the model's data set would have it."""
    if card.preparation == "photograph" or _is_data_set_image(picture, card):
        return None
    from . import digits  # not at the top: SciPy is slow to import, and only this step needs it

    lay_out = digits.as_handwriting if card.preparation == "handwriting" else digits.as_house_number
    return lay_out(picture, card.shape[0])


def _is_data_set_image(picture: Image.Image, card: Card) -> bool:
    if (picture.height, picture.width) != card.shape[:2]:
        return False
    grey = np.asarray(picture.convert("L"))
    return card.preparation != "handwriting" or bool(np.median(grey[[0, 0, -1, -1], [0, -1, 0, -1]]) < 16)
