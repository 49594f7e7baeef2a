"""Step 2 of the page: how the picture is damaged, and how the SDE is sampled."""

import secrets
from typing import Any

import gradio as gr

from ressdenet.settings import MAX_SEED, MAX_TRAJECTORIES, Settings, checked_number

from .events import QUIET

OPENING = Settings(missing_rate=0.7)
MAX_NOISE = 0.3  # the most that the ConvCNP trained on
SHORT_SEEDS = 100_000  # easy to read out to a class


def add_controls() -> list[Any]:
    """The controls, in the order of `read_controls`."""
    missing = gr.Slider(
        0, 100, round(100 * OPENING.missing_rate), step=1, label="Missing pixels (%)", buttons=[], elem_id="missing"
    )
    noise = gr.Slider(0, MAX_NOISE, OPENING.noise, step=0.01, label="Noise (σ)", buttons=[], elem_id="noise")
    with gr.Row(elem_id="switches"):
        repair = gr.Checkbox(OPENING.repair, label="Repair", container=False, min_width=0, elem_id="repair")
        new_draw = gr.Button("New random draw", size="sm", min_width=0, scale=2)
    with gr.Accordion("Trajectories and seed", open=False, elem_id="sampling"), gr.Row():
        trajectories = gr.Number(
            OPENING.trajectories, label="Trajectories", minimum=1, maximum=MAX_TRAJECTORIES, min_width=0
        )
        seed = gr.Number(OPENING.seed, label="Seed", minimum=0, maximum=MAX_SEED, min_width=0)

    new_draw.click(lambda: secrets.randbelow(SHORT_SEEDS), None, seed, **QUIET)
    return [missing, noise, repair, trajectories, seed]


def read_controls(missing_percent: Any, noise: Any, repair: Any, trajectories: Any, seed: Any) -> Settings:
    return Settings(
        checked_number("Missing pixels (%)", missing_percent, 0, 100) / 100,
        checked_number("The noise level", noise, 0, MAX_NOISE),
        repair,
        trajectories,
        seed,
    )
