"""A view state with its model and its picture looked up, ready to predict."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ressdenet import InputError, Model, Prediction, pattern_mask
from ressdenet.phrases import Phrase
from ressdenet.pictures.prepare import Prepared
from ressdenet.views.language import Language

from ..state.catalogue import Catalogue, Offer
from ..state.tiles import Tile, Tiles
from ..state.view_state import BRUSH_GRID, ViewState
from .own_picture import from_browser


@dataclass(frozen=True)
class Wait:
    """Why a model cannot answer yet."""

    title: Phrase
    reason: Phrase
    ask_again: bool = True
    progress: float | None = None  # from 0 to 1
    needs_pictures: bool = False  # the browser is to send those that it teaches from


@dataclass(frozen=True)
class Scene:
    catalogue: Catalogue
    view: ViewState
    wait: Wait | None = None  # why its model cannot answer yet

    @cached_property
    def offer(self) -> Offer:
        return self.catalogue.offer(self.view.model)

    @property
    def model(self) -> Model:
        return self.offer.model

    @property
    def tiles(self) -> Tiles:
        return self.offer.tiles

    @property
    def t(self) -> Language:
        return Language(self.view.lang)

    @cached_property
    def picture(self) -> Prepared | None:
        """None while the pad, the upload box or the test set is empty."""
        if self.wait:
            return None
        if self.view.own:
            return from_browser(self.view.own, self.model.card.shape)
        return Prepared(self._tile.pixels) if self._tile else None

    @property
    def caption(self) -> Phrase:
        if not (own := self.view.own):
            return self._tile.caption if self._tile else Phrase("")
        if self.view.picture == "drawing":
            return Phrase("Your drawing")
        return Phrase("Your picture, cropped · {name}" if own.cropped else "Your picture · {name}", name=own.name)

    @property
    def is_damaged(self) -> bool:
        """In a way that repair can mend."""
        mask = self.mask(self.model.card.shape)
        came_damaged = self.view.settings().known_noise or (self.picture and self.picture.intact is not None)
        return bool(self.view.missing or self.view.noise or came_damaged) or not (mask is None or mask.all())

    def predict(self, model: Model | None = None, **changes: Any) -> Prediction:
        """By the view's own model and with its settings, but for the `changes`."""
        if self.picture is None:
            raise InputError("There is no picture.")
        options: dict[str, Any] = asdict(self.view.settings()) | {"mask": self.mask(self.model.card.shape)} | changes
        return (model or self.model).predict(self.picture, **options)

    @cached_property
    def _tile(self) -> Tile | None:
        return self.tiles.named(self.view.picture)

    def mask(self, shape: tuple[int, ...]) -> NDArray[np.bool_] | None:
        """What the pattern or the brush leaves of a picture."""
        pattern, (height, width, *_) = self.view.pattern, shape
        if pattern not in ("none", "brush"):
            return pattern_mask(pattern, (height, width))
        if pattern == "none" or not self.view.erased:
            return None
        grid = np.unpackbits(np.frombuffer(bytes.fromhex(self.view.erased), np.uint8)).reshape(BRUSH_GRID, -1)
        side = max(height, width)  # the brush paints on a square panel, with the picture in its middle
        rows, columns = ((np.arange(n) + (side - n) // 2 + 0.5) * BRUSH_GRID / side for n in (height, width))
        return grid[np.ix_(rows.astype(int), columns.astype(int))] == 0
