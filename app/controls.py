"""Step 2 of the page: how the picture is damaged, and how the SDE is sampled."""

import secrets
from typing import Any

import gradio as gr

from ressdenet.settings import MAX_DIFFUSION, MAX_SEED, MAX_SOLVER_STEPS, MAX_TRAJECTORIES

from .events import QUIET, Wiring
from .parts import part, unseen
from .setup import MAX_NOISE, Setup

SHORT_SEEDS = 100_000  # easy to read out to a class


def add_controls(opening: Setup, wiring: Wiring) -> dict[str, Any]:
    """By their names in `Setup`."""
    controls: dict[str, Any] = {}

    def add(name: str, kind: Any, **options: Any) -> None:
        controls[name] = wiring.translated(kind(value=getattr(opening, name), elem_id=name, min_width=0, **options))

    def slider(name: str, label: str, low: float, high: float, step: float) -> None:
        add(name, gr.Slider, label=label, minimum=low, maximum=high, step=step, buttons=[])

    slider("missing", "Missing pixels (%)", 0, 100, 1)
    slider("noise", "Noise (σ)", 0, MAX_NOISE, 0.01)
    with gr.Row(elem_id="switches"):
        add("repair", gr.Checkbox, label="Repair", container=False)
        new_draw = wiring.translated(gr.Button("New random draw", size="sm", min_width=0, scale=2), "value")
    with wiring.translated(gr.Accordion("Erase a pattern, or by hand", open=False, elem_id="erasing")):
        part("erasers")
    with wiring.translated(gr.Accordion("Trajectories, seed and solver", open=False, elem_id="sampling")):
        with gr.Row():
            add("trajectories", gr.Number, label="Trajectories", minimum=1, maximum=MAX_TRAJECTORIES)
            add("seed", gr.Number, label="Seed", minimum=0, maximum=MAX_SEED)
        slider("diffusion", "Diffusion × (0 is an ODE)", 0, MAX_DIFFUSION, 0.1)
        slider("steps", "Solver steps", 1, MAX_SOLVER_STEPS, 1)

    unseen("unfolding")
    new_draw.click(lambda: secrets.randbelow(SHORT_SEEDS), None, controls["seed"], **QUIET)
    return controls
