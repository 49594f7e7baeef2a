"""The Play tab: trajectories on a map of the classes, and the histogram after each solver step."""

from typing import Any

import numpy as np

from ressdenet import Prediction
from ressdenet.views import marks
from ressdenet.views.language import Language

from . import charts
from .figures import rounded


def playback(prediction: Prediction, t: Language) -> dict[str, Any]:
    """The classes stand on a circle, and each pulls a trajectory towards itself by its probability."""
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
        "steps": [{"clock": clock(n), "histogram": charts.histogram(prediction, t, n)} for n in range(steps + 1)],
    }
