"""The Animate tab: trajectories on a map of the classes, and the histogram after each solver step."""

from typing import Any

import numpy as np

from ressdenet import Prediction
from ressdenet.views import marks

from .answer import histogram
from .figures import rounded
from .scene import Scene


def draw(scene: Scene, prediction: Prediction) -> dict[str, Any]:
    """The classes stand on a circle, and each pulls a trajectory towards itself by its probability."""
    t = scene.t
    shown, lines = marks.shown_classes(prediction), marks.lines(prediction)
    angles = 2 * np.pi * np.arange(len(shown)) / len(shown)
    places = np.stack([np.sin(angles), -np.cos(angles)], 1)  # clockwise from the top
    steps = prediction.paths.shape[1] - 1

    def clock(step: int) -> str:
        return t("Step {step} of {steps}, t = {time}", step=step, steps=steps, time=f"{step / max(1, steps):.2f}")

    return {
        "classes": [
            {"name": marks.short_name(prediction, index, t, 11), "place": place}
            for index, place in zip(shown, rounded(places), strict=True)
        ],
        "lines": {colour: rounded(paths[..., shown] @ places) for colour, paths in lines.items()},
        "steps": [{"clock": clock(n), "histogram": histogram(prediction, t, n)} for n in range(steps + 1)],
    }
