"""What travels with a model's weights."""

from dataclasses import dataclass, field
from typing import Any, Literal

Preparation = Literal["handwriting", "house-number", "photograph"]


@dataclass(frozen=True)
class Calibration:
    temperature: float = 1.0  # divides the logits
    missing_rates: tuple[float, ...] = (0.0,)  # ascending
    unfamiliar_above: tuple[float, ...] = (0.5,)  # on strangeness: one for each missing rate, interpolated between
    confident_from: float = 0.9  # on the leading class's mean probability
    method: str = "Not fitted."

    def __post_init__(self) -> None:
        shares = (*self.missing_rates, *self.unfamiliar_above, self.confident_from)
        if not (self.temperature > 0 and all(0 <= share <= 1 for share in shares)):
            raise ValueError("a calibration needs a positive temperature, and rates and thresholds from 0 to 1")
        if not 0 < len(self.missing_rates) == len(self.unfamiliar_above):
            raise ValueError("a calibration needs one unfamiliar threshold for each missing rate")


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
