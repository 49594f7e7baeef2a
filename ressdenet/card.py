"""What travels with a model's weights."""

import base64
import math
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

Preparation = Literal["handwriting", "house-number", "photograph"]
PREPARATIONS: tuple[Preparation, ...] = get_args(Preparation)


@dataclass(frozen=True)
class NoiseRule:
    """It makes one strangeness decide both the verdict and an SDE's noise.

    The strangeness is sigmoid(g's logit + weak_class_weight * (usual_logit - the head's largest logit at t = 0)).
    """

    weak_class_weight: float
    usual_logit: float
    split_level: float  # the least noise that an unfamiliar picture gets, as a level from 0 to 1

    def __post_init__(self) -> None:
        if not (
            0 <= self.weak_class_weight < math.inf and math.isfinite(self.usual_logit) and 0 <= self.split_level <= 1
        ):
            raise ValueError("a noise rule needs finite numbers, and a level from 0 to 1")


@dataclass(frozen=True)
class Calibration:
    """Temperatures and unfamiliar thresholds are given at `missing_rates`, and interpolated between them."""

    missing_rates: tuple[float, ...] = (0.0,)  # ascending
    temperatures: tuple[float, ...] = (1.0,)  # divide the logits
    unfamiliar_above: tuple[float, ...] = (0.5,)  # on strangeness
    confident_from: float = 0.9  # on the leading class's mean probability
    method: str = "Not fitted."
    noise_rule: NoiseRule | None = None  # without one, g alone is the strangeness and the noise level, as in the paper

    def __post_init__(self) -> None:
        shares = (*self.missing_rates, *self.unfamiliar_above, self.confident_from)
        if not (
            all(0 < temperature < math.inf for temperature in self.temperatures)
            and all(0 <= share <= 1 for share in shares)
        ):
            raise ValueError("a calibration needs positive temperatures, and rates and thresholds from 0 to 1")
        if not 0 < len(self.missing_rates) == len(self.temperatures) == len(self.unfamiliar_above):
            raise ValueError("a calibration needs one temperature and one unfamiliar threshold for each missing rate")

    def at(self, missing_shares: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The temperatures and the unfamiliar thresholds."""
        shares = np.asarray(missing_shares, float)
        return np.interp(shares, self.missing_rates, self.temperatures), np.interp(
            shares, self.missing_rates, self.unfamiliar_above
        )


@dataclass(frozen=True)
class Example:
    """A prepared image that the page can offer."""

    label: str
    base64_pixels: str

    @classmethod
    def of(cls, label: str, pixels: NDArray[np.uint8]) -> "Example":
        return cls(label, base64.b64encode(pixels.tobytes()).decode())

    def pixels(self, shape: tuple[int, int, int]) -> NDArray[np.uint8]:
        return np.frombuffer(base64.b64decode(self.base64_pixels), np.uint8).reshape(shape)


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
    dataset: str = ""  # the NAME of the NAME_train.npz that it trained on; empty for a folder of pictures
    recipe: dict[str, Any] = field(default_factory=dict)  # every setting of the training command
    # Earlier releases kept these two in the checkpoint. Now they are in its sidecar, and these stay empty.
    examples: tuple[Example, ...] = field(default=(), repr=False)
    trained_checksums: tuple[int, ...] = field(default=(), repr=False)  # of a folder's pictures: they cannot test it

    def __post_init__(self) -> None:
        for example in self.examples:
            example.pixels(self.shape)  # a ValueError now, rather than in the page

    @property
    def training_budgets(self) -> list[tuple[int, int]]:
        """For each run that trained the classifier: its steps, and the images in each."""
        last = (self.recipe.get("classifier_steps"), self.recipe.get("classifier_batch"))
        return [(steps, batch) for steps, batch in (*self.recipe.get("earlier_budgets", ()), last) if steps and batch]

    @property
    def most_entropy(self) -> float:
        """Of a uniform guess, in nats: the most that aleatoric and epistemic uncertainty can add up to."""
        return math.log(len(self.classes))
