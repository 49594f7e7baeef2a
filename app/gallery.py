"""Pictures to pick from: the bundled gallery, a checkpoint's examples, and pages of the real test sets."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import gradio as gr
from PIL import Image

from ressdenet import InputError
from ressdenet.card import Card
from ressdenet.datasets import Dataset
from ressdenet.paths import ASSETS
from ressdenet.pictures import open_picture
from ressdenet.prepare import as_picture, conformed

from .choice import Choice, Models, choose
from .panels import data_url
from .style import static

GALLERY = ASSETS / "gallery"
TILES_PER_PAGE = 24


@dataclass(frozen=True)
class Tile:
    key: str  # "gallery/mnist/3" or "test/mnist/3"
    picture: Image.Image
    caption: str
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

    def choose(self, key: str) -> Choice:
        try:
            source, model, number = key.split("/")
            tile = self._test_tile(model, int(number)) if source == "test" else self.galleries[model][int(number)]
        except (AttributeError, ValueError, LookupError) as error:
            raise InputError("There is no such picture.") from error
        return choose(tile.picture, self.models, tile.caption, tile.key)

    def _test_tile(self, model: str, number: int) -> Tile:
        test_set, card = self.test_sets[model], self.models[model].card
        caption = f"“{card.classes[test_set.labels[number]]}” · {card.title} test image {number}"
        return Tile(f"test/{model}/{number}", as_picture(conformed(test_set.images[[number]], card)[0]), caption)


def tile_grid(tiles: list[Tile], elem_id: str) -> gr.HTML:
    """Its value is the key of the tile last picked."""
    return gr.HTML(
        "",
        html_template=static("gallery.html"),
        js_on_load=static("gallery.js"),
        apply_default_css=False,
        elem_id=elem_id,
        tiles=_for_browser(tiles),
    )


def show_tiles(tiles: list[Tile]) -> dict[str, Any]:
    return gr.update(tiles=_for_browser(tiles))


def _gallery(card: Card, index: dict[str, list[dict[str, Any]]]) -> list[Tile]:
    """The checkpoint's own examples, else its data set's gallery, else some photographs."""
    if card.examples:
        return [
            Tile(f"gallery/{card.name}/{n}", as_picture(each.pixels(card.shape)), f"“{each.label}” · not trained on")
            for n, each in enumerate(card.examples)
        ]
    entries = index.get(card.dataset) or [entry for entry in index["cifar10"] if not entry["stranger"]]
    return [_gallery_tile(f"gallery/{card.name}/{number}", entry) for number, entry in enumerate(entries)]


def _gallery_tile(key: str, entry: dict[str, Any]) -> Tile:
    caption = f"{'Stranger: ' if entry['stranger'] else ''}“{entry['label']}” · {entry['credit']}"
    return Tile(key, open_picture(GALLERY / entry["file"]), caption, entry["stranger"])


def _for_browser(tiles: list[Tile]) -> str:
    return json.dumps(
        [{"key": t.key, "caption": t.caption, "stranger": t.stranger, "source": data_url(t.picture)} for t in tiles]
    )
