"""The Results tab: how the model did on whole test sets."""

from typing import Any

import numpy as np

from ressdenet import Model
from ressdenet.card import Card
from ressdenet.known_sets import KNOWN_SETS
from ressdenet.paper import published
from ressdenet.scoring.files import HISTOGRAM_BINS, Scorecard, series
from ressdenet.views.language import Language
from ressdenet.views.marks import COLOURS

from .figures import axis, figure, labels, line, rounded
from .scores import Scores

TITLES = {name: known.title for name, known in KNOWN_SETS.items()} | {
    "cifar100": "CIFAR-100",
    "fashionmnist": "Fashion-MNIST",
}
LABEL_ROOM = 15  # percentage points to the next one
HEIGHT_TICKS = (0.25, 1)


def measured(model: Model, scores: Scores, t: Language) -> dict[str, Any]:
    """Each half is missing if no file has what it needs."""
    scorecards, shown = scores.of(model.card.name), {}
    if scorecards:
        shown["accuracy"] = _accuracy(max(scorecards, key=lambda scorecard: len(scorecard["conditions"])), t)
    if counted := [each for each in scorecards if each["outliers"] and "histograms" in each["conditions"][0]]:
        shown["detection"] = _detection(counted[0], model.card, t)
    return {"key": f"{model.card.name}|{t.code}", **shown}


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
            "{count} test images of {name}.", count=f"{scorecard['images']:,}", name=_title(scorecard["dataset"])
        ),
    }


def _detection(scorecard: Scorecard, card: Card, t: Language) -> dict[str, Any]:
    """With the flagged shares at every threshold, so that the browser only picks one."""

    def side(row: dict[str, Any], colour: str, sign: int) -> dict[str, Any]:
        counts = row["histograms"]
        doubts = {"strangeness": counts["strangeness"], "largest_probability": counts["largest_probability"][::-1]}
        return {score: _histogram(np.array(values), colour, sign) for score, values in doubts.items()}

    ticks = [sign * share**0.5 for sign in (-1, 1) for share in HEIGHT_TICKS]
    y = axis(t("share of images"), (-1.05, 1.05), tickvals=ticks, ticktext=[f"{tick**2:.0%}" for tick in ticks])
    titles = {"strangeness": t("strangeness"), "largest_probability": t("1 − top probability")}
    return {
        "layouts": {
            score: figure(
                [], left=56, xaxis=axis(title, (-0.01, 1.01)), yaxis=y | {"zeroline": True}, bargap=0, barmode="overlay"
            )["layout"]
            for score, title in titles.items()
        },
        "familiar": side(scorecard["conditions"][0], COLOURS["confident"], 1),
        "strangers": [
            {"name": f"{_title(row['name'])} ({row['images']:,})", **side(row, COLOURS["unfamiliar"], -1)}
            for row in scorecard["outliers"]
        ],
        "threshold": round(card.calibration.unfamiliar_above[0], 2),
    }


def _histogram(counts: np.ndarray, colour: str, sign: int) -> dict[str, Any]:
    """Heights are square roots, or the spikes at the ends would hide all else."""
    shares = counts / counts.sum()
    centres = rounded((np.arange(HISTOGRAM_BINS) + 0.5) / HISTOGRAM_BINS)
    return {
        "bars": {"type": "bar", "x": centres, "y": rounded(sign * np.sqrt(shares)), "marker": {"color": colour}},
        "flagged": [f"{shares[first:].sum():.1%}" for first in range(HISTOGRAM_BINS + 1)],
    }


def _title(name: str) -> str:
    return TITLES.get(name, name)
