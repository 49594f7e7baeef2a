"""The Compare tab: the same damaged picture through every method that knows the same classes."""

from functools import cache
from pathlib import Path
from typing import Any

import ressdenet
from ressdenet import Model
from ressdenet.checkpoint import model_name
from ressdenet.paper.published import TITLES
from ressdenet.paths import CHECKPOINTS
from ressdenet.scoring.files import Scorecard
from ressdenet.settings import DEFAULT_TRAJECTORIES
from ressdenet.views import marks, sentences

from .choice import Models
from .figures import rounded
from .scene import Scene
from .scores import Scores, bundled

METHODS = CHECKPOINTS / "methods"


class Comparison:
    def __init__(self, models: Models, scores: Scores) -> None:
        self.models, self.scores = models, scores

    def __call__(self, scene: Scene) -> list[dict[str, Any]]:
        card = scene.model.card
        offered = [scene.model, *(model for model in self.models.values() if model is not scene.model)]
        rivals = [(model, self.scores.of(model.card.name)) for model in offered]
        rivals += [(_method(path), bundled(model_name(path))) for path in method_files(card.dataset)]
        return [
            _entry(model, scorecards, scene, model.card.name in self.scores.own and model in offered)
            for model, scorecards in rivals
            if (model.card.dataset, model.card.classes, model.card.shape) == (card.dataset, card.classes, card.shape)
        ]


def method_files(dataset: str) -> list[Path]:
    return [path for arch in TITLES if (path := METHODS / f"{dataset}-{arch}.safetensors").is_file()]


@cache
def _method(path: Path) -> Model:
    """On first use, so that the first screen does not wait for it."""
    return ressdenet.load(path)


def _entry(model: Model, scorecards: list[Scorecard], scene: Scene, is_own: bool) -> dict[str, Any]:
    t, card = scene.t, model.card
    samples = model.classifier.distinct_samples or min(scene.setup.trajectories, DEFAULT_TRAJECTORIES)
    prediction = model.predict(scene.pixels, **scene.options(trajectories=samples))
    counts, budget = marks.counts(prediction, prediction.ranking[0]), card.training_budget
    accuracy = f"{scorecards[0]['conditions'][0]['accuracy']['mean']:.1f}%" if scorecards else t("not measured")
    return {
        "title": card.title if is_own else t(TITLES[card.architecture]),
        "verdict": prediction.verdict,
        "answer": f"{sentences.guess(prediction, t)} · {sentences.verdict(prediction, t)}",
        "heights": rounded(counts / counts.max()),
        "counts": counts.tolist(),
        "accuracy": t("Test accuracy {accuracy}", accuracy=accuracy),
        "budget": t("Trained for {steps} × {batch} images", steps=f"{budget[0]:,}", batch=budget[1]) if budget else "",
    }
