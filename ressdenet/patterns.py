"""Ways to erase pixels other than at random."""

import numpy as np
from numpy.typing import NDArray

from .errors import InputError
from .phrases import Phrase

PATTERNS = {"block": Phrase("Block"), "half": Phrase("Half"), "lines": Phrase("Lines")}  # and their titles
BLOCK_SIDE = 0.4  # as a share of the picture's


def pattern_mask(name: str, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """(H, W), True where observed: all but a central block, the lower half, or two rows in every four."""
    height, width = shape[:2]
    rows, columns = np.indices((height, width))
    from_centre = np.maximum(abs((rows + 0.5) / height - 0.5), abs((columns + 0.5) / width - 0.5))
    masks = dict(zip(PATTERNS, (from_centre > BLOCK_SIDE / 2, rows < height / 2, rows % 4 < 2), strict=True))
    if not isinstance(name, str) or name not in PATTERNS:
        raise InputError(f"The pattern must be one of {', '.join(PATTERNS)}, not {name!r}.")
    return masks[name]
