"""A visitor's own picture: uploaded, pasted or drawn."""

import base64
from pathlib import Path
from typing import Any

import gradio as gr

from ressdenet import InputError
from ressdenet.pictures import decode_picture, open_picture

from .choice import Choice, Models, choose
from .style import static

UPLOAD_LIFE_SECONDS = 600
Upload = dict[str, Any]  # Gradio's FileData, whose path Gradio has checked to be an upload


def upload_box() -> gr.File:
    """Not gr.Image, which decodes the file before we can, and flattens transparency."""
    box = gr.File(label="Picture", show_label=False, elem_id="upload")
    minutes = 2 * UPLOAD_LIFE_SECONDS // 60  # the sweep that deletes them runs once a lifetime
    gr.HTML(html_template=static("upload.html"), js_on_load=None, apply_default_css=False, minutes=minutes)
    return box


def paste_box() -> gr.File:
    """An unseen upload box for pasted pictures. The visible one exists only once its tab has been opened."""
    with gr.Column(elem_id="paste"):
        gr.HTML(js_on_load=static("paste.js"))
        return gr.File(label="Pasted picture")


def drawing_pad() -> gr.HTML:
    """Its value is the drawing as a PNG data URL, or empty."""
    return gr.HTML(
        "", html_template=static("pad.html"), js_on_load=static("pad.js"), apply_default_css=False, elem_id="pad"
    )


def name_of(upload: Upload) -> str:
    return upload.get("orig_name") or Path(upload["path"]).name


def from_upload(upload: Upload, models: Models) -> Choice:
    return choose(open_picture(upload["path"]), models, f"Your picture · {name_of(upload)}")


def from_drawing(data_url: str, models: Models) -> Choice:
    if not data_url:
        return Choice({}, "The pad is empty.")
    try:
        content = base64.b64decode(data_url.removeprefix("data:image/png;base64,"), validate=True)
    except (AttributeError, ValueError) as error:
        raise InputError("The drawing is not a PNG picture.") from error
    return choose(decode_picture(content), models, "Your drawing")
