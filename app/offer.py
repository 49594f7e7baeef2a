"""The models and test sets that a server offers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path

import ressdenet
from ressdenet.checkpoint import model_name
from ressdenet.datasets import DEFAULT_DATA, Dataset, dataset_path, load_dataset
from ressdenet.known_sets import KNOWN_SETS

from .choice import Models


def load_models(checkpoints: Sequence[str]) -> dict[str, ressdenet.Model]:
    """The bundled models, then the given ones, each named after its file. A name that is taken gets a number."""
    models = {name: ressdenet.load(name) for name in ressdenet.BUNDLED_MODELS}
    for path in dict.fromkeys(checkpoints):
        if path not in ressdenet.BUNDLED_MODELS:
            model, stem = ressdenet.load(path), model_name(path)
            name = next(name for n in count(1) if (name := stem if n == 1 else f"{stem}-{n}") not in models)
            model.card = replace(model.card, name=name, title=name)
            models[name] = model
    return models


def opening_model(models: Models, checkpoints: Sequence[str]) -> str:
    """The first one asked for."""
    if not checkpoints:
        return "mnist"
    return checkpoints[0] if checkpoints[0] in ressdenet.BUNDLED_MODELS else list(models)[len(ressdenet.BUNDLED_MODELS)]


def load_test_sets(models: Models, asked_for: Path | None, download: bool) -> dict[str, Dataset]:
    """By model name, and labelled by that model's classes."""
    folder, load, found = asked_for or DEFAULT_DATA, cache(load_dataset), {}
    for name, model in models.items():
        card, path = model.card, dataset_path(folder, model.card.dataset, "test")
        if (download and card.dataset in KNOWN_SETS) or (card.dataset and path.exists()):
            test_set = load(folder, card.dataset, "test", download)
            try:
                found[name] = Dataset(test_set.images, test_set.labels_as(card.classes), card.classes)
            except ressdenet.InputError as error:
                raise ressdenet.InputError(f"{path} does not suit the model {name}. {error}") from error
    if asked_for and not found:
        raise ressdenet.InputError(f"{folder} has no test set such as mnist_test.npz; add --download to fetch them.")
    return found
