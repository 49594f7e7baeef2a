"""The Compare tab: the same damaged picture through every method that knows the same classes."""

from functools import cache
from pathlib import Path
from typing import Any

import ressdenet
from ressdenet import Prediction
from ressdenet.card import Card
from ressdenet.datasets.known import KNOWN_SETS
from ressdenet.files import CHECKPOINTS
from ressdenet.paper.published import TITLES
from ressdenet.settings import Settings
from ressdenet.views import marks, sentences
from ressdenet.views.language import Language

from ..state.catalogue import Offer
from ..state.tiles import Tiles
from ..state.view_state import TAUGHT
from .figures import rounded
from .scene import Scene

METHODS = CHECKPOINTS / "methods"
MOST_SAMPLES = Settings.trajectories  # of a rival, some of which run a whole network for each


def draw(scene: Scene, prediction: Prediction) -> dict[str, Any]:
    """The view's own model, from the very prediction that the verdict above it shows. Its rivals are parts."""
    return {"entry": _entry(scene.offer, prediction, scene.t), "leftOut": _left_out(scene)}


def rivals(scene: Scene) -> list[str | Path]:
    """The names of the other offered models that solve the same task, and then the files of the bundled methods."""
    card = scene.model.card
    others = scene.catalogue.models.items()
    names = [name for name, model in others if name != scene.view.model and _task(model.card) == _task(card)]
    return [*names, *(method_files(card.dataset) if _has_methods(card) else [])]


def rival_entry(scene: Scene, number: int) -> dict[str, Any]:
    rival = rivals(scene)[number]
    offer = _method(rival) if isinstance(rival, Path) else scene.catalogue.offer(rival)
    samples = offer.model.classifier.distinct_samples or min(scene.view.trajectories, MOST_SAMPLES)
    return _entry(offer, scene.predict(offer.model, trajectories=samples), scene.t)


def _left_out(scene: Scene) -> str:
    """The user's other checkpoints, and any model of the same classes, that cannot take this very picture."""
    card, t, reasons = scene.model.card, scene.t, []
    for name, offer in scene.catalogue.offers.items():
        other = offer.model.card
        if name == scene.view.model or _task(other) == _task(card):
            continue
        if (other.dataset, other.classes) == (card.dataset, card.classes):
            title = t(other.title) if offer.is_bundled else other.title
            reasons.append(t("{name} is left out, because it reads pictures of another size or colour.", name=title))
        elif not offer.is_bundled:
            reasons.append(t("{name} is left out, because it knows other classes or other data.", name=other.title))
    if not _has_methods(card):
        reasons.append(t("The paper’s methods were trained only on small MNIST, SVHN and CIFAR-10 images."))
    return " ".join(reasons)


def _has_methods(card: Card) -> bool:
    known = KNOWN_SETS.get(card.dataset)
    return known is not None and (known.classes, known.shape) == (card.classes, card.shape)


@cache
def method_files(dataset: str) -> list[Path]:
    return [path for arch in TITLES if (path := METHODS / f"{dataset}-{arch}.safetensors").is_file()]


@cache
def _method(path: Path) -> Offer:
    """On first use, so that the first screen does not wait for it."""
    model = ressdenet.load(path)
    return Offer.bundled(model, Tiles(model.card, gallery=[]))


def _task(card: Card) -> object:
    return card.dataset, card.classes, card.shape


def _title(offer: Offer, t: Language) -> str:
    card = offer.model.card
    if not (offer.is_bundled or card.name == TAUGHT):
        return card.title
    is_a_rival = card.architecture == "compact" and card.name not in ressdenet.BUNDLED_MODELS
    return t("Compact, at the rivals’ budget") if is_a_rival else t(TITLES[card.architecture])


def _entry(offer: Offer, prediction: Prediction, t: Language) -> dict[str, Any]:
    card, scorecards = prediction.card, offer.scorecards
    counts = marks.counts(prediction, prediction.ranking[0])
    budget = " + ".join(f"{steps:,} × {batch}" for steps, batch in card.training_budgets)
    accuracy = f"{scorecards[0]['conditions'][0]['accuracy']['mean']:.1f}%" if scorecards else t("not measured")
    return {
        "title": _title(offer, t),
        "verdict": prediction.verdict,
        "answer": sentences.guess(prediction, t),
        "word": sentences.verdict(prediction, t),
        "heights": rounded(counts / counts.max()),
        "counts": counts.tolist(),
        "accuracy": t("Test accuracy {accuracy}", accuracy=accuracy),
        "budget": t("Saw {budget} images", budget=budget) if budget else "",
    }
