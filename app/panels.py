"""Pictures as the browser is sent them: above all the row of four, as RGBA pixels."""

import base64
import io
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from plotly.colors import hex_to_rgb, sequential

from ressdenet import Prediction
from ressdenet.prediction import Floats

Pixels = NDArray[np.uint8]  # (H, W, 4)
SURROUND = (128, 128, 128, 255)

# One fixed scale for every picture. It is a square root because SVHN's deviations are a tenth of MNIST's.
STD_TOP = 0.4
STD_TICKS = ["0", f"{STD_TOP / 4:g}", f"{STD_TOP:g}"]
STD_RAMP_CSS = ", ".join(sequential.Magma)
_STD_RAMP = np.array([hex_to_rgb(colour) for colour in sequential.Magma]) / 255


def paint(prediction: Prediction) -> dict[str, Pixels]:
    """Missing pixels are transparent, so that the hatching behind them shows."""
    position = np.sqrt(prediction.reconstruction_std.mean(2) / STD_TOP)
    stops = np.linspace(0, 1, len(_STD_RAMP))
    heat = np.stack([np.interp(position, stops, channel) for channel in _STD_RAMP.T], 2).astype(np.float32)
    return {
        "given": as_rgba(prediction.image),
        "damaged": as_rgba(prediction.damaged, prediction.mask),
        "reconstruction": as_rgba(prediction.reconstruction),
        "spread": as_rgba(heat, prediction.settings.repair),
    }


def encode(pixels: Pixels) -> dict[str, Any]:
    """Panels are square. An oblong picture gets an opaque surround, because hatching would mean missing pixels."""
    height, width, _ = pixels.shape
    side = max(height, width)
    square, top, left = np.full((side, side, 4), SURROUND, np.uint8), (side - height) // 2, (side - width) // 2
    square[top : top + height, left : left + width] = pixels
    return {"height": side, "width": side, "rgba": base64.b64encode(square.tobytes()).decode()}


def data_url(picture: Image.Image, kind: str = "PNG") -> str:
    picture.save(content := io.BytesIO(), kind)
    return f"data:image/{kind.lower()};base64,{base64.b64encode(content.getvalue()).decode()}"


def as_rgba(image: Floats, opaque: NDArray[np.bool_] | bool = True) -> Pixels:
    rgba = np.empty((*image.shape[:2], 4), np.float32)
    rgba[..., :3], rgba[..., 3] = image, opaque
    return (255 * rgba).round().astype(np.uint8)
