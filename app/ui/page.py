"""The page's layout."""

import json

import gradio as gr

from ressdenet.pictures.decode import MAX_FILE_BYTES
from ressdenet.playground.points import REACH
from ressdenet.playground.training import ROUNDS
from ressdenet.views import painting
from ressdenet.views.language import LANGUAGES, translations

from ..frames.panels import STD_RAMP_CSS
from ..state.catalogue import Catalogue
from ..state.lessons import LESSONS
from ..state.view_state import BRUSH_GRID, MOST_ADDED
from .controls import add_controls
from .sources import add_sources
from .templates import PLOTLY_ROUTE, Templates


def lay_out(catalogue: Catalogue, edition: str) -> None:
    templates = Templates(edition)
    lessons = [
        {"number": number, "title": each.title, "question": each.question, "answer": each.answer}
        for number, each in LESSONS.items()
    ]
    templates.html("header", elem_id="masthead", lessons=lessons)
    with gr.Row(elem_id="workspace"):
        with gr.Column(elem_id="controls", min_width=0):
            with gr.Column(elem_classes="card", min_width=0):
                templates.html("heading", elem_classes="heading", number=1, words="Pick a model and picture")
                add_sources(catalogue, templates)
            with gr.Column(elem_classes="card", min_width=0):
                templates.html("heading", elem_classes="heading", number=2, words="Damage it")
                add_controls(templates)
        templates.html(
            "result",
            head=f'<script src="{PLOTLY_ROUTE}"></script>',
            elem_id="result",
            ramp=STD_RAMP_CSS,
            ticks=painting.STD_TICKS,
            grid=BRUSH_GRID,
            reach=REACH,
            rounds=ROUNDS,
            mostAdded=MOST_ADDED,
        )

    templates.html("camera", elem_id="camera")

    # The translations come with the page, so that it can report a lost connection in the visitor's language.
    settings = {
        "components": list(templates.updated.values()),
        "translations": {code: translations(code) for code in LANGUAGES},
        "mostBytes": MAX_FILE_BYTES,
    }
    notices = templates.html("notices", elem_id="notices", settings=json.dumps(settings, ensure_ascii=False))
    updates = f"async () => (await {templates.main}).componentUpdates()"
    notices.input(None, None, list(templates.updated), js=updates, trigger_mode="multiple")
    # Gradio puts a control's first value back when it draws it afresh, as when a fold opens.
    changes = [component.change for component, roles in templates.updated.items() if roles["control"]]
    show = f"() => {{ {templates.main}.then((main) => main.showControls()); }}"
    gr.on(changes, None, js=show, trigger_mode="multiple")
