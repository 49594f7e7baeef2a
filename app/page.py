"""The page's layout. `live.py` keeps the result up to date, and `restoring.py` sets many controls at once."""

from collections.abc import Mapping
from dataclasses import fields

import gradio as gr

from ressdenet.datasets import Dataset
from ressdenet.views.language import ENGLISH

from .api import add_predict_endpoint
from .choice import Models
from .controls import add_controls
from .events import Wiring
from .gallery import Shelf
from .guards import GuardedBlocks
from .lessons import LESSONS
from .links import starting_point
from .live import wire_result
from .parts import dictionary, part, relay, unseen
from .restoring import wire_restoring
from .result import Views, result_view
from .scene import Scene
from .scores import Scores
from .setup import Setup
from .sources import add_sources
from .uploads import LIFE_SECONDS, SWEEP_SECONDS

RELAYED = ("pattern", "erased", "tab", "lesson", "lang")


def build_page(
    models: Models, test_sets: Mapping[str, Dataset], scores: Scores, opening_model: str, room_host: str = ""
) -> gr.Blocks:
    """`room_host` is this computer's address on the local network, for links that the teacher passes on."""
    shelf = Shelf(models, test_sets)
    opening, views = starting_point(shelf, opening_model), Views(shelf, scores)
    first = Scene(models[opening_model], shelf.choose(f"{opening_model}/{opening.picture}"), opening)
    lessons = [
        {"number": number, "title": each.title, "question": each.question, "answer": each.answer}
        for number, each in LESSONS.items()
    ]

    page = GuardedBlocks(
        title="ResSDE-Net",
        fill_width=True,
        analytics_enabled=False,
        delete_cache=(SWEEP_SECONDS, LIFE_SECONDS),
    )
    with page:
        controls = {name: relay(name, getattr(opening, name)) for name in RELAYED}
        wiring, words = Wiring(controls["lang"]), unseen("dictionary", dictionary(ENGLISH))
        choice = gr.State(first.choice)
        part("header", "header", elem_id="masthead", lessons=lessons, host=room_host)
        with gr.Row(elem_id="workspace"):
            with gr.Column(elem_id="controls", min_width=0):
                with gr.Column(elem_classes="card", min_width=0):
                    part("heading", number=1, words="Pick a model and picture")
                    model = add_sources(shelf, opening_model, choice, wiring)
                with gr.Column(elem_classes="card", min_width=0):
                    part("heading", number=2, words="Damage it")
                    damage = add_controls(opening, wiring)
            view = result_view(views, first)  # computing the opening example also warms the model up

        by_name = {"model": model, "picture": choice, **damage, **controls}
        in_order = {entry.name: by_name[entry.name] for entry in fields(Setup)}
        wire_result(view, views, in_order, wiring)
        wire_restoring(page, shelf, opening, in_order, wiring)
        wiring.follow_the_language(words, dictionary)
        add_predict_endpoint(models)
    return page
