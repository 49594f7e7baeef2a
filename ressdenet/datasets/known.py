"""The public data sets that can be downloaded, and that the bundled models know."""

from dataclasses import dataclass

from ..card import Preparation

DIGITS = tuple("0123456789")


@dataclass(frozen=True)
class KnownSet:
    title: str
    classes: tuple[str, ...]
    shape: tuple[int, int, int]
    preparation: Preparation
    credit: str
    licence: str


KNOWN_SETS = {
    "mnist": KnownSet(
        "MNIST",
        DIGITS,
        (28, 28, 1),
        "handwriting",
        "MNIST, by LeCun, Cortes and Burges.",
        "Commonly distributed under CC BY-SA 3.0.",
    ),
    "svhn": KnownSet(
        "SVHN",
        DIGITS,
        (32, 32, 3),
        "house-number",
        "Street View House Numbers, by Netzer et al.",
        "Non-commercial use only.",
    ),
    "cifar10": KnownSet(
        "CIFAR-10",
        ("airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"),
        (32, 32, 3),
        "photograph",
        "CIFAR-10, by Krizhevsky.",
        "No licence is stated; the author asks for a citation.",
    ),
}
