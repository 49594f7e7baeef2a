"""The row of four pictures, as RGBA pixels."""

import numpy as np
from matplotlib import colormaps
from numpy.typing import NDArray
from PIL import Image

from ..pictures.given import as_picture
from ..prediction import Floats, Prediction

Pixels = NDArray[np.uint8]  # (H, W, 4)

# One fixed scale for every picture. It is a square root because SVHN's deviations are a tenth of MNIST's.
STD_TOP = 0.4
STD_TICKS = ["0", f"{STD_TOP / 4:g}", f"{STD_TOP:g}"]
STD_RAMP = colormaps["magma"]


def paint(prediction: Prediction) -> dict[str, Pixels]:
    """Missing pixels are transparent, so that the hatching behind them shows."""
    return {
        "given": as_rgba(prediction.image, prediction.intact),
        "damaged": as_rgba(prediction.damaged, prediction.mask),
        "reconstruction": as_rgba(prediction.reconstruction),
        "deviation": as_rgba(paint_deviation(prediction.reconstruction_std), prediction.settings.repair),
    }


def paint_deviation(std: Floats) -> Floats:
    """(H, W, C) deviations as (H, W, 3) colours."""
    return STD_RAMP(_on_the_ramp(std))[..., :3]


def deviation_image(std: Floats) -> Image.Image:
    """The same colours through a palette, which a large picture needs."""
    picture = as_image(_on_the_ramp(std).clip(0, 1)[..., None])
    picture.putpalette(STD_RAMP(np.arange(256), bytes=True)[:, :3].tobytes())
    return picture


def as_image(image: Floats) -> Image.Image:
    """Row by row, so that a large picture needs no second copy in floats."""
    return as_picture(np.stack([(255 * row + 0.5).astype(np.uint8) for row in image]))


def _on_the_ramp(std: Floats) -> Floats:
    return np.sqrt(std.mean(2) / STD_TOP)


def as_rgba(image: Floats, opacity: NDArray[np.bool_] | Floats | bool = True) -> Pixels:
    rgba = np.empty((*image.shape[:2], 4), np.float32)
    rgba[..., :3], rgba[..., 3] = image, opacity
    return (255 * rgba).round().astype(np.uint8)
