"""An upload or a drawing, prepared for every model. The browser keeps the outcome; the server keeps nothing."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np

from ressdenet import InputError
from ressdenet.pictures.decode import decode_picture, scaled_size
from ressdenet.pictures.prepare import Prepared, prepare_damaged
from ressdenet.settings import checked_crop

from ..state.catalogue import TEACHING_MODEL, Catalogue
from ..state.view_state import TAUGHT, OwnPicture
from .panels import data_url

PREVIEW_SIDE = 1000  # after a reload, the preview is all that the browser has left to crop


def prepare_own(content: bytes, catalogue: Catalogue, crop: Sequence[float] | None, preview: bool) -> dict[str, Any]:
    picture = decode_picture(content, checked_crop(crop))
    by_model = {name: _for_browser(prepare_damaged(picture, model.card)) for name, model in catalogue.models.items()}
    outcome: dict[str, Any] = {"prepared": by_model | {TAUGHT: by_model[TEACHING_MODEL]}}
    if preview:
        size = scaled_size(picture.size, min(PREVIEW_SIDE, max(picture.size)))
        outcome["preview"] = data_url(
            picture.resize(size, reducing_gap=2), "WEBP" if picture.mode == "RGBA" else "JPEG"
        )
    return outcome


def _for_browser(prepared: Prepared) -> dict[str, Any]:
    """By the names of `OwnPicture`'s fields."""
    intact = b"" if prepared.intact is None else np.packbits(prepared.intact).tobytes()
    pixels, bits = (base64.b64encode(each).decode() for each in (prepared.pixels.tobytes(), intact))
    return {"base64_pixels": pixels, "base64_intact": bits, "noise_scale": prepared.noise_scale}


def from_browser(own: OwnPicture, shape: tuple[int, int, int]) -> Prepared:
    try:
        pixels, bits = (
            np.frombuffer(base64.b64decode(each), np.uint8) for each in (own.base64_pixels, own.base64_intact)
        )
        intact = np.unpackbits(bits, count=shape[0] * shape[1]).reshape(shape[:2]).astype(bool) if len(bits) else None
        return Prepared(pixels.reshape(shape), intact, own.noise_scale)
    except ValueError as error:
        raise InputError("The request is damaged: reload the page.") from error
