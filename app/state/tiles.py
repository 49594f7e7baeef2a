"""One model's pictures to pick from: its gallery, and the pages of its test set."""

import json
import math
import re
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ressdenet import InputError
from ressdenet.card import Card
from ressdenet.datasets import Dataset
from ressdenet.datasets.known import KNOWN_SETS
from ressdenet.files import ASSETS
from ressdenet.phrases import Phrase
from ressdenet.pictures.decode import open_picture
from ressdenet.pictures.prepare import as_picture, conformed, prepare

GALLERY = ASSETS / "gallery"
TILES_PER_PAGE = 24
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

    def __init__(self, card: Card, test_set: Dataset | None = None) -> None:
        self.card, self.test_set = card, test_set
        self.gallery = _gallery(card)
        self.test_size = len(test_set or ())
        self.pages = math.ceil(self.test_size / TILES_PER_PAGE)

    def checked_name(self, name: object) -> str:
        """Such as "3" or "test-3". "page-2" becomes the name of the first picture on that page of the test set."""
        found = re.fullmatch(r"(|test-|page-)(0|[1-9][0-9]{0,8})", name) if isinstance(name, str) else None
        if found and found[1] == "page-":
            page = min(max(int(found[2]), 1), self.pages)
            return f"test-{(page - 1) * TILES_PER_PAGE}" if self.pages else NO_TEST_SET
        if not (found and int(found[2]) < (self.test_size if found[1] else len(self.gallery))):
            raise InputError("There is no such picture.")
        return found[0]

    def named(self, name: str) -> Tile | None:
        if name.startswith("test-"):
            return self._test_tile(int(name.removeprefix("test-")))
        return self.gallery[int(name)] if name.isdigit() else None

    def page_of(self, name: str) -> int:
        """Pages count from 1."""
        return int(name.removeprefix("test-")) // TILES_PER_PAGE + 1 if name.startswith("test-") else 1

    def page(self, page: int) -> list[Tile]:
        return [self._test_tile(n) for n in range(self.test_size)[(page - 1) * TILES_PER_PAGE :][:TILES_PER_PAGE]]

    def _test_tile(self, number: int) -> Tile:
        assert self.test_set is not None
        card, pixels = self.card, conformed(self.test_set.images[[number]], self.card)[0]
        name = card.classes[self.test_set.labels[number]]
        label = Phrase(name) if card.dataset in KNOWN_SETS else name
        caption = Phrase("“{label}” · {title} test image {number}", label=label, title=card.title, number=number)
        return Tile(f"test-{number}", as_picture(pixels), pixels, caption)


def _gallery(card: Card) -> list[Tile]:
    """The checkpoint's own examples, else its data set's gallery, else some photographs."""
    if card.examples:
        examples = [(each.pixels(card.shape), each.label) for each in card.examples]
        return [
            Tile(str(number), as_picture(pixels), pixels, Phrase("“{label}” · not trained on", label=label))
            for number, (pixels, label) in enumerate(examples)
        ]
    entries = _index().get(card.dataset) or [entry for entry in _index()["cifar10"] if not entry["stranger"]]
    return [_gallery_tile(str(number), entry, card) for number, entry in enumerate(entries)]


def _gallery_tile(name: str, entry: dict[str, Any], card: Card) -> Tile:
    picture, words = open_picture(GALLERY / entry["file"]), {part: Phrase(entry[part]) for part in ("label", "credit")}
    caption = Phrase("Stranger: “{label}” · {credit}" if entry["stranger"] else "“{label}” · {credit}", **words)
    return Tile(name, picture, prepare(picture, card), caption, entry["stranger"])


@cache
def _index() -> dict[str, list[dict[str, Any]]]:
    return json.loads((GALLERY / "index.json").read_text(encoding="utf-8"))
