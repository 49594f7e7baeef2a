"""The /predict endpoint."""

from typing import Any

import gradio as gr

from ressdenet import InputError
from ressdenet.settings import DEFAULT_TRAJECTORIES

from .choice import Models, model_named
from .events import PREDICTING, as_toast
from .own_picture import Upload, name_of


def add_predict_endpoint(models: Models) -> None:
    def predict(
        image: Upload | None,
        model: str = "mnist",
        missing_rate: float = 0.0,
        noise: float = 0.0,
        mask: Any = None,
        repair: bool = True,
        trajectories: int = DEFAULT_TRAJECTORIES,
        seed: int = 0,
        crop: Any = None,
        diffusion: float = 1.0,
        solver_steps: int | None = None,
    ) -> dict[str, Any]:
        """Hide a share of a picture's pixels, repair it and classify it."""
        try:
            if image is None:
                raise InputError("No picture was sent.")
            prediction = model_named(model, models).predict(
                image["path"], missing_rate, noise, mask, repair, trajectories, seed, crop, diffusion, solver_steps
            )
        except InputError as error:
            raise gr.Error(as_toast(error), print_exception=False) from error
        return {"file": name_of(image), **prediction.to_dict()}

    inputs = [
        gr.File(label="image", visible=False),
        gr.Radio(list(models), value="mnist", label="model", visible=False),
        gr.Number(0.0, label="missing_rate", visible=False),
        gr.Number(0.0, label="noise", visible=False),
        gr.JSON(label="mask", visible=False),
        gr.Checkbox(True, label="repair", visible=False),
        gr.Number(DEFAULT_TRAJECTORIES, label="trajectories", precision=0, visible=False),
        gr.Number(0, label="seed", precision=0, visible=False),
        gr.JSON(label="crop", visible=False),
        gr.Number(1.0, label="diffusion", visible=False),
        gr.Number(None, label="solver_steps", precision=0, visible=False),
    ]
    output = gr.JSON(label="prediction", visible=False)
    gr.on([gr.Button(visible=False).click], predict, inputs, output, api_name="predict", preprocess=False, **PREDICTING)
