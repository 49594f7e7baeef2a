"""Plotly figures as plain dicts: plotly's own objects would spend the frame's time validating them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Figure = dict[str, Any]

PERCENT_TICKS = {"tickvals": [0, 0.5, 1], "ticktext": ["0", "50%", "100%"]}


def figure(traces: list[dict[str, Any]], left: int, right: int = 20, **layout: Any) -> Figure:
    margin = {"l": left, "r": right, "t": 6, "b": 38}
    clear = "rgba(0,0,0,0)"
    return {
        "data": traces,
        "layout": {"margin": margin, "showlegend": False, "paper_bgcolor": clear, "plot_bgcolor": clear, **layout},
    }


def axis(title: str, limits: tuple[float, float], **options: Any) -> dict[str, Any]:
    """The limits are given, so that Plotly need not measure anything."""
    return {"title": {"text": title, "standoff": 6}, "type": "linear", "range": limits, "zeroline": False, **options}


def line(x: ArrayLike, y: ArrayLike, colour: str, dash: str = "solid") -> dict[str, Any]:
    style = {"color": colour, "width": 2.5, "dash": dash}
    return {"type": "scatter", "mode": "lines+markers", "x": rounded(x), "y": rounded(y), "line": style}


def labels(points: list[tuple[float, float, str]], position: str, weight: int = 400) -> dict[str, Any]:
    """Text at (x, y) points. It is read as HTML, so callers escape it."""
    x, y, text = ([point[part] for point in points] for part in range(3))
    style = {"textposition": position, "textfont": {"weight": weight}}
    return {"type": "scatter", "mode": "text", "x": x, "y": y, "text": text, **style}


def rounded(values: ArrayLike) -> list[Any]:
    return np.asarray(values, float).round(3).tolist()
