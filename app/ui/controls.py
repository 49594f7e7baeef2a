"""Step 2 of the page: how the picture is damaged, and how the SDE is sampled.

A component's `elem_id` is its field in the view state.
"""

from functools import partial
from typing import Any

import gradio as gr

from ressdenet.settings import MAX_STEPS_IN_ALL

from ..state.limits import limits
from ..state.view_state import ViewState
from .templates import Templates

# Gradio would disable a control that no event of its own reads.
COMMON: dict[str, Any] = {"interactive": True, "min_width": 0}


def add_slider(templates: Templates, name: str, step: float) -> None:
    _add_number(templates, gr.Slider, name, step=step, buttons=[])


def _add_number(templates: Templates, kind: Any, name: str, **options: Any) -> None:
    title, low, high, _ = limits()[name]
    value = low if (usual := getattr(ViewState, name)) is None else usual
    component = kind(value=value, label=title.template, minimum=low, maximum=high, elem_id=name, **COMMON, **options)
    templates.follows(component, control=name)


def add_controls(templates: Templates) -> None:
    slider = partial(add_slider, templates)

    def box(name: str) -> None:
        _add_number(templates, gr.Number, name, info=f"{limits()[name].low} – {limits()[name].high:,}")

    slider("missing", 1)
    slider("noise", 0.01)
    with gr.Row(elem_id="switches"):
        repair = gr.Checkbox(ViewState.repair, label="Repair", container=False, elem_id="repair", **COMMON)
        templates.follows(repair, control="repair")
        templates.follows(gr.Button("New random draw", size="sm", min_width=0, scale=2, elem_id="new-draw"), "value")
    with templates.follows(gr.Accordion("Turn or blur it", open=False, elem_id="shifting")):
        slider("rotation", 1)
        slider("blur", 0.1)
    with templates.follows(gr.Accordion("Erase a pattern, or by hand", open=False, elem_id="erasing")):
        templates.html("erasers")
    with templates.follows(gr.Accordion("Trajectories, seed and solver", open=False, elem_id="sampling")):
        with gr.Row():
            box("trajectories")
            box("seed")
        slider("diffusion", 0.1)
        slider("steps", 1)
        templates.html("steps", most=MAX_STEPS_IN_ALL)
