"""The Sweep tab: one picture at every missing rate."""

import html
from typing import Any

from ressdenet.settings import DEFAULT_TRAJECTORIES
from ressdenet.views import marks
from ressdenet.views.marks import COLOURS

from .figures import PERCENT_TICKS, axis, figure, labels, line
from .scene import Scene
from .setup import USUAL_STEPS

STEPS_IN_ALL = DEFAULT_TRAJECTORIES * USUAL_STEPS  # for each rate, which keeps a sweep under a second
SIGNS = {"confident": "✓", "ambiguous": "≈", "unfamiliar": "?"}


def sweep(scene: Scene) -> dict[str, Any]:
    t, most = scene.t, scene.model.card.most_entropy
    trajectories = min(scene.setup.trajectories, DEFAULT_TRAJECTORIES, STEPS_IN_ALL // scene.setup.steps)
    options = scene.options(trajectories=trajectories)
    del options["missing_rate"]
    answers = scene.model.sweep(scene.pixels, **options)
    rates = [round(100 * each.settings.missing_rate) for each in answers]

    names = [marks.short_name(each, each.ranking[0], t, 11) for each in answers]
    changes = [n for n in range(len(names) - 1) if n == 0 or names[n] != names[n - 1]]  # the last is blind
    traces = [
        line(rates, [each.confidence for each in answers], COLOURS["leader"]),
        line(rates, [each.aleatoric for each in answers], COLOURS["ambiguous"]) | {"yaxis": "y2"},
        line(rates, [each.epistemic for each in answers], COLOURS["unfamiliar"]) | {"yaxis": "y2"},
        labels([(rate, 1.08, SIGNS[each.verdict]) for rate, each in zip(rates, answers, strict=True)], "middle center"),
        # In turns on two levels, because the answer changes fast near 100%.
        labels(
            [(rates[n], 1.19 + 0.1 * (turn % 2), html.escape(names[n], quote=False)) for turn, n in enumerate(changes)],
            "middle center",
        ),
    ]
    low, high = -0.04, 1.37
    nats = axis(t("uncertainty, nats"), (low * most, high * most), overlaying="y", side="right", showgrid=False)
    return {
        "chart": figure(
            traces,
            left=62,
            right=56,
            xaxis=axis(t("Missing pixels (%)"), (-4, 104), dtick=10),
            yaxis=axis(t("confidence"), (low, high), **PERCENT_TICKS),
            yaxis2=nats | {"tickvals": [0, most / 2, most], "tickformat": ".2f"},
        ),
        "note": t(
            "At the top: the verdict, and the answer where it changes. {count} trajectories.", count=trajectories
        ),
    }
