"""The /predict endpoint. Its arguments and their defaults are read from `Model.predict`."""

import html
from collections.abc import Callable
from inspect import Parameter, Signature, signature
from typing import Any

import gradio as gr

from ressdenet import InputError, Model
from ressdenet.pictures.decode import decode_picture
from ressdenet.settings import checked_crop

from ..state.catalogue import Catalogue
from ..state.view_state import checked_choice

USUAL_MODEL = "mnist"
_, _, *OPTIONS = signature(Model.predict).parameters.values()  # after self and image


def add_predict_endpoint(catalogue: Catalogue, take_upload: Callable[[object], bytes]) -> None:
    def predict(image: Any, model: Any, *values: Any) -> dict[str, Any]:
        """Hide a share of a picture's pixels, repair it and classify it."""
        file = image if isinstance(image, dict) else {}
        options = {option.name: value for option, value in zip(OPTIONS, values, strict=True)}
        try:
            content = take_upload(file.get("path"))
            if not isinstance(options["mask"], list | None):  # the library would read a string as a path
                raise InputError("The mask must have the shape of a picture, as a list of rows.")
            crop = None if options["mask"] else checked_crop(options.pop("crop"))  # a mask may be of the whole picture
            picture = decode_picture(content, crop, full_size=bool(options["mask"]))
            prediction = catalogue.models[checked_choice("model", model, catalogue.models)].predict(picture, **options)
        except InputError as error:  # Gradio's clients show it as HTML, and it may quote the caller
            raise gr.Error(html.escape(str(error), quote=False), print_exception=False) from error
        return {"file": str(file.get("orig_name") or ""), **prediction.to_dict()}

    defaults = {"image": Parameter.empty, "model": USUAL_MODEL, **{option.name: option.default for option in OPTIONS}}
    parameters = [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=usual) for name, usual in defaults.items()]
    predict.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    inputs = [
        gr.File(label="image", visible=False),
        gr.Radio(list(catalogue.models), value=USUAL_MODEL, label="model", visible=False),
        *map(_component, OPTIONS),
    ]
    output = gr.JSON(label="prediction", visible=False)
    gr.Button(visible=False).click(predict, inputs, output, api_name="predict", concurrency_limit=2)


def _component(option: Parameter) -> gr.components.Component:
    """It only describes the argument to clients: the library checks the value."""
    kinds = {bool: gr.Checkbox, float: gr.Number, int: gr.Number, int | None: gr.Number}
    return kinds.get(option.annotation, gr.JSON)(option.default, label=option.name, visible=False)
