"""The events that follow the controls: a frame at once, and the slower work once they rest."""

from collections.abc import Callable, Mapping
from typing import Any

import gradio as gr

from ressdenet import InputError
from ressdenet.views.language import Language

from .downloads import download, start_artist
from .events import PREDICTING, QUIET, RESTING, SLOW, Wiring
from .parts import relay, unseen
from .result import Views, second_opinion
from .scene import Scene


def wire_result(view: gr.HTML, views: Views, controls: Mapping[str, Any], wiring: Wiring) -> None:
    inputs = [control for control in controls.values() if control is not wiring.language]
    wanted, delivery = relay("download", ""), unseen("delivery")

    def scene_of(*values: Any) -> Scene:
        return Scene.read(views.shelf.models, *values[:-1], values[-1].code)

    def redraw(*values: Any) -> str | dict[str, Any]:
        if None in values:  # a field that is being typed in
            return gr.skip()
        return views.frame(scene_of(*values))

    def later(prop: str, work: Callable[[Scene], str]) -> Callable[..., dict[str, Any]]:
        def handler(*values: Any) -> dict[str, Any]:
            try:
                return gr.update() | {prop: work(scene_of(*values))}
            except InputError:  # `redraw` has already said what is wrong
                return gr.skip()

        handler.__name__ = prop
        return handler

    def deliver(kind: Any, *values: Any) -> str:
        return download(scene_of(*values), kind)

    def warm_up(_: Language) -> None:
        start_artist()

    # A model's change always brings a new choice, and a frame before that would pair it with the old picture.
    triggers = [control.change for name, control in controls.items() if name != "model"]
    wiring.on(triggers, redraw, inputs, view, PREDICTING)
    wiring.on([view.rest], later("opinion", second_opinion), inputs, view, RESTING)
    wiring.on([view.wonder], later("detail", views.detail), inputs, view, SLOW)
    wiring.on([wanted.input], deliver, [wanted, *inputs], delivery, SLOW | {"trigger_mode": "multiple"})
    wiring.on([relay("sharing", "").input], warm_up, [], None)
    delivery.saved(lambda: "", None, delivery, **QUIET)  # or the session would keep the file
