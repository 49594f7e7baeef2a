"""Step 1 of the page: the model, and the tabs that a picture comes from."""

from typing import Any

import gradio as gr

from ressdenet import InputError
from ressdenet.views.language import ENGLISH, Language

from .choice import Choice, model_named
from .events import Wiring, warn
from .gallery import Shelf, show_tiles, tile_grid
from .own_picture import Upload, from_crop, from_drawing, from_upload, paste_box, upload_box
from .parts import part


def add_sources(shelf: Shelf, first_model: str, choice: gr.State, wiring: Wiring) -> gr.Radio:
    """Lay out the controls that set `choice`, and return the one that names the model."""
    models = shelf.models
    titles = [(model.card.title, name) for name, model in models.items()]
    model = gr.Radio(titles, value=first_model, label="Model", show_label=False, container=False, elem_id="model")
    wiring.translated(model)
    with gr.Tabs(elem_id="sources"):
        with wiring.translated(gr.Tab("Gallery")):
            gallery = tile_grid(shelf.galleries[first_model], ENGLISH, "gallery")
        with wiring.translated(gr.Tab("Upload")):
            upload, cropper = upload_box()
        with wiring.translated(gr.Tab("Draw")):
            pad = part("pad", "pen", "pad", elem_id="pad")  # its value is the drawing as a PNG data URL, or empty
        grids = [gallery]
        if shelf.test_sets:
            with wiring.translated(gr.Tab("Test set")):
                grids.append(_add_test_set_browser(shelf, first_model, model, wiring))
    pasted, last_upload = paste_box(), gr.State()

    def show_gallery(name: str, t: Language) -> dict[str, Any]:
        model_named(name, models)
        return show_tiles(shelf.galleries[name], t)

    def take_upload(file: Upload | None, t: Language) -> tuple[Any, ...]:
        """The box is emptied either way, ready for the next file."""
        try:
            if file:
                return *from_upload(file, models), file, None
        except InputError as error:
            warn(error, t)
        return gr.skip(), gr.skip(), gr.skip(), None

    def take_crop(file: Upload | None, edges: str, _: Language) -> Choice:
        return from_crop(file, edges, models)

    def take_drawing(data_url: str, _: Language) -> Choice:
        return from_drawing(data_url, models)

    def take_tile(key: str, _: Language) -> Choice:
        return shelf.choose(key)

    wiring.on([model.change, wiring.language.change], show_gallery, [model], gallery)
    for box in (upload, pasted):
        wiring.on([box.upload], take_upload, [box], [choice, cropper, last_upload, box])
    wiring.on([cropper.input], take_crop, [last_upload, cropper], choice)
    wiring.on([pad.input], take_drawing, [pad], choice)
    for grid in grids:
        wiring.on([grid.input], take_tile, [grid], choice)
    return model


def _add_test_set_browser(shelf: Shelf, first_model: str, model: gr.Radio, wiring: Wiring) -> gr.HTML:
    grid = tile_grid(shelf.test_page(first_model, 1), ENGLISH, "test-set")
    pages = max(shelf.page_count(name) for name in shelf.models)
    page = wiring.translated(gr.Slider(1, max(pages, 2), 1, step=1, label="Page", buttons=[], elem_id="test-page"))

    def turn_page(name: str, number: object, t: Language) -> dict[str, Any]:
        model_named(name, shelf.models)
        return show_tiles(shelf.test_page(name, number), t) if isinstance(number, int) else gr.skip()

    wiring.on([page.change, model.change, wiring.language.change], turn_page, [model, page], grid)
    return grid
