"""A frame: all that follows a slider live. Only the open tab's charts are computed."""

from collections.abc import Callable, Sequence
from typing import Any

from ressdenet import Prediction
from ressdenet.phrases import Phrase
from ressdenet.views import painting, sentences

from ..state.limits import limits
from ..state.links import as_query
from ..state.view_state import TAUGHT
from . import animate, answer, compare, how, panels, results, sweep, teach
from .parts import part_keys
from .scene import Scene

TABS: dict[str, Callable[[Scene, Prediction], object]] = {
    "answer": answer.draw,
    "animate": animate.draw,
    "sweep": sweep.draw,
    "compare": compare.draw,
}


def draw_frame(scene: Scene, notices: Sequence[Phrase] = ()) -> dict[str, Any]:
    view, t = scene.view, scene.t
    frame: dict[str, Any] = {
        "view": view.controls(),
        "query": as_query(view),
        "notices": [t.word(notice) for notice in notices],
        "controls": _controls(scene),
        "parts": part_keys(scene),
    }
    if view.tab == "how":
        return frame | how.draw(scene)
    if wait := scene.wait:
        frame["wait"] = {"askAgain": wait.ask_again, "progress": wait.progress, "needsPictures": wait.needs_pictures}
        return frame | {"verdict": "none", "texts": {"verdict": t.word(wait.title), "sentence": t.word(wait.reason)}}
    if view.model == TAUGHT:
        frame["taught"] = teach.summary(scene)
    if view.tab == "results":
        frame["results"] = results.draw(scene)
    if scene.picture is None:
        return frame | {"verdict": "none", "texts": {"verdict": t("No picture"), "sentence": _invitation(scene)}}

    prediction = scene.predict()
    frame["verdict"] = prediction.verdict
    frame["texts"] = {"caption": t.word(scene.caption), **sentences.describe(prediction, t)}
    frame["panels"] = {name: panels.encode(pixels) for name, pixels in painting.paint(prediction).items()}
    if view.tab in TABS:
        frame[view.tab] = TABS[view.tab](scene, prediction)
    return frame


def _controls(scene: Scene) -> dict[str, dict[str, float]]:
    """The value that a control shows while the view state leaves it open, and the maxima that move."""
    steps, most_steps = scene.model.classifier.steps or 1, limits(scene.view.trajectories)["steps"].high
    return {
        "steps": {"value": steps, "maximum": max(most_steps, steps if scene.view.steps is None else 1)},
        "threshold": {"value": results.usual_threshold(scene.model.card)},
        "test-page": {"value": scene.tiles.page_of(scene.view.picture), "maximum": scene.tiles.pages},
    }


def _invitation(scene: Scene) -> str:
    t = scene.t
    own = {"drawing": t("Draw a digit on the pad."), "upload": t("Choose, drop or paste a picture.")}
    return own.get(scene.view.picture, t("There is no test set for this model."))
