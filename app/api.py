"""The /predict endpoint."""

from typing import Any

import gradio as gr

from ressdenet import InputError

from .choice import Models
from .events import PREDICTING, as_toast, model_named
from .own_picture import Upload, name_of


def add_predict_endpoint(models: Models) -> None:
    def predict(image: Upload | None, model: str = "mnist", missing_rate: float = 0.0) -> dict[str, Any]:
        """Hide a share of a picture's pixels, repair it and classify it."""
        try:
            if image is None:
                raise InputError("No picture was sent.")
            prediction = model_named(model, models).predict(image["path"], missing_rate)
        except InputError as error:
            raise gr.Error(as_toast(error), print_exception=False) from error
        return {"file": name_of(image), **prediction.to_dict()}

    inputs = [
        gr.File(label="image", visible=False),
        gr.Radio(list(models), value="mnist", label="model", visible=False),
        gr.Number(0.0, label="missing_rate", visible=False),
    ]
    output = gr.JSON(label="prediction", visible=False)
    gr.on([gr.Button(visible=False).click], predict, inputs, output, api_name="predict", preprocess=False, **PREDICTING)
