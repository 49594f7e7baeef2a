"""A view state as a query string, and back. Gradio's own deep links would not outlive the server's temporary files."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

from .lessons import LESSONS
from .view_state import CONTROL_TYPES, OWN_PICTURES, ViewState

OPENING_PICTURES = {"mnist": "1"}  # else the first
SWITCH = {"on": True, "off": False, "true": True, "false": False, "1": True, "0": False}
READERS: dict[Any, Callable[[str], Any]] = {
    str: str,
    int: int,
    int | None: int,
    float: float,
    float | None: float,
    bool: lambda text: SWITCH[text.lower()],
}
SPELLINGS = {("tab", "play"): "animate"}  # links are printed on slides, so each that was ever written stays good


def starting_point(model: str, lesson: str = "") -> ViewState:
    """What a link's other parameters depart from: the lesson's view, else the model's opening example."""
    view = replace(LESSONS[lesson].view, lesson=lesson) if lesson else ViewState(model)
    if lesson and view.model == model:
        return view
    return replace(view, model=model, picture=OPENING_PICTURES.get(model, "0"))


def as_query(view: ViewState) -> str:
    """Short enough for a whiteboard, because it names only the departures. A visitor's own picture is left out."""
    start = starting_point(view.model, view.lesson).controls()
    departures = {name: value for name, value in view.controls().items() if value != start[name]}
    if view.picture in OWN_PICTURES:
        del departures["picture"]
    named = {"lesson": view.lesson, "model": view.model, **departures, "lang": view.lang}
    return urlencode({name: _written(value) for name, value in named.items() if value != ""}, errors="replace")


def from_query(query: str) -> dict[str, object]:
    """The values that a link names, not yet checked. Other programs' parameters are ignored."""
    texts = dict(parse_qsl(query.removeprefix("?"), keep_blank_values=True))
    return {name: _read(name, text) for name, text in texts.items() if name in CONTROL_TYPES}


def _read(name: str, text: str) -> object:
    try:
        return READERS[CONTROL_TYPES[name]](SPELLINGS.get((name, text), text))
    except (ValueError, KeyError):
        return text


def _written(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
