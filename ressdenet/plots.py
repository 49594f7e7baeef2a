"""The matplotlib drawing that the training report and the evaluation share."""

import io
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike


def draw_reliability(axes: Axes, curves: Mapping[str, Sequence[ArrayLike]]) -> None:
    """Each curve is the confidence, accuracy and share of its bins, in percent."""
    axes.plot((0, 100), (0, 100), color="0.6", linestyle="--", linewidth=1, label="perfectly calibrated")
    for name, (confidence, accuracy, share) in curves.items():
        # No line joins the bins: it would make the nearly empty ones look as important as the rest.
        axes.scatter(confidence, accuracy, 4 + 6 * np.asarray(share), alpha=0.7, clip_on=False, label=name)
    axes.set(title="Reliability (area: share of images)", xlabel="confidence, %", ylabel="accuracy, %")
    axes.set(xlim=(0, 102), ylim=(-2, 102))
    axes.legend(markerscale=0.5)


def as_png(figure: Figure) -> bytes:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(content := io.BytesIO(), format="png", dpi=130)
    return content.getvalue()
