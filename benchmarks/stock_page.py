"""The yardstick: the page's four pictures and three charts through stock gr.Image and gr.Plot."""

from typing import Any

import gradio as gr
import plotly.graph_objects as go
import torch

import ressdenet
from app.frames.answer import charts
from ressdenet.files import ASSETS
from ressdenet.pictures.prepare import prepare
from ressdenet.views import painting, sentences


def main() -> None:
    torch.set_num_threads(1)
    files = {"mnist": "mnist-00.png", "svhn": "plate-00.png", "cifar10": "cifar10-00.png"}
    models = {name: ressdenet.load(name) for name in files}
    pixels = {name: prepare(ASSETS / "gallery" / file, models[name].card) for name, file in files.items()}

    def redraw(name: str, percent: int) -> list[Any]:
        prediction = models[name].predict(pixels[name], percent / 100)
        figures = [go.Figure(figure).update_layout(meta=percent, height=220) for figure in charts(prediction).values()]
        return [sentences.describe(prediction)["sentence"], *painting.paint(prediction).values(), *figures]

    with gr.Blocks(analytics_enabled=False) as page:
        model = gr.Radio([(model.card.title, name) for name, model in models.items()], value="mnist", elem_id="model")
        missing = gr.Slider(0, 100, 70, step=1, elem_id="missing")
        sentence = gr.Markdown()
        with gr.Row():
            images = [gr.Image(height=140, elem_classes="panel") for _ in range(4)]
        with gr.Row():
            plots = [gr.Plot() for _ in range(3)]
        gr.on(
            [page.load, model.change, missing.change],
            redraw,
            [model, missing],
            [sentence, *images, *plots],
            trigger_mode="always_last",
            show_progress="hidden",
            concurrency_limit=2,  # as ours
        )
    page.launch(run_history=False)


if __name__ == "__main__":
    main()
