"""A prediction's settings, checked once for the library, the command line and the page."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .card import Calibration, NoiseRule
from .errors import InputError
from .phrases import Phrase

MAX_TRAINED_NOISE = 0.3  # the most that training adds, and so the most that the page offers
MAX_ROTATION, MAX_BLUR = 360, 32  # in degrees and in pixels
MAX_TRAJECTORIES = 1024
MAX_DIFFUSION = 10
MAX_SOLVER_STEPS = 64
MAX_STEPS_IN_ALL = 16_384  # trajectories times solver steps
MAX_SEED = 2**32 - 1  # PyTorch's CPU generator ignores higher bits

# For each kind of damage, by its setting: the levels that a sweep visits. They lie close where answers change.
SWEEPS: dict[str, tuple[float, ...]] = {
    "missing_rate": (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.88, 0.9, 0.95, 1.0),
    "noise": tuple(fortieths / 40 for fortieths in range(13)),
    "rotation": tuple(range(-180, 181, 15)),
    "blur": tuple(halves / 2 for halves in range(11)),
}


def checked_number(name: str, value: Any, low: float, high: float) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and low <= value <= high):
        raise InputError(
            "{name} must be a number from {low} to {high}, not {value!r}.",
            name=Phrase(name),
            low=low,
            high=high,
            value=value,
        )
    return float(value)


def checked_integer(name: str, value: Any, low: int, high: int) -> int:
    is_integer = isinstance(value, Integral) and not isinstance(value, bool)
    if not (is_integer and low <= value <= high):
        raise InputError(
            "{name} must be a whole number from {low} to {high}, not {value!r}.",
            name=Phrase(name),
            low=low,
            high=high,
            value=value,
        )
    return int(value)


class Crop(NamedTuple):
    """Edges as shares of the upright picture's width and height."""

    left: float
    top: float
    right: float
    bottom: float

    def box(self, width: int, height: int) -> tuple[int, int, int, int]:
        """In pixels, and never empty."""
        left, top = min(round(self.left * width), width - 1), min(round(self.top * height), height - 1)
        return left, top, max(round(self.right * width), left + 1), max(round(self.bottom * height), top + 1)


def checked_crop(edges: Any) -> Crop | None:
    if edges is None:
        return None
    if not isinstance(edges, tuple | list) or len(edges) != len(Crop._fields):
        raise InputError("The crop must be four numbers from 0 to 1: left, top, right and bottom.")
    crop = Crop(*(checked_number("Each edge of the crop", edge, 0, 1) for edge in edges))
    if crop.left >= crop.right or crop.top >= crop.bottom:
        raise InputError("The crop's right and bottom edges must be beyond its left and top ones.")
    return crop


@dataclass(frozen=True)
class Solver:
    """How an SDE is to be solved. The defaults are as it was trained."""

    diffusion: float = 1.0  # multiplies the noise; 0 leaves an ODE
    steps: int | None = None  # over the same time
    noise_rule: NoiseRule | None = None
    unfamiliar_above: tuple[float, ...] = ()  # for that rule: each image's threshold, or one for all
    alike: bool = False  # whether every image of a batch gets the same draws, as each would alone


AS_TRAINED = Solver()


@dataclass
class Settings:
    """Every interface takes its defaults from here."""

    missing_rate: float = 0.0
    noise: float = 0.0
    repair: bool = True
    trajectories: int = 64
    seed: int = 0
    diffusion: float = AS_TRAINED.diffusion
    solver_steps: int | None = AS_TRAINED.steps
    known_noise: float = 0.0  # what the picture already has; `noise` is added
    rotation: float = 0.0  # in degrees, anticlockwise
    blur: float = 0.0  # a Gaussian's deviation, in the model's pixels

    def __post_init__(self) -> None:
        self.missing_rate = checked_number("The missing rate", self.missing_rate, 0, 1)
        self.noise = checked_number("The noise level", self.noise, 0, 1)
        self.known_noise = checked_number("The known noise", self.known_noise, 0, 1)
        self.rotation = checked_number("The rotation", self.rotation, -MAX_ROTATION, MAX_ROTATION)
        self.blur = checked_number("The blur", self.blur, 0, MAX_BLUR)
        self.trajectories = checked_integer("The number of trajectories", self.trajectories, 1, MAX_TRAJECTORIES)
        self.seed = checked_integer("The seed", self.seed, 0, MAX_SEED)
        if not isinstance(self.repair, bool | np.bool_):
            raise InputError("Repair must be True or False, not {value!r}.", value=self.repair)
        self.repair = bool(self.repair)
        self.diffusion = checked_number("The diffusion scale", self.diffusion, 0, MAX_DIFFUSION)
        if self.solver_steps is not None:
            self.solver_steps = checked_integer("The number of solver steps", self.solver_steps, 1, MAX_SOLVER_STEPS)
            checked_integer("Trajectories × solver steps", self.trajectories * self.solver_steps, 1, MAX_STEPS_IN_ALL)

    def solver(self, calibration: Calibration, missing_shares: ArrayLike, alike: bool = False) -> Solver:
        _, thresholds = calibration.at(missing_shares)
        return Solver(self.diffusion, self.solver_steps, calibration.noise_rule, tuple(thresholds), alike)
