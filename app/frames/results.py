"""The Results tab: how the model did on whole test sets."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ressdenet.card import Card
from ressdenet.datasets.known import KNOWN_SETS
from ressdenet.evaluation.scorecard_file import HISTOGRAM_BINS, Scorecard, series
from ressdenet.paper import published
from ressdenet.views.language import Language
from ressdenet.views.marks import COLOURS

from ..state.view_state import TAUGHT
from .figures import axis, figure, labels, line, rounded
from .scene import Scene

TITLES = {name: known.title for name, known in KNOWN_SETS.items()} | {
    "cifar100": "CIFAR-100",
    "fashionmnist": "Fashion-MNIST",
}
LABEL_ROOM = 15  # percentage points to the next one
HEIGHT_TICKS = (0.25, 1)


def draw(scene: Scene) -> dict[str, Any]:
    """Each chart is missing if no file has what it needs."""
    scorecards = scene.offer.scorecards
    shown: dict[str, Any] = {}
    if scorecards:
        fullest = max(scorecards, key=lambda scorecard: len(scorecard["conditions"]))
        shown["accuracy"] = _accuracy(fullest, scene.t)
        if "reliability" in fullest["conditions"][0]:
            shown["reliability"] = _reliability(fullest, scene)
    if counted := [each for each in scorecards if each["outliers"] and "histograms" in each["conditions"][0]]:
        shown["detection"] = _detection(counted[0], scene)
    return shown | {"absent": _why_absent(scene)}


def _why_absent(scene: Scene) -> str:
    t = scene.t
    if scene.view.model == TAUGHT:
        return t("No strangers were measured for a taught model. Try the last pictures of its gallery.")
    if scene.offer.scorecards:
        return t("No strangers were measured. Run ressdenet evaluate again, with --outliers and a folder of them.")
    return t("These weights were not measured. Run ressdenet evaluate --out DIR, and start the page with --scores DIR.")


def usual_threshold(card: Card) -> float:
    return round(card.calibration.unfamiliar_above[0], 2)


def _accuracy(scorecard: Scorecard, t: Language) -> dict[str, Any]:
    rows = series(scorecard, "missing_rate", repair=True)
    rates, ours = [100 * row["missing_rate"] for row in rows], [row["accuracy"]["mean"] for row in rows]
    traces, theirs = [], published.TABLE_3.get(scorecard["dataset"], {})
    for repair, dash in ((False, "dot"), (True, "solid")):
        if figures := theirs.get(("basic24", repair)):
            traces.append(line([100 * rate for rate in published.MISSING_RATES], figures, COLOURS["other"], dash))
    spaced = np.diff(rates, append=np.inf) > LABEL_ROOM
    numbers = [(rates[n], ours[n] + 2, f"{ours[n]:.1f}") for n in np.flatnonzero(spaced)]
    traces += [line(rates, ours, COLOURS["leader"]), labels(numbers, "top center")]
    x = axis(t("Missing pixels (%)"), (-7, 100), tickvals=rates)
    return {
        "chart": figure(traces, left=52, xaxis=x, yaxis=axis(t("accuracy, %"), (0, 116), tickvals=[0, 50, 100])),
        "published": bool(theirs),
        "note": t(
            "{count} test images of {name}."
            if scorecard["dataset"]
            else "Your {count} pictures, each answered by a model that was taught without it.",
            count=f"{scorecard['images']:,}",
            name=_title(scorecard["dataset"]),
        ),
    }


def _reliability(scorecard: Scorecard, scene: Scene) -> dict[str, Any]:
    """At the measured missing rate that is nearest to the slider's. A dot's area grows with its share of the images."""
    t, rows = scene.t, series(scorecard, "missing_rate", repair=True)
    row = min(rows, key=lambda row: abs(100 * row["missing_rate"] - scene.view.missing))
    bins = row["reliability"]
    sizes = {"marker": {"size": rounded(5 + 1.5 * np.sqrt(bins["share"])), "opacity": 1}}
    traces = [
        line([0, 100], [0, 100], COLOURS["other"], "dot") | {"mode": "lines"},
        line(bins["confidence"], bins["accuracy"], COLOURS["leader"]) | sizes,
    ]
    x, y = (axis(title, (-4, 108), tickvals=[0, 50, 100]) for title in (t("confidence, %"), t("accuracy, %")))
    error, rate = f"{row['calibration_error']['mean']:.1f}", f"{row['missing_rate']:.0%}"
    return {
        "chart": figure(traces, left=52, xaxis=x, yaxis=y),
        "note": t("At {rate} missing, it is off by {error} points on average.", rate=rate, error=error),
    }


def _detection(scorecard: Scorecard, scene: Scene) -> dict[str, Any]:
    """Familiar images stand above the axis, and strangers hang below it."""
    view, t = scene.view, scene.t
    sets = {row["name"]: row for row in scorecard["outliers"]}
    strangers = sets.get(view.strangers, scorecard["outliers"][0])
    threshold = usual_threshold(scene.model.card) if view.threshold is None else view.threshold
    above, below = (_doubts(row, view.score) for row in (scorecard["conditions"][0], strangers))

    ticks = [sign * share**0.5 for sign in (-1, 1) for share in HEIGHT_TICKS]
    y = axis(t("share of images"), (-1.05, 1.05), tickvals=ticks, ticktext=[f"{tick**2:.0%}" for tick in ticks])
    x = axis(t("strangeness") if view.score == "strangeness" else t("1 − top probability"), (-0.01, 1.01))
    bars = [_bars(above, COLOURS["confident"], 1), _bars(below, COLOURS["unfamiliar"], -1)]
    first_flagged = round(threshold * HISTOGRAM_BINS)
    return {
        "chart": figure(bars, left=56, xaxis=x, yaxis=y | {"zeroline": True}, bargap=0, barmode="overlay"),
        "threshold": threshold,
        "sets": [{"name": name, "title": f"{_title(name)} ({row['images']:,})"} for name, row in sets.items()],
        "chosen": strangers["name"],
        "familiar": f"{above[first_flagged:].sum():.1%}",
        "strangers": f"{below[first_flagged:].sum():.1%}",
    }


def _doubts(row: dict[str, Any], score: str) -> NDArray[np.float64]:
    """The share of the images in each bin, from the least doubted to the most."""
    counts = np.array(row["histograms"][score])
    return (counts if score == "strangeness" else counts[::-1]) / counts.sum()


def _bars(shares: NDArray[np.float64], colour: str, sign: int) -> dict[str, Any]:
    """Heights are square roots, or the spikes at the ends would hide all else."""
    centres = rounded((np.arange(HISTOGRAM_BINS) + 0.5) / HISTOGRAM_BINS)
    return {"type": "bar", "x": centres, "y": rounded(sign * np.sqrt(shares)), "marker": {"color": colour}}


def _title(name: str) -> str:
    return TITLES.get(name, name)
