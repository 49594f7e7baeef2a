"""The models and test sets that a server offers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path

import ressdenet
from ressdenet.checkpoint import model_name
from ressdenet.datasets import DEFAULT_DATA, Dataset, dataset_path, load_dataset
from ressdenet.known_sets import KNOWN_SETS

from .choice import Models


def name_checkpoints(checkpoints: Sequence[str]) -> dict[str, str]:
    """The user's own, each named after its file. A name that is taken gets a number."""
    named: dict[str, str] = {}
    for path in dict.fromkeys(checkpoints):
        if path not in ressdenet.BUNDLED_MODELS:
            stem, taken = model_name(path), {*ressdenet.BUNDLED_MODELS, *named}
            named[next(name for n in count(1) if (name := stem if n == 1 else f"{stem}-{n}") not in taken)] = path
    return named


def load_models(own: Mapping[str, str]) -> dict[str, ressdenet.Model]:
    models = {name: ressdenet.load(name) for name in ressdenet.BUNDLED_MODELS}
    for name, path in own.items():
        models[name] = ressdenet.load(path)
        models[name].card = replace(models[name].card, name=name, title=name)
    return models


def opening_model(own: Mapping[str, str], checkpoints: Sequence[str]) -> str:
    """The first one asked for."""
    first = checkpoints[0] if checkpoints else "mnist"
    return first if first in ressdenet.BUNDLED_MODELS else next(iter(own))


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
