"""The picture that a visitor has chosen."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ressdenet import InputError, Model
from ressdenet.prepare import prepare
from ressdenet.views.language import Language

Models = Mapping[str, Model]


@dataclass(frozen=True)
class Caption:
    """Worded only when it is shown, because the language may change."""

    english: str
    words: Mapping[str, str] = field(default_factory=dict)  # translated too
    texts: Mapping[str, object] = field(default_factory=dict)  # left as they are

    def __call__(self, t: Language) -> str:
        return t(self.english, **{name: t(word) for name, word in self.words.items()}, **self.texts)


@dataclass(frozen=True, eq=False)
class Choice:
    """Only the prepared pixels are kept: a few kilobytes a visitor, and no work is left for the live path."""

    pixels: dict[str, NDArray[np.uint8]]  # by model name; empty when there is nothing to classify
    caption: Caption
    tile: str | None = None  # "mnist/3" or "mnist/test-3"; None for the visitor's own picture
    identity: str = field(default_factory=lambda: uuid4().hex, init=False)

    def picture_for(self, model: object) -> str:
        """Its name in a link to that model, if it has one."""
        owner, _, picture = (self.tile or "").rpartition("/")
        return picture if owner == model else ""


def choose(picture: Image.Image, models: Models, caption: Caption, tile: str | None = None) -> Choice:
    return Choice({name: prepare(picture, model.card) for name, model in models.items()}, caption, tile)


def model_named(name: object, models: Models) -> Model:
    if not isinstance(name, str) or name not in models:
        raise InputError(f"The model must be one of {', '.join(models)}.")
    return models[name]
