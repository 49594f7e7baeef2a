"""Parts of the page that are too slow, or change too seldom, to be in every frame.

A frame lists those that its view needs, each with a key. The browser asks for a part when its key has changed.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from ressdenet.views import painting, sentences

from ..state.catalogue import Catalogue
from ..state.tiles import SHARP_FROM, Tile
from ..state.view_state import ViewState, checked_choice
from . import compare, panels, sweep
from .scene import Scene


@dataclass(frozen=True)
class Part:
    draw: Callable[..., object]  # is given a scene of `view`, and the `arguments`
    view: ViewState  # without what makes no difference to this part
    arguments: tuple[object, ...] = ()

    def drawn(self, catalogue: Catalogue) -> object:
        return self.draw(Scene(catalogue, self.view), *self.arguments)


def parts_of(scene: Scene) -> dict[str, Part]:
    view = scene.view
    tiles = ViewState(view.model, lang=view.lang, taught=view.taught if scene.catalogue.taught else "")
    parts = {"gallery": Part(_gallery, tiles)}
    if scene.catalogue.test_sizes:
        parts["test-set"] = Part(_test_page, tiles, (scene.tiles.page_of(view.picture),))
    if scene.picture is None or view.tab == "how":
        return parts

    predicted = view.for_predicting()
    parts["other-repair"] = Part(_other_repair, predicted)
    if view.tab == "sweep":
        for level in sweep.levels(view.over):
            swept: dict[str, Any] = {view.over: level, "over": view.over}
            parts[f"sweep-{level:g}"] = Part(sweep.point_at, replace(predicted, **swept))
    if view.tab == "compare":
        parts |= {f"compare-{n}": Part(compare.rival_entry, predicted, (n,)) for n in range(len(compare.rivals(scene)))}
    return parts


def part_keys(scene: Scene) -> dict[str, str]:
    return {name: key_of((part.view, part.arguments)) for name, part in parts_of(scene).items()}


def key_of(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def part_named(scene: Scene, name: str) -> Part:
    parts = parts_of(scene)
    return parts[checked_choice("part", name, parts)]


def _other_repair(scene: Scene) -> dict[str, Any]:
    """The same damage, with the repair switched the other way."""
    if not scene.is_damaged:
        return {"verdict": "none", "reason": scene.t("No pixel is missing or noisy, so repair makes no difference.")}
    other = scene.predict(repair=not scene.view.repair)
    panel = panels.encode(painting.as_rgba(other.reconstruction))
    return {"verdict": other.verdict, "panel": panel, **sentences.describe_other_repair(other, scene.t)}


def _gallery(scene: Scene) -> list[dict[str, Any]]:
    return [_tile(scene, tile) for tile in scene.tiles.gallery]


def _test_page(scene: Scene, page: int) -> list[dict[str, Any]]:
    return [_tile(scene, tile) for tile in scene.tiles.page(page)]


def _tile(scene: Scene, tile: Tile) -> dict[str, Any]:
    source = panels.data_url(tile.thumbnail, "JPEG" if tile.thumbnail.width >= SHARP_FROM else "PNG")
    return {"name": tile.name, "caption": scene.t.word(tile.caption), "stranger": tile.stranger, "source": source}
