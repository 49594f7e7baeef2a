"""The page: its layout, and the one live event that redraws the result."""

from collections.abc import Mapping
from typing import Any

import gradio as gr

from ressdenet import InputError
from ressdenet.datasets import Dataset

from .api import add_predict_endpoint
from .choice import Choice, Models
from .controls import OPENING, add_controls, read_controls
from .events import PREDICTING, QUIET, model_named, reporting_errors
from .gallery import Shelf
from .guards import GuardedBlocks
from .result import frame, result_view, second_opinion
from .sources import add_sources
from .style import static
from .uploads import LIFE_SECONDS, SWEEP_SECONDS

OPENING_TILES = {"mnist": 1}  # else the first


def build_page(models: Models, test_sets: Mapping[str, Dataset], opening_model: str) -> gr.Blocks:
    shelf = Shelf(models, test_sets)
    opening = shelf.choose(shelf.galleries[opening_model][OPENING_TILES.get(opening_model, 0)].key)

    def redraw(name: str, chosen: Choice, *values: Any) -> str | dict[str, Any]:
        if None in values:  # a field that is being typed in
            return gr.skip()
        return frame(model_named(name, models), chosen, read_controls(*values))

    def compare(name: str, chosen: Choice, *values: Any) -> dict[str, Any]:
        try:
            return gr.update(opinion=second_opinion(model_named(name, models), chosen, read_controls(*values)))
        except InputError:  # `redraw` has already said what is wrong
            return gr.skip()

    page = GuardedBlocks(
        title="ResSDE-Net",
        fill_width=True,
        analytics_enabled=False,
        delete_cache=(SWEEP_SECONDS, LIFE_SECONDS),
    )
    with page:
        choice = gr.State(opening)
        gr.HTML(static("header.html"), apply_default_css=False, js_on_load=None, elem_id="masthead")
        with gr.Row(elem_id="workspace"):
            with gr.Column(elem_id="controls", min_width=0):
                with gr.Column(elem_classes="card", min_width=0):
                    _heading(1, "Pick a model and picture")
                    model = add_sources(shelf, opening_model, choice)
                with gr.Column(elem_classes="card", min_width=0):
                    _heading(2, "Damage it")
                    controls = add_controls()
            # Computing the opening example here also warms the model up.
            view = result_view(models[opening_model], opening, OPENING)

        inputs = [model, choice, *controls]
        triggers = [choice.change, *(control.change for control in controls)]
        gr.on(triggers, reporting_errors(redraw), inputs, view, **QUIET, **PREDICTING)
        view.rest(compare, inputs, view, **QUIET, **PREDICTING)
        add_predict_endpoint(models)
    return page


def _heading(step: int, text: str) -> None:
    gr.HTML(f'<h2><span class="step">{step}</span>{text}</h2>', apply_default_css=False, js_on_load=None)
