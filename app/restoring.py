"""The events that set several controls at once: a link, a lesson and another model."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import gradio as gr

from ressdenet import InputError
from ressdenet.views.language import LANGUAGES, Language

from .choice import Choice, model_named
from .events import CHOOSING, QUIET, Wiring
from .gallery import Shelf
from .lessons import LESSONS
from .links import from_query, starting_point
from .setup import Setup, usual_steps


def wire_restoring(page: gr.Blocks, shelf: Shelf, opening: Setup, controls: Mapping[str, Any], wiring: Wiring) -> None:
    """Each sets a new choice, even of the same picture, because its change is what redraws."""

    def values(setup: Setup) -> dict[Any, Any]:
        named = asdict(setup) | {"picture": shelf.choose(f"{setup.model}/{setup.picture}")}
        return {controls[name]: value for name, value in named.items()}

    def open_link(request: gr.Request) -> dict[Any, Any]:
        language = preferred_language(request.headers.get("accept-language", ""))
        setup, refused = from_query(dict(request.query_params), shelf, opening.model, language)
        if refused:
            t = Language(setup.lang)
            gr.Warning(t("This link’s {names} cannot be used, so the usual is shown.", names=", ".join(refused)))
        return gr.skip() if setup == opening else values(setup)

    def start_lesson(number: str, _: Language) -> dict[Any, Any]:
        if number == "":  # closing the lessons leaves the controls as they are
            return gr.skip()
        if not (isinstance(number, str) and number in LESSONS):
            raise InputError(f"The lesson must be one of {', '.join(LESSONS)}.")
        restored = values(starting_point(shelf, LESSONS[number].setup.model, number))
        del restored[controls["lang"]], restored[controls["lesson"]]  # the visitor may have moved on since
        return restored

    def switch_model(name: str, current: Choice, _: Language) -> tuple[Choice, int]:
        """A visitor's own picture stays."""
        steps = usual_steps(model_named(name, shelf.models))
        return replace(current) if current.tile is None else shelf.choose(f"{name}/0"), steps

    everything, model, choice = list(controls.values()), controls["model"], controls["picture"]
    page.load(open_link, None, everything, **QUIET, **CHOOSING)
    wiring.on([controls["lesson"].input], start_lesson, [controls["lesson"]], everything)
    wiring.on([model.input], switch_model, [model, choice], [choice, controls["steps"]])


def preferred_language(accepted: str) -> str:
    """From a header such as "zh-CN,zh;q=0.9,en;q=0.8", which browsers send with the favourite first."""
    codes = (entry.strip().lower()[:2] for entry in accepted.split(","))
    return next((code for code in codes if code in LANGUAGES), LANGUAGES[0])
