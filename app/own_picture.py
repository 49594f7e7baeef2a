"""A visitor's own picture: uploaded, pasted or drawn."""

import base64
import json
from pathlib import Path
from typing import Any

import gradio as gr

from ressdenet import InputError
from ressdenet.pictures import decode_picture, open_picture, scaled_size
from ressdenet.settings import checked_crop

from .choice import Caption, Choice, Models, choose
from .panels import data_url
from .parts import part, unseen
from .uploads import STATED_MINUTES, is_upload

PREVIEW_SIDE = 360
Upload = dict[str, Any]  # Gradio's FileData, whose path the guards have checked to be an upload


def upload_box() -> tuple[gr.File, gr.HTML]:
    """The box, and the cropper, whose value is "left,top,right,bottom".

    Not gr.Image, which decodes the file before we can, and flattens transparency.
    """
    box = gr.File(label="Picture", show_label=False, elem_id="upload")
    cropper = part("crop", "crop", elem_id="crop", upload="{}")
    part("upload", minutes=STATED_MINUTES)
    return box, cropper


def paste_box() -> gr.File:
    """An unseen upload box for pasted pictures. The visible one exists only once its tab has been opened."""
    with gr.Column(elem_id="paste"):
        unseen("paste")
        return gr.File(label="Pasted picture")


def name_of(upload: Upload) -> str:
    return upload.get("orig_name") or Path(upload["path"]).name


def from_upload(upload: Upload, models: Models) -> tuple[Choice, dict[str, Any]]:
    """The choice, and the cropper's update."""
    picture = open_picture(upload["path"])
    choice = choose(picture, models, Caption("Your picture · {name}", texts={"name": name_of(upload)}))
    preview = data_url(picture.resize(scaled_size(picture.size, PREVIEW_SIDE), reducing_gap=2), "JPEG")
    return choice, gr.update(upload=json.dumps({"source": preview, "identity": choice.identity}))


def from_crop(upload: Upload | None, edges: str, models: Models) -> Choice:
    """The file is read again, so that a small crop keeps its detail and the session need not hold the picture."""
    if upload is None or not is_upload(upload["path"]):
        raise InputError("The server has deleted this picture: upload it again to crop it.")
    try:
        numbers = [float(edge) for edge in edges.split(",")]
    except (AttributeError, ValueError):
        numbers = []
    crop = checked_crop(numbers)
    whole = crop == (0, 0, 1, 1)
    caption = Caption(
        "Your picture · {name}" if whole else "Your picture, cropped · {name}", texts={"name": name_of(upload)}
    )
    return choose(open_picture(upload["path"], crop), models, caption)


def from_drawing(drawing: str, models: Models) -> Choice:
    if not drawing:
        return Choice({}, Caption("The pad is empty."))
    try:
        content = base64.b64decode(drawing.removeprefix("data:image/png;base64,"), validate=True)
    except (AttributeError, ValueError) as error:
        raise InputError("The drawing is not a PNG picture.") from error
    return choose(decode_picture(content), models, Caption("Your drawing"))
