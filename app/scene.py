"""What one visitor is looking at."""

from dataclasses import asdict, dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ressdenet import Model, Prediction, pattern_mask
from ressdenet.views.language import Language

from .choice import Choice, Models, model_named
from .setup import BRUSH_GRID, Setup

NOT_IN_A_KEY = ("picture", "lesson")


@dataclass(frozen=True, eq=False)
class Scene:
    """Scenes are equal, for a cache, if their slow tab shows the same."""

    model: Model
    choice: Choice
    setup: Setup

    @classmethod
    def read(cls, models: Models, name: Any, choice: Choice, *values: Any) -> "Scene":
        """From the live event's inputs, in which the choice stands for the picture."""
        return cls(model_named(name, models), choice, Setup(name, choice.picture_for(name), *values))

    @property
    def t(self) -> Language:
        return Language(self.setup.lang)

    @property
    def pixels(self) -> NDArray[np.uint8]:
        return self.choice.pixels[self.model.card.name]

    @property
    def is_damaged(self) -> bool:
        mask = self._mask()
        return bool(self.setup.missing or self.setup.noise) or not (mask is None or mask.all())

    @property
    def detail_key(self) -> str | None:
        """Of a slow tab. The sweep does not depend on the slider."""
        return self.key(missing=0) if self.setup.tab == "sweep" else self.key() if self.setup.tab == "compare" else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scene) and self.detail_key == other.detail_key

    def __hash__(self) -> int:
        return hash(self.detail_key)

    def options(self, **changes: Any) -> dict[str, Any]:
        """For `Model.predict`."""
        return asdict(self.setup.settings(self.model)) | {"mask": self._mask()} | changes

    def predict(self, **changes: Any) -> Prediction:
        return self.model.predict(self.pixels, **self.options(**changes))

    def key(self, **held: Any) -> str:
        """Equal for scenes that look the same, but for the `held` controls. Visitors may share a key."""
        setup = replace(self.setup, **held)
        values = (getattr(setup, entry.name) for entry in fields(setup) if entry.name not in NOT_IN_A_KEY)
        return "|".join(map(str, (self.choice.tile or self.choice.identity, *values)))

    def _mask(self) -> NDArray[np.bool_] | None:
        pattern, (height, width, _) = self.setup.pattern, self.model.card.shape
        if pattern not in ("none", "brush"):
            return pattern_mask(pattern, (height, width))
        if pattern == "none" or not self.setup.erased:
            return None
        grid = np.unpackbits(np.frombuffer(bytes.fromhex(self.setup.erased), np.uint8)).reshape(BRUSH_GRID, -1)
        side = max(height, width)  # the brush paints on a square panel, with the picture in its middle
        rows, columns = ((np.arange(n) + (side - n) // 2 + 0.5) * BRUSH_GRID / side for n in (height, width))
        return grid[np.ix_(rows.astype(int), columns.astype(int))] == 0
