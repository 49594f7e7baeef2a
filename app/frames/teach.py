"""Teaching in the page: from a visitor's named pictures to a model of their own."""

import base64
import io
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from PIL import Image

from ressdenet import InputError, Model
from ressdenet.datasets.folders import Pictures
from ressdenet.datasets.layout import class_key
from ressdenet.evaluation.by_class import ClassResult, by_class, cautions
from ressdenet.evaluation.metrics import accuracy
from ressdenet.pictures.decode import decode_picture
from ressdenet.pictures.given import as_picture
from ressdenet.pictures.prepare import prepare
from ressdenet.training.data import examples
from ressdenet.training.on_features import FEWEST_IN_A_CENTRE, fit_on_features
from ressdenet.training.presets import FOR_PRETRAINED, pretrained_recipe

from ..state.catalogue import Offer
from ..state.tiles import TILES_PER_PAGE, Tiles, example_tiles, other_things
from ..state.view_state import TAUGHT
from .panels import data_url
from .scene import Scene

CLASSES, PICTURES = range(2, 11), range(FEWEST_IN_A_CENTRE, 51)  # the second is for each class
LONGEST_NAME = 40
JPEG_QUALITY = 85  # 500 such pictures fit in a browser's storage
JPEG_URL = "data:image/jpeg;base64,"


@dataclass(frozen=True)
class Examples:
    """What a model is to be taught from."""

    names: tuple[str, ...]
    files: list[bytes]
    labels: list[int]


def as_example(content: bytes, like: Model) -> str:
    """A picture at the size that teaching uses, for the browser to keep."""
    return data_url(as_picture(prepare(decode_picture(content), like.card)), "JPEG", quality=JPEG_QUALITY)


def read_examples(classes: Any, like: Model) -> Examples:
    """From a list of names with their pictures. It decodes no pixels, so a refusal is quick."""
    try:
        names, pictures = [" ".join(each["name"].split()) for each in classes], [each["pictures"] for each in classes]
        _check(names, list(map(len, pictures)))
        urls = [url for in_class in pictures for url in in_class]
        files = [base64.b64decode(url.removeprefix(JPEG_URL)) for url in urls]
        sizes = {Image.open(io.BytesIO(file), formats=["JPEG"]).size for file in files}
    except InputError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError, OSError, Image.DecompressionBombError) as error:
        raise InputError("The request is damaged: reload the page.") from error
    if sizes != {like.card.shape[:2]}:
        raise InputError("The request is damaged: reload the page.")
    return Examples(tuple(names), files, [label for label, in_class in enumerate(pictures) for _ in in_class])


def _check(names: list[str], counts: list[int]) -> None:
    if len(names) not in CLASSES:
        raise InputError("Teach from {low} to {high} classes.", low=CLASSES[0], high=CLASSES[-1])
    if not all(0 < len(name) <= LONGEST_NAME for name in names):
        raise InputError("Give each class a name of at most {count} characters.", count=LONGEST_NAME)
    for place, (name, count) in enumerate(zip(names, counts, strict=True)):
        name.encode()  # half a character could not be saved
        if class_key(name) in map(class_key, names[:place]):
            raise InputError("Two classes are called “{name}”.", name=name)
        if count not in PICTURES:
            raise InputError(
                "“{name}” has {count} pictures, and needs from {low} to {high}.",
                name=name,
                count=count,
                low=PICTURES[0],
                high=PICTURES[-1],
            )


def teach(given: Examples, like: Model, advance: Callable[[float], object]) -> Offer:
    """The same examples give the same model, so one that was forgotten comes back as it was."""
    recipe = pretrained_recipe({}, len(given.files))
    card = replace(
        like.card,
        name=TAUGHT,
        title="Taught in the page",
        classes=given.names,
        dataset="",
        data_credit="",
        data_licence="",
        training=f"Taught in the page from {len(given.files)} pictures, on the frozen encoder {recipe.encoder}.",
        recipe={setting: getattr(recipe, setting) for setting in FOR_PRETRAINED},
    )
    pixels = [prepare(Image.open(io.BytesIO(file), formats=["JPEG"]), card) for file in given.files]
    pictures = Pictures(pixels.__getitem__, np.array(given.labels), given.names)
    fitted = fit_on_features(card, pictures, like, recipe, like.device, advance)

    labels = torch.tensor(given.labels)
    scorecard = {
        "dataset": "",
        "images": len(labels),
        "classes": [each._asdict() for each in by_class(fitted.probabilities[0], labels, given.names)],
        "conditions": [
            {"missing_rate": rate, "noise": 0, "repair": True, "accuracy": {"mean": 100 * accuracy(answers, labels)}}
            for rate, answers in fitted.probabilities.items()
        ],
        "outliers": [],
    }
    own = example_tiles(examples(pictures, TILES_PER_PAGE - len(other_things(card, 0))), card, trained_on=True)
    return Offer(fitted.model, Tiles(card, gallery=[*own, *other_things(card, len(own))]), [scorecard])


def summary(scene: Scene) -> list[str]:
    """How well the view's taught model did, line by line."""
    t, results = scene.t, [ClassResult(**row) for row in scene.offer.scorecards[0]["classes"]]
    each_class = ", ".join(f"{each.name} {each.right}/{each.images}" for each in results)
    right = t("Right, for pictures that were held back in turn: {classes}.", classes=each_class)
    return [right, *map(t.word, cautions(results))]
