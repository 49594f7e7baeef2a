"""The row of four pictures, as RGBA pixels."""

import numpy as np
from matplotlib import colormaps
from numpy.typing import NDArray

from ..prediction import Floats, Prediction

Pixels = NDArray[np.uint8]  # (H, W, 4)

# One fixed scale for every picture. It is a square root because SVHN's deviations are a tenth of MNIST's.
STD_TOP = 0.4
STD_TICKS = ["0", f"{STD_TOP / 4:g}", f"{STD_TOP:g}"]
STD_RAMP = colormaps["magma"]


def paint(prediction: Prediction) -> dict[str, Pixels]:
    """Missing pixels are transparent, so that the hatching behind them shows."""
    return {
        "given": as_rgba(prediction.image),
        "damaged": as_rgba(prediction.damaged, prediction.mask),
        "reconstruction": as_rgba(prediction.reconstruction),
        "deviation": as_rgba(paint_deviation(prediction.reconstruction_std), prediction.settings.repair),
    }


def paint_deviation(std: Floats) -> Floats:
    """(H, W, C) deviations as (H, W, 3) colours."""
    return STD_RAMP(np.sqrt(std.mean(2) / STD_TOP))[..., :3]


def as_rgba(image: Floats, opaque: NDArray[np.bool_] | bool = True) -> Pixels:
    rgba = np.empty((*image.shape[:2], 4), np.float32)
    rgba[..., :3], rgba[..., 3] = image, opaque
    return (255 * rgba).round().astype(np.uint8)
