"""The result of one prediction."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from .card import Card
from .settings import Settings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Floats = NDArray[np.float32]
Verdict = Literal["confident", "ambiguous", "unfamiliar"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
NOTABLE_NATS = 0.15  # of either uncertainty; above this much epistemic, the trajectories have split


@dataclass(frozen=True, eq=False, repr=False)
class Answer:
    """What a classifier says of one input."""

    label: str
    verdict: Verdict
    aleatoric: float  # mean entropy of a trajectory, in nats
    epistemic: float  # mutual information between class and trajectory, in nats
    strangeness: float  # in [0, 1]
    unfamiliar_above: float  # the threshold that strangeness was held against
    card: Card
    probabilities: Floats  # (classes,)
    paths: Floats  # (trajectories, times, classes): the head read at the start and after each step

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

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}(label={self.label!r}, confidence={self.confidence:.4f}, verdict={self.verdict!r}, "
            f"aleatoric={self.aleatoric:.3f}, epistemic={self.epistemic:.3f}, strangeness={self.strangeness:.3f})"
        )


@dataclass(frozen=True, eq=False, repr=False)
class Prediction(Answer):
    """An answer for a picture, with what each stage made of that picture."""

    settings: Settings
    image: Floats  # (H, W, C), prepared and not yet damaged
    intact: NDArray[np.bool_]  # (H, W), False where the picture came with a hole
    given_mask: NDArray[np.bool_] | None  # `predict`'s argument, if it has the model's size
    mask: NDArray[np.bool_]  # (H, W), True where observed
    damaged: Floats  # (H, W, C), zero where missing
    reconstruction: Floats  # (H, W, C), what the classifier saw
    reconstruction_std: Floats  # (H, W, C), zero where nothing was estimated

    def plot(self, language: str = "en") -> "Figure":
        """The slide that `export` writes."""
        from .views.slide import plot  # not at the top: matplotlib's figures take half a second to import

        return plot(self, language)

    def _repr_png_(self) -> bytes:
        """A notebook shows this."""
        return self.plot()._repr_png_()  # type: ignore[attr-defined]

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
