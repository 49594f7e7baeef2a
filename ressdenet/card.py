"""What travels with a model's weights."""

from dataclasses import dataclass, field
from typing import Any, Literal

Preparation = Literal["handwriting", "house-number", "photograph"]


@dataclass(frozen=True)
class Calibration:
    temperature: float = 1.0  # divides the logits
    unfamiliar_above: float = 0.5  # on strangeness
    confident_from: float = 0.9  # on the leading class's mean probability
    method: str = "Not fitted."

    def __post_init__(self) -> None:
        if not (self.temperature > 0 and 0 <= self.unfamiliar_above <= 1 and 0 <= self.confident_from <= 1):
            raise ValueError("a calibration needs a positive temperature and thresholds from 0 to 1")


@dataclass(frozen=True)
class Card:
    name: str  # "mnist"
    title: str  # "MNIST"
    classes: tuple[str, ...]
    shape: tuple[int, int, int]  # (H, W, C)
    preparation: Preparation
    architecture: str
    classifier_options: dict[str, Any] = field(default_factory=dict)
    convcnp_options: dict[str, Any] = field(default_factory=dict)
    calibration: Calibration = Calibration()
    data_credit: str = ""
    data_licence: str = ""
    training: str = ""
