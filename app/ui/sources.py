"""Step 1 of the page: the model, and the tabs that a picture comes from."""

import gradio as gr

from ..state.catalogue import Catalogue
from .templates import Templates


def add_sources(catalogue: Catalogue, templates: Templates) -> None:
    titles = [(model.card.title, name) for name, model in catalogue.models.items()]
    model = gr.Radio(
        titles,
        value=catalogue.opening_model,
        label="Model",
        show_label=False,
        interactive=True,
        container=False,
        elem_id="model",
    )
    templates.follows(model, control="model")
    with gr.Tabs(elem_id="sources", overflow_behavior="wrap"):
        with templates.follows(gr.Tab("Gallery", id="gallery")):
            templates.html("tiles", elem_id="gallery", part="gallery")
        with templates.follows(gr.Tab("Upload", id="upload")):
            templates.html("upload", elem_id="upload")  # not gr.File or gr.Image, which keep the file on the server
        with templates.follows(gr.Tab("Draw", id="drawing")):
            templates.html("pad", elem_id="pad")
        if catalogue.test_sets:
            with templates.follows(gr.Tab("Test set", id="test-set")):
                templates.html("tiles", elem_id="test-set", part="test-set")
                pager = gr.Slider(1, 2, 1, step=1, label="Page", buttons=[], elem_id="test-page", interactive=True)
                templates.follows(pager, control="test-page")
