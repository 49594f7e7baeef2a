"""Which architecture a run takes when it is not told."""

from collections.abc import Collection
from contextlib import suppress
from statistics import median
from typing import NamedTuple

from ..card import Preparation
from ..datasets.layout import Layout
from ..errors import InputError
from ..pictures.decode import decode_picture, flattened
from .data import LARGEST_SIDE, Source
from .presets import FOR_PRETRAINED
from .recipe import option_for

LOOKED_AT = 24  # files
MOSTLY_WRITING = 0.8  # a thin thing on a plain ground can pass for a mark


class Choice(NamedTuple):
    arch: str
    reason: str
    preparation: Preparation | None = None


def choose_architecture(source: Source, layout: Layout, options: Collection[str]) -> Choice:
    """For a folder of pictures. `options` are the names of those that were given."""
    from ..pictures.ink import find_ink  # not at the top: SciPy is slow to import

    files = [file for in_class in layout.training.values() for file in in_class]
    sides, written = [], []
    for file in files[:: max(1, len(files) // LOOKED_AT)]:
        with suppress(InputError):
            picture = flattened(decode_picture(file.read()))
            sides.append(min(picture.size))
            written.append(find_ink(picture) is not None)

    if source.preparation in ("handwriting", "house-number"):
        return Choice("compact", f"the preparation is {source.preparation}", source.preparation)
    if not sides or median(sides) <= LARGEST_SIDE:
        return Choice("compact", f"the pictures are at most {LARGEST_SIDE} pixels a side", source.preparation)
    if source.preparation is None and sum(written) >= MOSTLY_WRITING * len(written):
        return Choice("compact", "the pictures look like writing, which is prepared as handwriting", "handwriting")
    for_compact = [name for name in options if name not in FOR_PRETRAINED]
    for_compact += ["size"] * (source.size is not None and source.size <= LARGEST_SIDE) + ["held_out"] * bool(
        source.held_out
    )
    if for_compact:
        return Choice(
            "compact", f"{option_for(for_compact[0])} is for a network that trains from scratch", source.preparation
        )
    return Choice(
        "pretrained", "the pictures are photographs, which a pretrained encoder already reads well", source.preparation
    )
