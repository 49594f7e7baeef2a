"""A prediction's settings, checked once for the library, the command line and the page."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from .errors import InputError

DEFAULT_TRAJECTORIES = 64
MAX_TRAJECTORIES = 1024
MAX_SEED = 2**32 - 1  # PyTorch's CPU generator ignores higher bits


def checked_number(name: str, value: Any, low: float, high: float) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and low <= value <= high):
        raise InputError(f"{name} must be a number from {low} to {high}, not {value!r}.")
    return float(value)


def checked_integer(name: str, value: Any, low: int, high: int) -> int:
    is_integer = isinstance(value, Integral) and not isinstance(value, bool)
    if not (is_integer and low <= value <= high):
        raise InputError(f"{name} must be a whole number from {low} to {high}, not {value!r}.")
    return int(value)


@dataclass
class Settings:
    missing_rate: float = 0.0
    noise: float = 0.0
    repair: bool = True
    trajectories: int = DEFAULT_TRAJECTORIES
    seed: int = 0

    def __post_init__(self) -> None:
        self.missing_rate = checked_number("The missing rate", self.missing_rate, 0, 1)
        self.noise = checked_number("The noise level", self.noise, 0, 1)
        self.trajectories = checked_integer("The number of trajectories", self.trajectories, 1, MAX_TRAJECTORIES)
        self.seed = checked_integer("The seed", self.seed, 0, MAX_SEED)
        if not isinstance(self.repair, bool | np.bool_):
            raise InputError(f"Repair must be True or False, not {self.repair!r}.")
        self.repair = bool(self.repair)
