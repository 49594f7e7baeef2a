"""What the charts show of a prediction, whichever library draws them."""

import unicodedata
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..prediction import Answer, Floats
from .language import Language

# From Paul Tol's colour-blind-safe schemes, mid-toned so that each reads on white and on near black.
# Blues always stand for classes; green, orange and magenta for the kinds of (un)certainty.
COLOURS = {
    "leader": "#0077bb",
    "runner-up": "#66ccee",
    "other": "#999999",
    "confident": "#009988",
    "ambiguous": "#ee7733",
    "unfamiliar": "#cc3399",
}
ROLES = ("leader", "runner-up", "other")

BINS = 10
BIN_CENTRES = (np.arange(BINS) + 0.5) / BINS
VISIBLE = 0.01  # a smaller probability gets no whisker and no label
SPREAD_QUANTILES = (0.05, 0.95)
MAX_BARS = 10
MAX_LINES = 128  # more only fill the chart in
LONGEST_NAME = 16


class Bars(NamedTuple):
    """The likeliest classes' mean probabilities, each with a whisker over the middle 90% of the trajectories."""

    classes: list[int]
    mean: Floats
    low: Floats
    high: Floats
    colours: list[str]
    axis: str


def bars(prediction: Answer, t: Language) -> Bars:
    shown, total = shown_classes(prediction), len(prediction.card.classes)
    low, high = np.quantile(prediction.trajectory_probabilities[:, shown], SPREAD_QUANTILES, axis=0)
    axis = t("probability") if total == len(shown) else t("top {shown} of {all} classes", shown=len(shown), all=total)
    colours = [COLOURS[ROLES[role]] for role in _roles(prediction)[shown]]
    return Bars(shown, prediction.probabilities[shown], low, high, colours, axis)


def shown_classes(prediction: Answer) -> list[int]:
    return sorted(prediction.ranking[:MAX_BARS])


def counts(prediction: Answer, index: int, step: int = -1) -> NDArray[np.int64]:
    """How many trajectories give the class a probability in each bin."""
    return np.histogram(prediction.paths[:, step, index], BINS, (0, 1))[0]


def lines(prediction: Answer) -> dict[str, Floats]:
    """Paths (lines, times, classes) by the colour of the class that they end on. The leader's are last, to go on top.

    A method with no time gets level lines.
    """
    shown = prediction.paths[:MAX_LINES]
    shown = shown if shown.shape[1] > 1 else shown.repeat(2, 1)
    endings = _roles(prediction)[shown[:, -1].argmax(1)]
    return {COLOURS[ROLES[role]]: shown[endings == role] for role in reversed(range(len(ROLES)))}


def meters(prediction: Answer) -> dict[str, float]:
    """Each as a share of its scale."""
    most_entropy = prediction.card.most_entropy
    return {
        "aleatoric": prediction.aleatoric / most_entropy,
        "epistemic": prediction.epistemic / most_entropy,
        "strangeness": prediction.strangeness,
        "threshold": prediction.unfamiliar_above,
    }


def short_name(prediction: Answer, index: int, t: Language, longest: int = LONGEST_NAME) -> str:
    """A long name loses its middle, because similar ones differ at an end."""
    name = " ".join(t.class_name(prediction.card, index).split())
    if width(name) <= longest:
        return name
    kept = (longest - 1) * len(name) // width(name) // 2
    return f"{name[:kept]}…{name[-kept:]}"


def width(text: str) -> int:
    """In letters. A Chinese character is as wide as two."""
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def _roles(prediction: Answer) -> NDArray[np.intp]:
    """Each class's index into ROLES."""
    return np.minimum(np.argsort(prediction.ranking), len(ROLES) - 1)
