"""One picture of how a run went. It measures only on images that the network did not train on."""

from collections.abc import Mapping

import numpy as np
import torch
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator
from torch import Tensor

from ..datasets.folders import Pictures
from ..evaluation.figures import as_png, draw_reliability
from ..evaluation.metrics import accuracy, reliability
from ..model import Model
from ..views.painting import paint_deviation

Curves = tuple[tuple[str, ...], Tensor]  # the names of a loss's parts, and their values (steps, parts)

CURVE_POINTS = 150
REPAIR_RATES = (0.3, 0.3, 0.5, 0.5, 0.7, 0.7, 0.9, 0.9)
MISSING_COLOUR = (0.55, 0.7, 0.9)


def draw_report(
    model: Model, curves: Mapping[str, Curves], answered: Pictures, probabilities: Mapping[float, Tensor], title: str
) -> bytes:
    """A PNG file. `curves` are by the network's title, and `probabilities` those of `answered`, by missing rate."""
    figure, labels = Figure((13, 9), layout="constrained"), torch.from_numpy(answered.labels)
    figure.suptitle(f"Training report, on {title}")
    top, bottom = figure.subfigures(2, 1, squeeze=False, height_ratios=(1, 1.15))[:, 0]
    *for_curves, by_rate = top.subplots(1, len(curves) + 1)
    for axes, (network, (parts, history)) in zip(for_curves, curves.items(), strict=True):
        _learning_curves(axes, network, parts, history)
    _accuracy(by_rate, {rate: 100 * accuracy(answers, labels) for rate, answers in probabilities.items()})

    left, right = bottom.subfigures(1, 2, width_ratios=(2, 1))
    _repairs(left, model, answered)
    bins = {rate: reliability(probabilities[rate], labels) for rate in (min(probabilities), max(probabilities))}
    in_percent = {f"{rate:.0%} missing": [100 * part.numpy() for part in parts] for rate, parts in bins.items()}
    draw_reliability(right.subplots(), in_percent)
    return as_png(figure)


def _learning_curves(axes: Axes, network: str, parts: tuple[str, ...], history: Tensor) -> None:
    spans = history.tensor_split(min(CURVE_POINTS, len(history)))
    steps = np.cumsum([len(span) for span in spans])
    for name, means in zip(parts, torch.stack([span.mean(0) for span in spans]).T, strict=True):
        axes.plot(steps, means.numpy(), label=name)
    axes.set(title=f"{network}: training loss", xlabel="step")
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.legend(frameon=False)


def _accuracy(axes: Axes, by_rate: Mapping[float, float]) -> None:
    axes.plot(list(by_rate), list(by_rate.values()), marker="o")
    for rate, percent in by_rate.items():
        axes.annotate(f"{percent:.1f}", (rate, percent), (0, 7), textcoords="offset points", ha="center", size="small")
    axes.set(title="Accuracy after repair, %", xlabel="missing rate", ylim=(0, 108), xticks=list(by_rate))


def _repairs(figure: SubFigure, model: Model, answered: Pictures) -> None:
    figure.suptitle("Sample repairs")
    grid = figure.subplots(4, len(REPAIR_RATES), subplot_kw={"xticks": [], "yticks": []})
    for number, (rate, column) in enumerate(zip(REPAIR_RATES, grid.T, strict=True)):
        answer = model.predict(
            answered.pixels(number * len(answered) // len(REPAIR_RATES)), rate, trajectories=1, seed=number
        )
        damaged = np.where(answer.mask[..., None], answer.damaged, MISSING_COLOUR)
        for axes, pixels in zip(column, (answer.image, damaged, answer.reconstruction), strict=False):
            axes.imshow(pixels, cmap="gray", vmin=0, vmax=1)
        column[3].imshow(paint_deviation(answer.reconstruction_std))
        column[0].set_title(f"{rate:.0%} missing", size="small")
    for axes, name in zip(grid[:, 0], ("given", "damaged", "repaired", "deviation"), strict=True):
        axes.set_ylabel(name)
