"""A scorecard as figures. The training report shares the reliability diagram."""

import io
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .scorecard_file import BIHARMONIC, Scorecard, series
from .tables import DAMAGES


def draw(scorecard: Scorecard) -> dict[str, bytes]:
    """PNG files by name."""
    figures = {"damage.png": _damage(scorecard), "reliability.png": _reliability(scorecard)}
    if scorecard["outliers"]:
        figures["outliers.png"] = _outliers(scorecard)
    return {name: as_png(figure) for name, figure in figures.items()}


def _damage(scorecard: Scorecard) -> Figure:
    damages = ["missing_rate", "noise"] if len(series(scorecard, "noise", repair=True)) > 1 else ["missing_rate"]
    figure = Figure((12, 3.6 * len(damages)), layout="constrained")
    for damage, (right, near, covered) in zip(damages, figure.subplots(len(damages), 3, squeeze=False), strict=True):
        _by_damage(right, scorecard, damage, "accuracy", "Accuracy, %")
        _by_damage(near, scorecard, damage, "psnr", "PSNR, dB")
        _by_damage(covered, scorecard, damage, "coverage", "Values inside the repair’s 95% interval, %")
        covered.axhline(95, color="0.6", linestyle="--", linewidth=1)
        for axes in (right, covered):
            axes.set_ylim(0, 102)
        right.legend(frameon=False)
    return figure


def _by_damage(axes: Axes, scorecard: Scorecard, damage: str, measure: str, title: str) -> None:
    for repair, label in ((True, "with repair"), (False, "without repair"), (BIHARMONIC, "biharmonic")):
        rows = series(scorecard, damage, repair)
        points = [(row[damage], row[measure]["mean"], row[measure]["std"] or 0) for row in rows if row[measure]]
        if points and (repair is True or len(rows) > 1):
            levels, means, deviations = zip(*points, strict=True)
            axes.errorbar(levels, means, deviations, marker="o", markersize=4, capsize=3, label=label)
    axes.set(title=title, xlabel=DAMAGES[damage].lower())


def _reliability(scorecard: Scorecard) -> Figure:
    figure, rows = Figure((5, 4.6), layout="constrained"), series(scorecard, "missing_rate", repair=True)
    curves = {f"{row['missing_rate']:.0%} missing": tuple(row["reliability"].values()) for row in (rows[0], rows[-1])}
    draw_reliability(figure.subplots(), curves)
    return figure


def _outliers(scorecard: Scorecard) -> Figure:
    figure, scores = Figure((12, 4.2), layout="constrained"), scorecard["outliers"][0]["scores"]
    for score, axes in zip(scores, figure.subplots(1, len(scores)), strict=True):
        labels = []
        for against in scorecard["outliers"]:
            measures = against["scores"][score]
            axes.plot(np.linspace(0, 100, len(measures["roc"])), measures["roc"])
            labels.append(f"{against['name']}, AUROC {measures['auroc']['mean']:.1f}")
        axes.set(title=f"By {score.replace('_', ' ')}", xlabel="outliers accepted, %", ylim=(0, 102))
        axes.set_ylabel("familiar images accepted, %")
        for text in axes.legend(axes.lines, labels, loc="lower right", frameon=False).get_texts():
            text.set_parse_math(False)  # a name may hold dollar signs
    return figure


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
