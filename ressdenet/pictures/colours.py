"""From a file's own numbers to 8-bit sRGB."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

WHITES = (1, 255, 1023, 4095, 16383, 65535)  # cameras and scanners put 8 to 14 bits into 16
OVERSHOOT = 1.2  # filters push floats a little past white


def as_eight_bits(stored: NDArray[Any]) -> NDArray[np.uint8]:
    """A file does not say how much of its range it uses, so its peak must. Pillow's own conversion clips at 255."""
    values = np.nan_to_num(stored.astype(np.float32), copy=False, posinf=0, neginf=0)
    peak, allowed = float(values.max()), OVERSHOOT if stored.dtype.kind == "f" else 1
    white = next((top for top in WHITES if peak <= allowed * top), peak)
    values.clip(0, white, out=values)
    values *= 255 / white
    return values.round(out=values).astype(np.uint8)


def in_srgb(picture: Image.Image, profile: object) -> Image.Image:
    """By its ICC profile. Without one that can be read, RGB is taken for sRGB, as browsers take it."""
    if isinstance(profile, bytes) and picture.mode != "L":
        try:
            own = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            if "sRGB" not in (own.profile.profile_description or ""):
                mode = "RGBA" if picture.mode == "RGBA" else "RGB"
                return (
                    ImageCms.profileToProfile(picture, own, ImageCms.createProfile("sRGB"), outputMode=mode) or picture
                )
        except (OSError, ValueError, ImageCms.PyCMSError):
            pass
    return picture.convert("RGB") if picture.mode == "CMYK" else picture
