"""The result view: one component that is sent JSON, and only draws it."""

import json
from functools import lru_cache
from typing import Any

import gradio as gr

from ressdenet import Prediction
from ressdenet.views import marks, painting, sentences

from . import charts, panels
from .comparison import Comparison
from .gallery import Shelf
from .links import as_query
from .measured import measured
from .parts import part
from .playback import playback
from .scene import Scene
from .scores import Scores
from .scripts import PLOTLY_ROUTE
from .setup import BRUSH_GRID
from .sweep import sweep

SCRIPTS = ("plots", "pen", "brush", "playback", "comparison", "threshold", "result")
DETAILS_KEPT = 256


class Views:
    def __init__(self, shelf: Shelf, scores: Scores) -> None:
        self.shelf, self.scores = shelf, scores
        self._compare = Comparison(shelf.models, scores)
        self._kept = lru_cache(DETAILS_KEPT)(self._work_out)

    def frame(self, scene: Scene) -> str:
        """All that follows a slider live. Only the open tab's charts are computed."""
        t, setup = scene.t, scene.setup
        texts = {"caption": scene.choice.caption(t)}
        shown: dict[str, Any] = {
            "key": scene.key(),
            "opinionKey": _opinion_key(scene),
            "tile": scene.choice.tile,
            "query": as_query(setup, self.shelf),
        }
        if setup.tab == "results":
            shown["results"] = measured(scene.model, self.scores, t)
        if not scene.choice.pixels:
            texts |= {"verdict": t("No picture"), "sentence": t("Draw a digit on the pad.")}
            return _as_json(shown | {"verdict": "none", "texts": texts})
        prediction = scene.predict()
        shown |= {
            "verdict": prediction.verdict,
            "texts": texts | sentences.describe(prediction, t),
            "panels": {name: panels.encode(pixels) for name, pixels in painting.paint(prediction).items()},
        }
        return _as_json(shown | _for_the_tab(prediction, scene))

    def detail(self, scene: Scene) -> str:
        """The sweep or the comparison. A class that follows one lesson shares the work; own pictures are not kept."""
        if not (scene.detail_key and scene.choice.pixels):
            return "{}"
        return self._kept(scene) if scene.choice.tile else self._work_out(scene)

    def _work_out(self, scene: Scene) -> str:
        content = sweep(scene) if scene.setup.tab == "sweep" else self._compare(scene)
        return _as_json({"key": scene.detail_key, scene.setup.tab: content})


def result_view(views: Views, scene: Scene) -> gr.HTML:
    """Once frames stop coming, answer its `rest` event in the `opinion` prop, and its `wonder` event in `detail`."""
    return part(
        "result",
        *SCRIPTS,
        value=views.frame(scene),
        head=f'<script src="{PLOTLY_ROUTE}"></script>',
        elem_id="result",
        opinion=second_opinion(scene),
        detail="{}",
        ramp=panels.STD_RAMP_CSS,
        ticks=painting.STD_TICKS,
        grid=BRUSH_GRID,
    )


def second_opinion(scene: Scene) -> str:
    """The same damage with the repair switched the other way. Its key ties it to its frames."""
    opinion: dict[str, Any] = {"key": _opinion_key(scene), "verdict": "none", "answer": "", "reason": ""}
    if scene.choice.pixels and scene.is_damaged:
        other = scene.predict(repair=not scene.setup.repair)
        opinion |= {"verdict": other.verdict, "panel": panels.encode(painting.as_rgba(other.reconstruction))}
        opinion |= sentences.compare(other, scene.t)
    elif scene.choice.pixels:
        opinion["reason"] = scene.t("Nothing is damaged, so repair makes no difference.")
    return _as_json(opinion)


def _for_the_tab(prediction: Prediction, scene: Scene) -> dict[str, Any]:
    if scene.setup.tab == "answer":
        return {"charts": charts.draw(prediction, scene.t), "meters": marks.meters(prediction)}
    if scene.setup.tab == "play":
        return {"play": playback(prediction, scene.t)}
    return {"detailKey": scene.detail_key, "missing": scene.setup.missing}


def _opinion_key(scene: Scene) -> str:
    return scene.key(tab="answer")


def _as_json(content: dict[str, Any]) -> str:
    return json.dumps(content, separators=(",", ":"))
