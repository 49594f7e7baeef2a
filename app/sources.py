"""Step 1 of the page: the model, and the tabs that a picture comes from."""

from dataclasses import replace
from typing import Any

import gradio as gr

from .choice import Choice
from .events import CHOOSING, QUIET, model_named, reporting_errors
from .gallery import Shelf, show_tiles, tile_grid
from .own_picture import Upload, drawing_pad, from_crop, from_drawing, from_upload, paste_box, upload_box


def add_sources(shelf: Shelf, first_model: str, choice: gr.State) -> gr.Radio:
    """Lay out the controls that set `choice`, and return the one that names the model."""
    models = shelf.models
    titles = [(model.card.title, name) for name, model in models.items()]
    model = gr.Radio(titles, value=first_model, label="Model", show_label=False, container=False, elem_id="model")
    with gr.Tabs(elem_id="sources"):
        with gr.Tab("Gallery"):
            gallery = tile_grid(shelf.galleries[first_model], "gallery")
        with gr.Tab("Upload"):
            upload, cropper = upload_box()
        with gr.Tab("Draw"):
            pad = drawing_pad()
        grids = [gallery]
        if shelf.test_sets:
            with gr.Tab("Test set"):
                grids.append(_add_test_set_browser(shelf, first_model, model))
    pasted, last_upload = paste_box(), gr.State()

    def switch_model(name: str, current: Choice) -> tuple[dict[str, Any], Choice]:
        """A visitor's own picture stays. The choice is always a new one, because its change is what redraws."""
        model_named(name, models)
        tiles = shelf.galleries[name]
        return show_tiles(tiles), replace(current) if current.tile is None else shelf.choose(tiles[0].key)

    def take_upload(file: Upload | None) -> tuple[Any, ...]:
        """The box is emptied either way, ready for the next file."""
        read = file and reporting_errors(from_upload, title="Cannot use that file")(file, models)
        return (*read, file, None) if isinstance(read, tuple) else (gr.skip(), gr.skip(), gr.skip(), None)

    def take_crop(file: Upload | None, edges: str) -> Choice:
        return from_crop(file, edges, models)

    def take_drawing(data_url: str) -> Choice:
        return from_drawing(data_url, models)

    model.change(reporting_errors(switch_model), [model, choice], [gallery, choice], **QUIET, **CHOOSING)
    for box in (upload, pasted):
        box.upload(take_upload, box, [choice, cropper, last_upload, box], **QUIET, **CHOOSING)
    cropper.input(reporting_errors(take_crop), [last_upload, cropper], choice, **QUIET, **CHOOSING)
    pad.input(reporting_errors(take_drawing), pad, choice, **QUIET, **CHOOSING)
    for grid in grids:
        grid.input(reporting_errors(shelf.choose), grid, choice, **QUIET, **CHOOSING)
    return model


def _add_test_set_browser(shelf: Shelf, first_model: str, model: gr.Radio) -> gr.HTML:
    grid = tile_grid(shelf.test_page(first_model, 1), "test-set")
    pages = max(shelf.page_count(name) for name in shelf.models)
    page = gr.Slider(1, max(pages, 2), value=1, step=1, label="Page", buttons=[], elem_id="test-page")

    def turn_page(name: str, number: object) -> dict[str, Any]:
        model_named(name, shelf.models)
        return show_tiles(shelf.test_page(name, number)) if isinstance(number, int) else gr.skip()

    gr.on([page.change, model.change], reporting_errors(turn_page), [model, page], grid, **QUIET, **CHOOSING)
    return grid
