"""Step 1 of the page: the model, and the tabs that a picture comes from."""

import gradio as gr

from ressdenet.phrases import Phrase

from ..frames.teach import CLASSES, LONGEST_NAME, PICTURES
from ..state.catalogue import Catalogue
from ..state.view_state import TAUGHT
from .controls import add_slider
from .templates import Templates


def add_sources(catalogue: Catalogue, templates: Templates) -> None:
    titles = [(model.card.title, name) for name, model in catalogue.models.items()]
    titles.append((Phrase("Your classes").template, TAUGHT))
    worded = [TAUGHT, *(name for name, offer in catalogue.offers.items() if offer.is_bundled)]
    model = gr.Radio(
        titles,
        value=catalogue.opening_model,
        label="Model",
        show_label=False,
        interactive=True,
        container=False,
        elem_id="model",
    )
    templates.follows(model, control="model", choices=[(title, name, name in worded) for title, name in titles])
    templates.html(
        "teach", elem_id="teach", classes=CLASSES[-1], fewest=PICTURES[0], most=PICTURES[-1], longest=LONGEST_NAME
    )
    with gr.Tabs(elem_id="sources", overflow_behavior="wrap"):
        with templates.follows(gr.Tab("Gallery", id="gallery")):
            templates.html("tiles", elem_id="gallery", part="gallery")
        with templates.follows(gr.Tab("Upload", id="upload")):
            templates.html("upload", elem_id="upload")  # not gr.File or gr.Image, which keep the file on the server
            add_slider(templates, "known_noise", 0.01)
        with templates.follows(gr.Tab("Draw", id="drawing")):
            templates.html("pad", elem_id="pad")
        if catalogue.test_sizes:
            with templates.follows(gr.Tab("Test set", id="test-set")):
                templates.html("tiles", elem_id="test-set", part="test-set")
                pager = gr.Slider(1, 2, 1, step=1, label="Page", buttons=[], elem_id="test-page", interactive=True)
                templates.follows(pager, control="test-page")
