"""An upload or a drawing, prepared for every model. The browser keeps the outcome; the server keeps nothing."""

import base64
from collections.abc import Sequence
from typing import Any

from ressdenet.pictures.decode import decode_picture, scaled_size
from ressdenet.pictures.prepare import prepare
from ressdenet.settings import checked_crop

from ..state.catalogue import TEACHING_MODEL, Catalogue
from ..state.view_state import TAUGHT
from .panels import data_url

PREVIEW_SIDE = 1000  # after a reload, the preview is all that the browser has left to crop


def prepare_own(content: bytes, catalogue: Catalogue, crop: Sequence[float] | None, preview: bool) -> dict[str, Any]:
    picture = decode_picture(content, checked_crop(crop))
    pixels = {name: prepare(picture, model.card) for name, model in catalogue.models.items()}
    pixels[TAUGHT] = pixels[TEACHING_MODEL]
    prepared: dict[str, Any] = {
        "pixels": {name: base64.b64encode(each.tobytes()).decode() for name, each in pixels.items()}
    }
    if preview:
        size = scaled_size(picture.size, min(PREVIEW_SIDE, max(picture.size)))
        prepared["preview"] = data_url(picture.resize(size, reducing_gap=2), "JPEG")
    return prepared
