"""The Answer tab's three charts and its meters."""

import html
from typing import Any

import numpy as np

from ressdenet import Prediction
from ressdenet.prediction import Answer
from ressdenet.views import marks
from ressdenet.views.language import ENGLISH, Language
from ressdenet.views.sentences import percent

from .figures import PERCENT_TICKS, Figure, axis, figure, labels, rounded
from .scene import Scene


def draw(scene: Scene, prediction: Prediction) -> dict[str, Any]:
    return {"charts": charts(prediction, scene.t), "meters": marks.meters(prediction)}


def charts(prediction: Prediction, t: Language = ENGLISH) -> dict[str, Figure]:
    return {chart.__name__: chart(prediction, t) for chart in (classes, histogram, paths)}


def classes(prediction: Prediction, t: Language = ENGLISH) -> Figure:
    shown, mean, low, high, colours, title = marks.bars(prediction, t)
    rows, names = list(range(len(shown))), [_name(prediction, index, t) for index in shown]
    bars = {"type": "bar", "orientation": "h", "x": rounded(mean), "y": rows, "marker": {"color": colours}}
    # The whisker has a trace of its own, because a skewed spread need not contain its mean.
    spread = np.flatnonzero(high >= marks.VISIBLE)
    whiskers = {
        "type": "scatter",
        "mode": "none",
        "x": rounded(high[spread]),
        "y": spread.tolist(),
        "error_x": {
            "symmetric": False,
            "array": [0] * len(spread),
            "arrayminus": rounded((high - low)[spread]),
            "width": 0,
        },
    }
    confident_from, visible = prediction.card.calibration.confident_from, np.flatnonzero(mean >= marks.VISIBLE).tolist()
    values = labels([(1.3, row, html.escape(percent(mean[row], confident_from))) for row in visible], "middle left")
    widest = max(marks.width(t.class_name(prediction.card, index)) for index in range(len(prediction.card.classes)))
    return figure(
        [bars, whiskers, values],
        left=16 + 7 * min(marks.LONGEST_NAME, widest),
        xaxis=axis(title, (0, 1.3), **PERCENT_TICKS),
        yaxis=axis("", (len(rows) - 0.5, -0.5), tickvals=rows, ticktext=names, showgrid=False, ticklabelstandoff=4),
        bargap=0.25,
    )


def histogram(
    prediction: Answer, t: Language = ENGLISH, step: int = -1, colours: dict[int, str] | None = None
) -> Figure:
    """How sure each trajectory is of the two leading classes. Overlaid, one spike each would look like two ends.

    `colours` names two classes to show instead.
    """
    colours = colours or {
        index: marks.COLOURS[role] for index, role in zip(prediction.ranking[:2], marks.ROLES, strict=False)
    }
    centres, traces = rounded(marks.BIN_CENTRES), []
    axes: dict[str, Any] = {}
    rows = zip(colours.items(), ("2", ""), ((0.53, 1), (0, 0.47)), strict=True)
    for (index, colour), suffix, domain in rows:
        counts = marks.counts(prediction, index, step)
        heights = rounded(counts / counts.max())  # the counts are written on the bars, so the axis can hold still
        bars = {"type": "bar", "x": centres, "y": heights, "marker": {"color": colour}}
        numbers = [(x, y, str(count)) for x, y, count in zip(centres, heights, counts, strict=True) if count]
        title = t("class “{name}”", name=_name(prediction, index, t))
        words = (labels(numbers, "top center"), labels([(0.5, 1.3, title)], "top center", weight=700))
        traces += [trace | {"yaxis": f"y{suffix}"} for trace in (bars, *words)]
        axes[f"yaxis{suffix}"] = axis(
            t("count"), (0, 1.6), domain=domain, showgrid=False, showticklabels=False, zeroline=True
        )
    probability = axis(t("a trajectory’s probability for the class"), (0, 1), showgrid=False)
    return figure(traces, left=26, xaxis=probability | PERCENT_TICKS, bargap=0.08, **axes)


def paths(prediction: Prediction, t: Language = ENGLISH) -> Figure:
    """The leading class's probability along each trajectory."""
    leader = prediction.ranking[0]
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "x": [*rounded(np.linspace(0, 1, lines.shape[1])), None] * len(lines),
            "y": [value for line in rounded(lines[..., leader]) for value in (*line, None)],
            "line": {"color": colour, "width": 1.3},
        }
        for colour, lines in marks.lines(prediction).items()
    ]
    title = t("probability of “{name}”", name=_name(prediction, leader, t, longest=11))
    return figure(
        traces,
        left=62,
        xaxis=axis(t("time in the SDE, t"), (0, 1), tickvals=[0, 0.5, 1]),
        yaxis=axis(title, (-0.03, 1.03), **PERCENT_TICKS),
    )


def _name(prediction: Answer, index: int, t: Language, longest: int = marks.LONGEST_NAME) -> str:
    """Plotly reads labels as HTML."""
    return html.escape(marks.short_name(prediction, index, t, longest), quote=False)
