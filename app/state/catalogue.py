"""What a server offers: its models, with their pictures and scorecards. It is the same for every visitor."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path

import ressdenet
from ressdenet.checkpoint import model_name
from ressdenet.datasets import DEFAULT_DATA, Dataset, dataset_path, load_dataset
from ressdenet.datasets.known import KNOWN_SETS
from ressdenet.evaluation.scorecard_file import Scorecard

from .scorecards import bundled_scorecards, own_scorecards
from .tiles import Tiles
from .view_state import checked_choice

Models = Mapping[str, ressdenet.Model]


class Catalogue:
    def __init__(
        self,
        models: Models,
        opening_model: str = "mnist",
        test_sets: Mapping[str, Dataset] | None = None,
        own_scorecards: Mapping[str, list[Scorecard]] | None = None,
    ) -> None:
        """The mappings are by the models' names. `own_scorecards` has an entry for each model that is not bundled."""
        self.models, self.opening_model, self.test_sets = models, opening_model, test_sets or {}
        self._own_scorecards = own_scorecards or {}
        self._tiles = {name: Tiles(model.card, self.test_sets.get(name)) for name, model in models.items()}

    def model(self, name: object) -> ressdenet.Model:
        return self.models[checked_choice("model", name, self.models)]

    def tiles(self, model: str) -> Tiles:
        return self._tiles[model]

    def is_bundled(self, model: str) -> bool:
        return model not in self._own_scorecards

    def scorecards(self, model: str) -> list[Scorecard]:
        """A user's checkpoint never borrows a bundled model's."""
        return bundled_scorecards(model) if self.is_bundled(model) else self._own_scorecards[model]


def load_catalogue(checkpoints: Sequence[str], scores: Path | None, data: Path | None, download: bool) -> Catalogue:
    """From app.py's options."""
    own = _name_checkpoints(checkpoints)
    models, scorecards = _load_models(own), own_scorecards(own, scores)
    return Catalogue(models, _opening_model(own, checkpoints), _load_test_sets(models, data, download), scorecards)


def _name_checkpoints(checkpoints: Sequence[str]) -> dict[str, str]:
    """The user's own, each named after its file. A name that is taken gets a number."""
    named: dict[str, str] = {}
    for path in dict.fromkeys(checkpoints):
        if path not in ressdenet.BUNDLED_MODELS:
            stem, taken = model_name(path), {*ressdenet.BUNDLED_MODELS, *named}
            named[next(name for n in count(1) if (name := stem if n == 1 else f"{stem}-{n}") not in taken)] = path
    return named


def _load_models(own: Mapping[str, str]) -> dict[str, ressdenet.Model]:
    models = {name: ressdenet.load(name) for name in ressdenet.BUNDLED_MODELS}
    for name, path in own.items():
        models[name] = ressdenet.load(path)
        models[name].card = replace(models[name].card, name=name, title=name)
    return models


def _opening_model(own: Mapping[str, str], checkpoints: Sequence[str]) -> str:
    """The first one asked for."""
    first = checkpoints[0] if checkpoints else "mnist"
    return first if first in ressdenet.BUNDLED_MODELS else next(iter(own))


def _load_test_sets(models: Models, asked_for: Path | None, download: bool) -> dict[str, Dataset]:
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
