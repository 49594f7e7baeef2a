"""A setup as a query string, and back. Gradio's own deep links would not outlive the server's temporary files."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, fields, replace
from typing import Any
from urllib.parse import urlencode

from ressdenet import InputError

from .choice import model_named
from .gallery import Shelf
from .lessons import LESSONS
from .setup import Setup, usual_steps

OPENING_PICTURES = {"mnist": "1"}  # else the first
SWITCH = {"on": True, "off": False, "true": True, "false": False, "1": True, "0": False}
READERS: dict[Any, Callable[[str], Any]] = {str: str, int: int, float: float, bool: lambda text: SWITCH[text.lower()]}


def starting_point(shelf: Shelf, model: str, lesson: str = "") -> Setup:
    """What a link's other parameters depart from: the lesson's setup, else the model's opening example."""
    setup = replace(LESSONS[lesson].setup, lesson=lesson) if lesson else Setup(model)
    if lesson and setup.model == model:
        return setup
    steps = usual_steps(model_named(model, shelf.models))
    return replace(setup, model=model, picture=OPENING_PICTURES.get(model, "0"), steps=steps)


def as_query(setup: Setup, shelf: Shelf) -> str:
    """Short enough for a whiteboard, because it names only the departures."""
    start = asdict(starting_point(shelf, setup.model, setup.lesson))
    departures = {name: value for name, value in asdict(setup).items() if value != start[name]}
    named = {"lesson": setup.lesson, "model": setup.model, **departures, "lang": setup.lang}
    return urlencode({name: _written(value) for name, value in named.items() if value != ""})


def from_query(query: Mapping[str, str], shelf: Shelf, opening_model: str, language: str) -> tuple[Setup, list[str]]:
    """The setup, and the names of the parameters that it had to do without. Those of other programs are ignored."""
    lesson = query["lesson"] if query.get("lesson") in LESSONS else ""
    model = LESSONS[lesson].setup.model if lesson else opening_model
    model = query["model"] if query.get("model") in shelf.models else model
    setup, refused = replace(starting_point(shelf, model, lesson), lang=language), []
    for entry in (entry for entry in fields(Setup) if entry.name in query):
        text = query[entry.name]
        try:
            if entry.name == "picture":
                shelf.tile(f"{model}/{text}")
            if entry.name == "model":
                model_named(text, shelf.models)
            setup = replace(setup, **{entry.name: READERS[entry.type](text)})
        except (InputError, ValueError, KeyError):
            refused.append(entry.name)
    return setup, refused


def _written(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
