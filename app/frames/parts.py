"""Parts of the page that are too slow, or change too seldom, to be in every frame.

A frame lists those that its view needs, each with a key. The browser asks for a part when its key has changed.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from ressdenet.views import painting, sentences

from ..state.catalogue import Catalogue
from ..state.tiles import SHARP_FROM, Tile
from ..state.view_state import ViewState, checked_choice
from . import compare, panels, sweep
from .scene import Scene

PARTS_KEPT = 1024


@dataclass(frozen=True)
class Part:
    draw: Callable[..., object]  # is given a scene of `view`, and the `arguments`
    view: ViewState  # without what makes no difference to this part
    arguments: tuple[object, ...] = ()


def parts_of(scene: Scene) -> dict[str, Part]:
    view = scene.view
    tiles = ViewState(view.model, lang=view.lang, taught=view.taught if scene.catalogue.taught else "")
    parts = {"gallery": Part(_gallery, tiles)}
    if scene.catalogue.test_sizes:
        parts["test-set"] = Part(_test_page, tiles, (scene.tiles.page_of(view.picture),))
    if scene.picture is None:
        return parts

    predicted = view.for_predicting()
    parts["other-repair"] = Part(_other_repair, predicted)
    if view.tab == "sweep":
        parts |= {f"sweep-{rate}": Part(sweep.point_at, replace(predicted, missing=rate)) for rate in sweep.PERCENTS}
    if view.tab == "compare":
        parts |= {f"compare-{n}": Part(compare.rival_entry, predicted, (n,)) for n in range(len(compare.rivals(scene)))}
    return parts


def part_keys(scene: Scene) -> dict[str, str]:
    return {name: key_of((part.view, part.arguments)) for name, part in parts_of(scene).items()}


def key_of(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def draw_part(scene: Scene, name: str) -> object:
    """A class that follows one lesson shares the work. Nothing made from a visitor's own picture or model is kept."""
    parts = parts_of(scene)
    part = parts[checked_choice("part", name, parts)]
    return (_draw if part.view.is_private else _draw_once)(scene.catalogue, part)


def _draw(catalogue: Catalogue, part: Part) -> object:
    return part.draw(Scene(catalogue, part.view), *part.arguments)


_draw_once = lru_cache(PARTS_KEPT)(_draw)


def _other_repair(scene: Scene) -> dict[str, Any]:
    """The same damage, with the repair switched the other way."""
    if not scene.is_damaged:
        return {"verdict": "none", "reason": scene.t("Nothing is damaged, so repair makes no difference.")}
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
