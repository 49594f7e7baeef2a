"""One model's pictures to pick from: its gallery, and the pages of its test set."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ressdenet import InputError
from ressdenet.card import Card, Example
from ressdenet.datasets.folders import Pictures
from ressdenet.datasets.known import KNOWN_SETS
from ressdenet.files import ASSETS
from ressdenet.phrases import Phrase
from ressdenet.pictures.decode import open_picture
from ressdenet.pictures.given import as_picture
from ressdenet.pictures.prepare import prepare

GALLERY = ASSETS / "gallery"
TILES_PER_PAGE = 24
SHARP_FROM = 65  # pixels a side
NO_TEST_SET = "page-1"  # the name of the picture that a missing test set shows: none


@dataclass(frozen=True)
class Tile:
    name: str  # "3" or "test-3"
    thumbnail: Image.Image
    pixels: NDArray[np.uint8]  # prepared for the model
    caption: Phrase
    stranger: bool = False


class Tiles:
    """The browser asks for one by its name, never by a path."""

    def __init__(self, card: Card, test_set: Pictures | None = None, gallery: list[Tile] | None = None) -> None:
        self.card, self.test_set = card, test_set
        self.gallery = bundled_tiles(card) if gallery is None else gallery
        self.test_size = len(test_set or ())
        self.pages = math.ceil(self.test_size / TILES_PER_PAGE)

    def checked_name(self, name: object) -> str:
        """Such as "3" or "test-3". "page-2" becomes the name of the first picture on that page of the test set."""
        found = re.fullmatch(r"(|test-|page-)(0|[1-9][0-9]{0,8})", name) if isinstance(name, str) else None
        if found and found[1] == "page-":
            page = min(max(int(found[2]), 1), self.pages)
            return f"test-{(page - 1) * TILES_PER_PAGE}" if self.pages else NO_TEST_SET
        gallery_size = len(self.gallery) or TILES_PER_PAGE  # one that is still being made may get any of these
        if not (found and int(found[2]) < (self.test_size if found[1] else gallery_size)):
            raise InputError("There is no such picture.")
        return found[0]

    def named(self, name: str) -> Tile | None:
        if name.startswith("test-"):
            return self._test_tile(int(name.removeprefix("test-")))
        return self.gallery[int(name)] if name.isdigit() and self.gallery else None

    def page_of(self, name: str) -> int:
        """Pages count from 1."""
        return int(name.removeprefix("test-")) // TILES_PER_PAGE + 1 if name.startswith("test-") else 1

    def page(self, page: int) -> list[Tile]:
        return [self._test_tile(n) for n in range(self.test_size)[(page - 1) * TILES_PER_PAGE :][:TILES_PER_PAGE]]

    def _test_tile(self, number: int) -> Tile:
        assert self.test_set is not None
        card, pixels = self.card, self.test_set.pixels(number)
        name = self.test_set.classes[self.test_set.labels[number]]
        label = Phrase(name) if card.dataset in KNOWN_SETS else name
        caption = Phrase("“{label}” · {title} test image {number}", label=label, title=card.title, number=number)
        return Tile(f"test-{number}", as_picture(pixels), pixels, caption)


def example_tiles(examples: Sequence[Example], card: Card, trained_on: bool) -> list[Tile]:
    """Of the owner's own pictures."""
    tiles = []
    for number, example in enumerate(examples):
        caption = Phrase("“{label}” · trained on" if trained_on else "“{label}” · not trained on", label=example.label)
        tiles.append(Tile(str(number), as_picture(pixels := example.pixels(card.shape)), pixels, caption))
    return tiles


def bundled_tiles(card: Card) -> list[Tile]:
    """The gallery of the model's data set. Any other model gets photographs, and we cannot say which are strangers."""
    gallery = "photos" if card.shape[0] >= SHARP_FROM else "cifar10"
    if card.dataset in KNOWN_SETS:
        entries = _index()[gallery if card.dataset == "cifar10" else card.dataset]
    else:
        entries = [entry | {"stranger": False} for entry in _index()[gallery]]
    return [_gallery_tile(str(number), entry, card) for number, entry in enumerate(entries)]


def other_things(card: Card, first_number: int) -> list[Tile]:
    """The strangers of the gallery of photographs, which are likely to be strangers to a taught model too."""
    entries = [entry | {"stranger": False} for entry in _index()["photos"] if entry["stranger"]]
    return [_gallery_tile(str(number), entry, card) for number, entry in enumerate(entries, first_number)]


def _gallery_tile(name: str, entry: dict[str, Any], card: Card) -> Tile:
    picture, words = open_picture(GALLERY / entry["file"]), {part: Phrase(entry[part]) for part in ("label", "credit")}
    caption = Phrase("Stranger: “{label}” · {credit}" if entry["stranger"] else "“{label}” · {credit}", **words)
    return Tile(name, picture, prepare(picture, card), caption, entry["stranger"])


@cache
def _index() -> dict[str, list[dict[str, Any]]]:
    return json.loads((GALLERY / "index.json").read_text(encoding="utf-8"))
