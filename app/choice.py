"""The picture that a visitor has chosen."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ressdenet import Model
from ressdenet.prepare import prepare

Models = Mapping[str, Model]


@dataclass(frozen=True, eq=False)
class Choice:
    """Only the prepared pixels are kept: a few kilobytes a visitor, and no work is left for the live path."""

    pixels: dict[str, NDArray[np.uint8]]  # by model name; empty when there is nothing to classify
    caption: str
    tile: str | None = None  # None for the visitor's own picture
    identity: str = field(default_factory=lambda: uuid4().hex, init=False)


def choose(picture: Image.Image, models: Models, caption: str, tile: str | None = None) -> Choice:
    return Choice({name: prepare(picture, model.card) for name, model in models.items()}, caption, tile)
