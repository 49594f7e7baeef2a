"""The three Plotly figures, as plain dicts: plotly's own objects would spend the frame's time validating them."""

import html
import unicodedata
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ressdenet import Prediction

from .sentences import percent
from .style import COLOURS

Figure = dict[str, Any]

BINS = 10
VISIBLE = 0.01  # a smaller probability gets no whisker and no label
SPREAD_QUANTILES = (0.05, 0.95)
MAX_BARS = 10
LONGEST_NAME = 16
MAX_LINES = 128  # more only fill the chart in
ROLES = ("leader", "runner-up", "other")
PERCENT_TICKS = {"tickvals": [0, 0.5, 1], "ticktext": ["0", "50%", "100%"]}


def draw(prediction: Prediction) -> dict[str, Figure]:
    return {"classes": classes(prediction), "histogram": histogram(prediction), "paths": paths(prediction)}


def classes(prediction: Prediction) -> Figure:
    """The likeliest classes' mean probabilities, each with a whisker over the middle 90% of the trajectories."""
    shown, total = sorted(prediction.ranking[:MAX_BARS]), len(prediction.card.classes)
    mean, names = prediction.probabilities[shown], [_name(prediction, index) for index in shown]
    low, high = np.quantile(prediction.trajectory_probabilities[:, shown], SPREAD_QUANTILES, axis=0)
    rows = list(range(len(names)))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": _rounded(mean),
        "y": rows,
        "marker": {"color": [COLOURS[ROLES[role]] for role in _roles(prediction)[shown]]},
    }
    # The whisker has a trace of its own, because a skewed spread need not contain its mean.
    spread = np.flatnonzero(high >= VISIBLE)
    whiskers = {
        "type": "scatter",
        "mode": "none",
        "x": _rounded(high[spread]),
        "y": spread.tolist(),
        "error_x": {
            "symmetric": False,
            "array": [0] * len(spread),
            "arrayminus": _rounded((high - low)[spread]),
            "width": 0,
        },
    }
    values = _labels([(1.3, row, percent(mean[row])) for row in rows if mean[row] >= VISIBLE], "middle left")
    return _figure(
        [bars, whiskers, values],
        left=16 + 7 * min(LONGEST_NAME, max(map(_width, prediction.card.classes))),
        xaxis=_axis(
            "probability" if total == len(shown) else f"top {len(shown)} of {total} classes", (0, 1.3), **PERCENT_TICKS
        ),
        yaxis=_axis("", (len(rows) - 0.5, -0.5), tickvals=rows, ticktext=names, showgrid=False, ticklabelstandoff=4),
        bargap=0.25,
        meta=prediction.ranking[:2],  # bars change colour only in a full redraw, which a changed layout brings
    )


def histogram(prediction: Prediction) -> Figure:
    """How sure each trajectory is of the two leading classes. Overlaid, one spike each would look like two ends."""
    sampled = prediction.trajectory_probabilities
    centres = _rounded((np.arange(BINS) + 0.5) / BINS)
    traces, axes = [], {}
    for index, role, suffix, domain in zip(prediction.ranking, ROLES, ("2", ""), ((0.53, 1), (0, 0.47)), strict=False):
        counts = np.histogram(sampled[:, index], BINS, (0, 1))[0]
        heights = _rounded(counts / counts.max())  # the counts are written on the bars, so the axis can hold still
        bars = {"type": "bar", "x": centres, "y": heights, "marker": {"color": COLOURS[role]}}
        numbers = [(x, y, str(count)) for x, y, count in zip(centres, heights, counts, strict=True) if count]
        labels = _labels([*numbers, (0.5, 1.25, f"<b>class “{_name(prediction, index)}”</b>")], "top center")
        traces += [trace | {"yaxis": f"y{suffix}"} for trace in (bars, labels)]
        axes[f"yaxis{suffix}"] = _axis(
            "count", (0, 1.6), domain=domain, showgrid=False, showticklabels=False, zeroline=True
        )
    probability = _axis("a trajectory’s probability for the class", (0, 1), showgrid=False)
    return _figure(traces, left=26, xaxis=probability | PERCENT_TICKS, bargap=0.08, **axes)


def paths(prediction: Prediction) -> Figure:
    """The leading class's probability along each trajectory, coloured by the class that the trajectory ends on."""
    shown, leader = prediction.paths[:MAX_LINES], prediction.ranking[0]
    endings = _roles(prediction)[shown[:, -1].argmax(1)]
    times = _rounded(np.linspace(0, 1, shown.shape[1]))
    traces = []
    for role in reversed(range(len(ROLES))):  # the leader's lines go on top
        lines = _rounded(shown[endings == role, :, leader])
        traces.append(
            {
                "type": "scatter",
                "mode": "lines",
                "x": [*times, None] * len(lines),
                "y": [value for line in lines for value in (*line, None)],
                "line": {"color": COLOURS[ROLES[role]], "width": 1.3},
            }
        )
    return _figure(
        traces,
        left=62,
        xaxis=_axis("time in the SDE, t", (0, 1), tickvals=[0, 0.5, 1]),
        yaxis=_axis(f"probability of “{_name(prediction, leader, longest=11)}”", (-0.03, 1.03), **PERCENT_TICKS),
    )


def _labels(points: list[tuple[float, float, str]], position: str) -> dict[str, Any]:
    """Text at (x, y) points. It is the slowest thing that Plotly draws, so callers leave out what says nothing."""
    x, y, text = ([point[part] for point in points] for part in range(3))
    return {"type": "scatter", "mode": "text", "x": x, "y": y, "text": text, "textposition": position}


def _name(prediction: Prediction, index: int, longest: int = LONGEST_NAME) -> str:
    """A long name loses its middle, because similar ones differ at an end. Plotly reads labels as HTML."""
    name = prediction.card.classes[index]
    if _width(name) > longest:
        kept = (longest - 1) * len(name) // _width(name) // 2
        name = f"{name[:kept]}…{name[-kept:]}"
    return html.escape(name, quote=False)


def _width(text: str) -> int:
    """In letters. A Chinese character is as wide as two."""
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def _roles(prediction: Prediction) -> np.ndarray:
    """Each class's index into ROLES."""
    return np.minimum(np.argsort(prediction.ranking), len(ROLES) - 1)


def _rounded(values: ArrayLike) -> list[Any]:
    return np.asarray(values, float).round(3).tolist()


def _axis(title: str, limits: tuple[float, float], **options: Any) -> dict[str, Any]:
    """The limits are given, so that Plotly need not measure anything."""
    return {"title": {"text": title, "standoff": 6}, "type": "linear", "range": limits, "zeroline": False, **options}


def _figure(traces: list[dict[str, Any]], left: int, **layout: Any) -> Figure:
    margin = {"l": left, "r": 20, "t": 6, "b": 38}
    clear = "rgba(0,0,0,0)"
    return {
        "data": traces,
        "layout": {"margin": margin, "showlegend": False, "paper_bgcolor": clear, "plot_bgcolor": clear, **layout},
    }
