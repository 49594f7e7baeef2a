"""Pictures and masks in the forms that Python users hold."""

import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from ..errors import InputError
from ..settings import Crop
from .colours import as_eight_bits
from .decode import decode_picture, normalise, read_file

Picture = str | os.PathLike[str] | Image.Image | ArrayLike  # a tensor is an array here
Mask = NDArray[np.bool_]  # (H, W), True where observed

CHANNELS = (1, 3, 4)
FLOAT_SLACK = 0.05  # resizing overshoots
MOST_GREY = 0.1  # the share of a mask's file that may be neither black nor white, as its edges are after JPEG


def is_array(given: object) -> bool:
    return isinstance(given, np.ndarray) or hasattr(given, "detach")


def as_normalised(given: Picture, crop: Crop | None = None, full_size: bool = False) -> Image.Image:
    if isinstance(given, str | os.PathLike):
        return decode_picture(read_file(given), crop, full_size)
    if isinstance(given, Image.Image):
        return normalise(given, crop, full_size)
    if is_array(given):
        return normalise(as_picture(as_pixels(given)), crop, full_size)
    raise InputError(f"The image must be a path, a PIL image, an array or a tensor, not {type(given).__name__}.")


def as_picture(pixels: NDArray[np.uint8]) -> Image.Image:
    """(H, W, C) pixels."""
    return Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)


def as_pixels(array: Any) -> NDArray[np.uint8]:
    """(H, W, C) bytes, from an array or a tensor with its channels first, last or absent."""
    values = _channels_last(_as_numpy(array))
    if values.dtype == np.uint8:
        return values
    if values.dtype.kind not in "biuf":
        raise InputError(f"An array must hold numbers, not {values.dtype}.")
    if not np.isfinite(values).all():
        raise InputError("The array holds NaN or infinite values: give missing pixels any number, and pass a mask.")
    low, high = values.min(), values.max()
    if values.dtype.kind in "bf":
        if not -FLOAT_SLACK <= low <= high <= 1 + FLOAT_SLACK:
            raise InputError(f"Floats must run from 0 to 1, but these run from {low:g} to {high:g}: scale them first.")
        return (255 * values.astype(np.float32).clip(0, 1)).round().astype(np.uint8)
    if values.dtype == np.uint16:
        return as_eight_bits(values)
    if low < 0 or high > 255 or high == 1:
        raise InputError(
            f"These integers run from {low} to {high}, so white is unclear: pass uint8, or floats from 0 to 1."
        )
    return values.astype(np.uint8)


def as_mask(given: Picture) -> Mask:
    """From True and False, 1 and 0, 255 and 0, or a picture's white and black."""
    if isinstance(given, str | os.PathLike | Image.Image):
        return _from_picture(given)
    try:
        values = _as_numpy(given)
    except ValueError as error:
        raise InputError("The mask must have the shape of a picture, but its rows differ in length.") from error
    values = _channels_last(values)[..., 0] if values.ndim == 3 and 1 in values.shape[::2] else values
    if values.ndim != 2:
        raise InputError(f"The mask must have the shape (height, width), not {values.shape}.")
    if values.dtype.kind not in "biuf" or not any(((values == 0) | (values == top)).all() for top in (1, 255)):
        raise InputError("The mask must hold only True (observed) and False (missing), or 1 and 0, or 255 and 0.")
    return values != 0


def _from_picture(given: Picture) -> Mask:
    try:
        picture = as_normalised(given, full_size=True)
    except InputError as error:
        raise InputError(f"The mask: {error}") from error
    if picture.mode == "RGBA" and np.asarray(picture)[..., 3].min() < 255:
        raise InputError("The mask is partly transparent: make it white where observed, and black where missing.")
    grey = np.asarray(picture.convert("L"))
    if grey.max() == 1:
        return grey == 1
    if ((grey > 63) & (grey < 192)).mean() > MOST_GREY:
        raise InputError("The mask has grey areas: make it white where observed, and black where missing.")
    return grey > 127


def _as_numpy(array: Any) -> NDArray[Any]:
    if hasattr(array, "detach"):  # NumPy has no bfloat16
        array = (array.float() if array.is_floating_point() else array).detach().cpu()
    return np.asarray(array)


def _channels_last(values: NDArray[Any]) -> NDArray[Any]:
    if values.ndim == 4:
        raise InputError(
            f"The array has the shape {values.shape}, as a batch has: pass one picture, or use predict_many."
        )
    if values.ndim == 2 and values.size:
        return values[..., None]
    fits = [values.ndim == 3 and values.size > 0 and values.shape[axis] in CHANNELS for axis in (0, -1)]
    if all(fits):
        raise InputError(f"The shape {values.shape} could have its channels first or last: pass a PIL image.")
    if not any(fits):
        raise InputError(
            f"An array must have the shape (H, W), (H, W, C) or (C, H, W), with C 1, 3 or 4, not {values.shape}."
        )
    return np.moveaxis(values, 0, -1) if fits[0] else values
