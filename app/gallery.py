"""Pictures to pick from: the bundled gallery, a checkpoint's examples, and pages of the real test sets."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import gradio as gr
from PIL import Image

from ressdenet import InputError
from ressdenet.card import Card
from ressdenet.datasets import Dataset
from ressdenet.known_sets import KNOWN_SETS
from ressdenet.paths import ASSETS
from ressdenet.pictures import open_picture
from ressdenet.prepare import as_picture, conformed
from ressdenet.views.language import Language

from .choice import Caption, Choice, Models, choose
from .panels import data_url
from .parts import part

GALLERY = ASSETS / "gallery"
TILES_PER_PAGE = 24


@dataclass(frozen=True)
class Tile:
    key: str  # "mnist/3" or "mnist/test-3"
    picture: Image.Image
    caption: Caption
    stranger: bool = False


class Shelf:
    """Every picture on offer. The browser names one by its key, never by a path."""

    def __init__(self, models: Models, test_sets: Mapping[str, Dataset]) -> None:
        self.models, self.test_sets = models, test_sets
        index = json.loads((GALLERY / "index.json").read_text(encoding="utf-8"))
        self.galleries = {name: _gallery(model.card, index) for name, model in models.items()}

    def page_count(self, model: str) -> int:
        return max(1, math.ceil(len(self.test_sets.get(model, ())) / TILES_PER_PAGE))

    def test_page(self, model: str, page: int) -> list[Tile]:
        """Pages count from 1."""
        first = (min(max(page, 1), self.page_count(model)) - 1) * TILES_PER_PAGE
        numbers = range(len(self.test_sets.get(model, ())))[first : first + TILES_PER_PAGE]
        return [self._test_tile(model, number) for number in numbers]

    def tile(self, key: object) -> Tile:
        found = re.fullmatch(r"(.+)/(test-)?(0|[1-9][0-9]{0,8})", key) if isinstance(key, str) else None
        try:
            model, is_test, number = found.groups() if found else ()
            return self._test_tile(model, int(number)) if is_test else self.galleries[model][int(number)]
        except (ValueError, LookupError) as error:
            raise InputError("There is no such picture.") from error

    def choose(self, key: object) -> Choice:
        tile = self.tile(key)
        return choose(tile.picture, self.models, tile.caption, tile.key)

    def _test_tile(self, model: str, number: int) -> Tile:
        test_set, card = self.test_sets[model], self.models[model].card
        label, texts = {"label": card.classes[test_set.labels[number]]}, {"title": card.title, "number": number}
        words = label if card.dataset in KNOWN_SETS else {}
        caption = Caption("“{label}” · {title} test image {number}", words, texts if words else texts | label)
        return Tile(f"{model}/test-{number}", as_picture(conformed(test_set.images[[number]], card)[0]), caption)


def tile_grid(tiles: list[Tile], t: Language, elem_id: str) -> gr.HTML:
    """Its value is the key of the tile last picked."""
    return part("gallery", "gallery", elem_id=elem_id, tiles=_for_browser(tiles, t))


def show_tiles(tiles: list[Tile], t: Language) -> dict[str, Any]:
    return gr.update(tiles=_for_browser(tiles, t))


def _gallery(card: Card, index: dict[str, list[dict[str, Any]]]) -> list[Tile]:
    """The checkpoint's own examples, else its data set's gallery, else some photographs."""
    if card.examples:
        captions = (Caption("“{label}” · not trained on", texts={"label": each.label}) for each in card.examples)
        return [
            Tile(f"{card.name}/{number}", as_picture(each.pixels(card.shape)), caption)
            for number, (each, caption) in enumerate(zip(card.examples, captions, strict=True))
        ]
    entries = index.get(card.dataset) or [entry for entry in index["cifar10"] if not entry["stranger"]]
    return [_gallery_tile(f"{card.name}/{number}", entry) for number, entry in enumerate(entries)]


def _gallery_tile(key: str, entry: dict[str, Any]) -> Tile:
    words = {"label": entry["label"], "credit": entry["credit"]}
    caption = Caption("Stranger: “{label}” · {credit}" if entry["stranger"] else "“{label}” · {credit}", words)
    return Tile(key, open_picture(GALLERY / entry["file"]), caption, entry["stranger"])


def _for_browser(tiles: list[Tile], t: Language) -> str:
    return json.dumps(
        [
            {"key": tile.key, "caption": tile.caption(t), "stranger": tile.stranger, "source": data_url(tile.picture)}
            for tile in tiles
        ]
    )
