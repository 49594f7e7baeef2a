"""The result of one prediction."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from .card import Card
from .settings import Settings

Floats = NDArray[np.float32]
Verdict = Literal["confident", "ambiguous", "unfamiliar"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)


@dataclass(frozen=True, eq=False)
class Prediction:
    label: str
    verdict: Verdict
    aleatoric: float  # mean entropy of a trajectory, in nats
    epistemic: float  # mutual information between class and trajectory, in nats
    strangeness: float  # the diffusion net's g, in [0, 1]
    unfamiliar_above: float  # the threshold that strangeness was held against
    settings: Settings
    card: Card = field(repr=False)
    probabilities: Floats = field(repr=False)  # (classes,)
    paths: Floats = field(repr=False)  # (trajectories, times, classes): the head read at the start and after each step
    image: Floats = field(repr=False)  # (H, W, C), prepared and not yet damaged
    given_mask: NDArray[np.bool_] | None = field(repr=False)  # `predict`'s argument
    mask: NDArray[np.bool_] = field(repr=False)  # (H, W), True where observed
    damaged: Floats = field(repr=False)  # (H, W, C), zero where missing
    reconstruction: Floats = field(repr=False)  # (H, W, C), what the classifier saw
    reconstruction_std: Floats = field(repr=False)  # (H, W, C), zero where nothing was estimated

    @property
    def trajectory_probabilities(self) -> Floats:
        """(trajectories, classes)"""
        return self.paths[:, -1]

    @property
    def confidence(self) -> float:
        """The mean probability of `label`."""
        return float(self.probabilities.max())

    @property
    def ranking(self) -> list[int]:
        """Class indices, the most probable first."""
        return np.argsort(-self.probabilities, kind="stable").tolist()

    def to_dict(self) -> dict[str, Any]:
        """The JSON of the command line and the HTTP API."""
        return {
            "model": self.card.name,
            "label": self.label,
            "verdict": self.verdict,
            "confidence": round(self.confidence, 6),
            "probabilities": {
                name: round(probability, 6)
                for name, probability in zip(self.card.classes, self.probabilities.tolist(), strict=True)
            },
            "aleatoric": round(self.aleatoric, 6),
            "epistemic": round(self.epistemic, 6),
            "strangeness": round(self.strangeness, 6),
            **asdict(self.settings),
        }
