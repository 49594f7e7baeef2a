"""The Sweep tab: one picture at every level of one damage. Each point is the answer that the slider gives there."""

import html
from typing import Any

from ressdenet import Prediction
from ressdenet.settings import SWEEPS
from ressdenet.views import marks
from ressdenet.views.marks import COLOURS

from ..state.limits import limits
from ..state.view_state import SWEPT
from .figures import PERCENT_TICKS, axis, figure, labels, line
from .scene import Scene

TICKS = {"missing": 10, "noise": 0.05, "rotation": 45, "blur": 1}
SIGNS = {"confident": "✓", "ambiguous": "≈", "unfamiliar": "?"}
LOW, HIGH = -0.04, 1.37  # the signs and the names stand above 1


def levels(over: str) -> list[float]:
    """In the slider's units."""
    return [round(100 * level) if over == "missing" else level for level in SWEEPS[SWEPT[over]]]


def draw(scene: Scene, prediction: Prediction) -> dict[str, Any]:
    """An empty chart, and the slider's own point. The others are parts, which the browser adds as they come."""
    t, most = scene.t, scene.model.card.most_entropy
    title, low, high, _ = limits()[scene.view.over]
    margin = 0.04 * (high - low)
    traces = [
        line([], [], COLOURS["leader"]),
        line([], [], COLOURS["ambiguous"]) | {"yaxis": "y2"},
        line([], [], COLOURS["unfamiliar"]) | {"yaxis": "y2"},
        labels([], "middle center"),
    ]
    nats = axis(t("uncertainty, nats"), (LOW * most, HIGH * most), overlaying="y", side="right", showgrid=False)
    chart = figure(
        traces,
        left=62,
        right=56,
        xaxis=axis(t.word(title), (low - margin, high + margin), dtick=TICKS[scene.view.over]),
        yaxis=axis(t("confidence"), (LOW, HIGH), **PERCENT_TICKS),
        yaxis2=nats | {"tickvals": [0, most / 2, most], "tickformat": ".2f"},
    )
    return {"chart": chart, "point": _point(scene, prediction)}


def point_at(scene: Scene) -> dict[str, Any]:
    return _point(scene, scene.predict())


def _point(scene: Scene, prediction: Prediction) -> dict[str, Any]:
    return {
        "level": getattr(scene.view, scene.view.over),
        "heights": [prediction.confidence, prediction.aleatoric, prediction.epistemic],  # one for each line
        "sign": SIGNS[prediction.verdict],
        "name": html.escape(marks.short_name(prediction, prediction.ranking[0], scene.t, 11), quote=False),
        "isBlind": not prediction.mask.any(),
    }
