"""Telling copies of a picture, also after it was saved again as JPEG."""

import zlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..pictures.given import as_picture

Sketches = NDArray[np.uint8]  # (N, SKETCH_LENGTH)

LIGHT_SIDE, COLOUR_SIDE = 16, 4
SKETCH_LENGTH = LIGHT_SIDE**2 + 2 * COLOUR_SIDE**2
# Saving again moves a sketch by less than this share of its contrast. Different photographs are three times as far.
MOST_CHANGE = 0.1
ROWS_AT_ONCE = 256


def checksums(images: Iterable[NDArray[np.uint8]]) -> NDArray[np.uint32]:
    return np.array([zlib.crc32(image.tobytes()) for image in images], np.uint32)


def sketch(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A picture's light, and more coarsely its colour."""
    picture = as_picture(pixels).convert("YCbCr")
    light, colour = (
        np.asarray(picture.resize((side, side), Image.Resampling.BOX)) for side in (LIGHT_SIDE, COLOUR_SIDE)
    )
    return np.concatenate([light[..., 0].ravel(), colour[..., 1:].ravel()])


def first_copies(sketches: Sketches, among: Sketches) -> NDArray[np.int64]:
    """For each sketch, the first row of `among` that shows the same picture, or -1."""
    found, others = np.full(len(sketches), -1), among.astype(np.float32) - 128
    lengths = np.square(others).sum(1)
    for first in range(0, len(sketches) if len(among) else 0, ROWS_AT_ONCE):
        part = sketches[first : first + ROWS_AT_ONCE].astype(np.float32) - 128
        squared = (np.square(part).sum(1)[:, None] + lengths - 2 * part @ others.T) / SKETCH_LENGTH
        same = squared <= np.square(0.5 + MOST_CHANGE * part[:, : LIGHT_SIDE**2].std(1))[:, None]
        found[first : first + ROWS_AT_ONCE] = np.where(same.any(1), same.argmax(1), -1)
    return found
