"""Pictures as the browser is sent them."""

import base64
import io
from typing import Any

import numpy as np
from matplotlib.colors import to_hex
from PIL import Image

from ressdenet.views.painting import STD_RAMP, Pixels

STD_RAMP_CSS = ", ".join(to_hex(STD_RAMP(stop)) for stop in np.linspace(0, 1, 10))
SURROUND = (128, 128, 128, 255)


def encode(pixels: Pixels) -> dict[str, Any]:
    """Panels are square. An oblong picture gets an opaque surround, because hatching would mean missing pixels."""
    height, width, _ = pixels.shape
    side = max(height, width)
    square, top, left = np.full((side, side, 4), SURROUND, np.uint8), (side - height) // 2, (side - width) // 2
    square[top : top + height, left : left + width] = pixels
    return {"height": side, "width": side, "rgba": base64.b64encode(square.tobytes()).decode()}


def data_url(picture: Image.Image, kind: str = "PNG", **options: Any) -> str:
    picture.save(content := io.BytesIO(), kind, **options)
    return f"data:image/{kind.lower()};base64,{base64.b64encode(content.getvalue()).decode()}"
