"""The range of each number that a visitor can type."""

import math
from functools import cache
from typing import NamedTuple

from ressdenet.phrases import Phrase
from ressdenet.settings import (
    MAX_DIFFUSION,
    MAX_SEED,
    MAX_SOLVER_STEPS,
    MAX_STEPS_IN_ALL,
    MAX_TRAINED_NOISE,
    MAX_TRAJECTORIES,
)

from .view_state import MOST_BLUR, MOST_ROTATION


class Limit(NamedTuple):
    title: Phrase
    low: float
    high: float
    decimals: int

    def nearest(self, value: float) -> float:
        return round(min(max(value, self.low), self.high), self.decimals or None)


@cache
def limits(trajectories: int = 1) -> dict[str, Limit]:
    """By the view state's names. Many trajectories leave room for fewer steps."""
    return {
        "missing": Limit(Phrase("Missing pixels (%)"), 0, 100, 6),
        "noise": Limit(Phrase("Noise (σ)"), 0, MAX_TRAINED_NOISE, 6),
        "known_noise": Limit(Phrase("Noise already there (σ)"), 0, MAX_TRAINED_NOISE, 6),
        "rotation": Limit(Phrase("Rotation (degrees)"), -MOST_ROTATION, MOST_ROTATION, 6),
        "blur": Limit(Phrase("Blur (pixels)"), 0, MOST_BLUR, 6),
        "trajectories": Limit(Phrase("Trajectories"), 1, MAX_TRAJECTORIES, 0),
        "seed": Limit(Phrase("Seed"), 0, MAX_SEED, 0),
        "diffusion": Limit(Phrase("Diffusion × (0 is an ODE)"), 0, MAX_DIFFUSION, 6),
        "steps": Limit(Phrase("Solver steps"), 1, min(MAX_SOLVER_STEPS, MAX_STEPS_IN_ALL // trajectories), 0),
        "threshold": Limit(Phrase("Flag above"), 0, 1, 2),
    }


def within_limits(values: dict[str, object]) -> tuple[dict[str, object], list[Phrase]]:
    """Each number at the nearest value that it may have, and a notice for each that was out of range."""
    allowed, notices, trajectories = dict(values), [], 1
    for name in limits():
        value, limit = values.get(name), limits(trajectories)[name]
        if isinstance(value, bool) or not isinstance(value, int | float) or not -math.inf < value < math.inf:
            continue
        allowed[name] = nearest = limit.nearest(value)
        if name == "trajectories":
            trajectories = int(nearest)
        if not limit.low <= value <= limit.high:
            notices.append(
                Phrase(
                    "{name}: the range is {low} to {high}, so it is now {value}.",
                    name=limit.title,
                    low=limit.low,
                    high=limit.high,
                    value=nearest,
                )
            )
    return allowed, notices
