"""The result view: one component that is sent one JSON frame per prediction, and only draws it."""

import json
from dataclasses import asdict, astuple, replace
from importlib.metadata import version
from typing import Any

import gradio as gr

from ressdenet import Model, Prediction
from ressdenet.settings import Settings

from . import charts, panels, sentences
from .choice import Choice
from .style import static

PLOTLY_ROUTE = f"plotly-{version('plotly')}.min.js"


def result_view(model: Model, choice: Choice, settings: Settings) -> gr.HTML:
    """Its `rest` event fires once frames stop coming; answer it in the `opinion` prop."""
    return gr.HTML(
        frame(model, choice, settings),
        html_template=static("result.html"),
        js_on_load=static("result.js"),
        head=f'<script src="{PLOTLY_ROUTE}"></script>',
        apply_default_css=False,
        elem_id="result",
        opinion=second_opinion(model, choice, settings),
        ramp=panels.STD_RAMP_CSS,
        ticks=panels.STD_TICKS,
    )


def frame(model: Model, choice: Choice, settings: Settings) -> str:
    shown: dict[str, Any] = {"key": _key(model, choice, settings), "tile": choice.tile}
    if not choice.pixels:
        texts = {"caption": choice.caption, "verdict": "No picture", "sentence": "Draw a digit on the pad."}
        return json.dumps(shown | {"verdict": "none", "texts": texts})
    prediction = _predict(model, choice, settings)
    return json.dumps(
        shown
        | {
            "verdict": prediction.verdict,
            "texts": {"caption": choice.caption, **sentences.describe(prediction)},
            "panels": {name: panels.encode(pixels) for name, pixels in panels.paint(prediction).items()},
            "charts": charts.draw(prediction),
            "meters": _meters(prediction),
        },
        separators=(",", ":"),
    )


def second_opinion(model: Model, choice: Choice, settings: Settings) -> str:
    """The same damage with the repair switched the other way. Its key ties it to its frame."""
    opinion: dict[str, Any] = {"key": _key(model, choice, settings), "verdict": "none", "answer": "", "reason": ""}
    if choice.pixels and (settings.missing_rate or settings.noise):
        other = _predict(model, choice, replace(settings, repair=not settings.repair))
        opinion |= {"verdict": other.verdict, "panel": panels.encode(panels.as_rgba(other.reconstruction))}
        opinion |= sentences.compare(other)
    elif choice.pixels:
        opinion["reason"] = "Nothing is damaged, so repair makes no difference."
    return json.dumps(opinion)


def _predict(model: Model, choice: Choice, settings: Settings) -> Prediction:
    return model.predict(choice.pixels[model.card.name], **asdict(settings))


def _key(model: Model, choice: Choice, settings: Settings) -> str:
    return "/".join(map(str, (choice.identity, model.card.name, *astuple(settings))))


def _meters(prediction: Prediction) -> dict[str, float]:
    """Each as a share of its scale."""
    most_entropy = prediction.card.most_entropy
    return {
        "aleatoric": prediction.aleatoric / most_entropy,
        "epistemic": prediction.epistemic / most_entropy,
        "strangeness": prediction.strangeness,
        "threshold": prediction.unfamiliar_above,
    }
