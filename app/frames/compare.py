"""The Compare tab: the same damaged picture through every method that knows the same classes."""

from functools import cache
from pathlib import Path
from typing import Any

import ressdenet
from ressdenet import Model, Prediction
from ressdenet.card import Card
from ressdenet.checkpoint import model_name
from ressdenet.datasets.known import KNOWN_SETS
from ressdenet.evaluation.scorecard_file import Scorecard
from ressdenet.files import CHECKPOINTS
from ressdenet.paper.published import TITLES
from ressdenet.settings import Settings
from ressdenet.views import marks, sentences
from ressdenet.views.language import Language

from ..state.scorecards import bundled_scorecards
from .figures import rounded
from .scene import Scene

METHODS = CHECKPOINTS / "methods"
MOST_SAMPLES = Settings.trajectories  # of a rival, some of which run a whole network for each


def draw(scene: Scene, prediction: Prediction) -> dict[str, Any]:
    """The view's own model, from the very prediction that the verdict above it shows. Its rivals are parts."""
    return _offered_entry(scene, scene.view.model, prediction)


def rivals(scene: Scene) -> list[str | Path]:
    """The names of the other offered models that solve the same task, and then the files of the bundled methods."""
    card, known = scene.model.card, KNOWN_SETS.get(scene.model.card.dataset)
    others = scene.catalogue.models.items()
    names = [name for name, model in others if name != scene.view.model and _task(model.card) == _task(card)]
    has_methods = known and (known.classes, known.shape) == (card.classes, card.shape)
    return [*names, *(method_files(card.dataset) if has_methods else [])]


def rival_entry(scene: Scene, number: int) -> dict[str, Any]:
    rival = rivals(scene)[number]
    model = _method(rival) if isinstance(rival, Path) else scene.catalogue.model(rival)
    samples = model.classifier.distinct_samples or min(scene.view.trajectories, MOST_SAMPLES)
    prediction = scene.predict(model, trajectories=samples)
    if isinstance(rival, str):
        return _offered_entry(scene, rival, prediction)
    title = scene.t(TITLES[model.card.architecture])
    return _entry(title, prediction, bundled_scorecards(model_name(rival)), scene.t)


@cache
def method_files(dataset: str) -> list[Path]:
    return [path for arch in TITLES if (path := METHODS / f"{dataset}-{arch}.safetensors").is_file()]


@cache
def _method(path: Path) -> Model:
    """On first use, so that the first screen does not wait for it."""
    return ressdenet.load(path)


def _task(card: Card) -> object:
    return card.dataset, card.classes, card.shape


def _offered_entry(scene: Scene, name: str, prediction: Prediction) -> dict[str, Any]:
    card = prediction.card
    title = scene.t(TITLES[card.architecture]) if scene.catalogue.is_bundled(name) else card.title
    return _entry(title, prediction, scene.catalogue.scorecards(name), scene.t)


def _entry(title: str, prediction: Prediction, scorecards: list[Scorecard], t: Language) -> dict[str, Any]:
    counts, budget = marks.counts(prediction, prediction.ranking[0]), prediction.card.training_budget
    accuracy = f"{scorecards[0]['conditions'][0]['accuracy']['mean']:.1f}%" if scorecards else t("not measured")
    return {
        "title": title,
        "verdict": prediction.verdict,
        "answer": f"{sentences.guess(prediction, t)} · {sentences.verdict(prediction, t)}",
        "heights": rounded(counts / counts.max()),
        "counts": counts.tolist(),
        "accuracy": t("Test accuracy {accuracy}", accuracy=accuracy),
        "budget": t("Trained for {steps} × {batch} images", steps=f"{budget[0]:,}", batch=budget[1]) if budget else "",
    }
