"""Accuracy class by class, and plain words for when a figure should not be trusted."""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor

from ..errors import InputError
from ..phrases import Phrase

FEW_IMAGES = 10
POOR_ACCURACY = 0.7
MOST_NAMED = 10


class ClassResult(NamedTuple):
    name: str
    images: int
    right: int


def by_class(probabilities: Tensor, labels: Tensor, classes: Sequence[str]) -> list[ClassResult]:
    counts = labels.bincount(minlength=len(classes)).tolist()
    right = labels[probabilities.argmax(1) == labels].bincount(minlength=len(classes)).tolist()
    return [ClassResult(*each) for each in zip(classes, counts, right, strict=True)]


def cautions(results: Sequence[ClassResult]) -> list[Phrase]:
    """Each class counts the same here, so a large one cannot hide the others."""
    found, measured = [], [each for each in results if each.images]
    if few := [each.name for each in results if each.images < FEW_IMAGES]:
        found.append(
            Phrase(
                "Fewer than {count} pictures tested {names}: too few to say how well the model knows them.",
                count=FEW_IMAGES,
                names=_listed(few),
            )
        )
    if (mean := sum(each.right / each.images for each in measured) / len(measured)) < POOR_ACCURACY:
        found.append(Phrase("This model is poor: on average it gets {share} of a class right.", share=f"{mean:.0%}"))
    elif weak := [each.name for each in measured if each.right < each.images / 2]:
        found.append(Phrase("This model is wrong more often than right for {names}.", names=_listed(weak)))
    return found


def refuse_shifted_labels(probabilities: Tensor, labels: Tensor) -> None:
    """Labels that count from 1 can all be valid numbers, and make a good model look useless."""
    classes, guesses = probabilities.shape[1], probabilities.argmax(1)
    one_lower = float((guesses == (labels - 1) % classes).float().mean())
    of_a_constant_guess = float(labels.bincount().max() / len(labels))
    if classes > 2 and len(labels) >= FEW_IMAGES and one_lower > max(0.5, of_a_constant_guess + 0.2):
        raise InputError(
            f"The labels seem to count from 1: for {one_lower:.0%} of the images, the model names the class before "
            "the label. Number the classes from 0, as the model does."
        )


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"“{name}”" for name in names[:MOST_NAMED]) + (" …" if len(names) > MOST_NAMED else "")
