"""From app.py's options to its catalogue."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import count
from pathlib import Path

import numpy as np

import ressdenet
from ressdenet import InputError
from ressdenet.card import Card
from ressdenet.checkpoint import checkpoint_path, model_name, weights_hash
from ressdenet.datasets import DEFAULT_DATA, Dataset, dataset_path, load_dataset
from ressdenet.datasets.folders import Pictures, read_test_pictures
from ressdenet.datasets.known import KNOWN_SETS
from ressdenet.datasets.sidecar import Sidecar, read_sidecar

from .catalogue import TEACHING_MODEL, Catalogue, Offer
from .scorecards import scorecards_of
from .tiles import Tiles, example_tiles
from .view_state import TAUGHT

say = partial(print, file=sys.stderr)


def load_catalogue(
    checkpoints: Sequence[str] = (),
    scores: Path | None = None,
    data: Path | None = None,
    download: bool = False,
    pictures: Path | None = None,
) -> Catalogue:
    """It opens on the first of `checkpoints`."""
    test_set = partial(_from_data_folder, data or DEFAULT_DATA, download, cache(load_dataset))
    offers = {}
    for name in ressdenet.BUNDLED_MODELS:
        model = ressdenet.load(name)
        if name == TEACHING_MODEL:  # `train` called it after its file
            model.card = replace(model.card, title="Photos")
        offers[name] = Offer.bundled(model, Tiles(model.card, test_set(model.card)))

    own = _name_checkpoints(checkpoints)
    for name, path in own.items():
        model = ressdenet.load(path)
        card = model.card = replace(model.card, name=name, title=name)
        sidecar = read_sidecar(checkpoint_path(path), card, weights_hash(model))
        gallery = example_tiles(sidecar.examples, card, sidecar.examples_trained_on) or None
        tiles = Tiles(card, _from_pictures(pictures, sidecar, card) or test_set(card), gallery)
        offers[name] = Offer(model, tiles, scorecards_of(model, scores) if scores else [])

    if scores and not any(offers[name].scorecards for name in own):
        raise InputError(f"{scores} has no scores of a --model's weights: `ressdenet evaluate --out` writes them.")
    if pictures and not any(offers[name].tiles.test_size for name in own):
        raise InputError(f"{pictures} has no test pictures for a --model: its folders must be the model's classes.")
    if data and not any(offer.tiles.test_size for offer in offers.values()):
        raise InputError(f"{data} has no test set such as mnist_test.npz; add --download to fetch them.")
    first = checkpoints[0] if checkpoints else "mnist"
    return Catalogue(offers, first if first in ressdenet.BUNDLED_MODELS else next(iter(own)))


def _name_checkpoints(checkpoints: Sequence[str]) -> dict[str, str]:
    """The user's own, each named after its file. A name that is taken gets a number."""
    named: dict[str, str] = {}
    for path in dict.fromkeys(checkpoints):
        if path not in ressdenet.BUNDLED_MODELS:
            stem, taken = model_name(path), {*ressdenet.BUNDLED_MODELS, TAUGHT, *named}
            named[next(name for n in count(1) if (name := stem if n == 1 else f"{stem}-{n}") not in taken)] = path
    return named


def _from_data_folder(folder: Path, download: bool, load: Callable[..., Dataset], card: Card) -> Pictures | None:
    path = dataset_path(folder, card.dataset, "test")
    if not ((download and card.dataset in KNOWN_SETS) or (card.dataset and path.exists())):
        return None
    dataset = load(folder, card.dataset, "test", download)
    try:
        labels = dataset.labels_as(card.classes)
    except InputError as error:
        raise InputError(f"{path} does not suit the model {card.name}. {error}") from error
    return Pictures.of(Dataset(dataset.images, labels, card.classes), card)


def _from_pictures(asked_for: Path | None, sidecar: Sidecar, card: Card) -> Pictures | None:
    """The folder that was asked for, else the test split that the model was trained beside."""
    if not (asked_for or sidecar.test_folder):
        return None
    folder = asked_for or Path(sidecar.test_folder)
    if not asked_for and not folder.exists():
        say(f"The test pictures of {card.name} are no longer at {folder}: --pictures names another place.")
        return None
    found = read_test_pictures(folder, card, say)
    known = np.array([name in card.classes for name in found.classes])[found.labels]
    return found.only(np.flatnonzero(known & ~sidecar.trained_on(found)))
