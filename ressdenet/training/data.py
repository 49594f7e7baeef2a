"""What a run trains on: the images, which of them are held out, and what the card says of them."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..card import PREPARATIONS, Card, Example, Preparation
from ..datasets import DEFAULT_DATA, Dataset, Rows, dataset_path, load_dataset, split_rows
from ..datasets.folders import checksums, load_class_folders
from ..datasets.known import KNOWN_SETS
from ..errors import InputError, Say
from ..pictures.prepare import conformed
from ..settings import checked_integer

SMALLEST_SIDE, USUAL_SIDE, LARGEST_SIDE = 8, 32, 64


@dataclass(frozen=True)
class Source:
    """Either `dataset`, for `data`/NAME_train.npz, or `pictures`, with one folder per class."""

    dataset: str | None = None
    data: Path = DEFAULT_DATA
    pictures: Path | None = None
    size: int | None = None  # of the longer side
    preparation: Preparation | None = None
    held_out: int | None = None

    def __post_init__(self) -> None:
        if (self.dataset is None) == (self.pictures is None):
            raise InputError("Name either a data set or a folder of pictures.")
        if self.size is not None:
            checked_integer("--size", self.size, SMALLEST_SIDE, LARGEST_SIDE)
        if self.preparation not in (None, *PREPARATIONS):
            raise InputError(f"--preparation must be one of {', '.join(PREPARATIONS)}, not {self.preparation!r}.")


@dataclass(frozen=True)
class TrainingData:
    card: Card  # with no name or networks yet
    everything: Dataset  # one copy, however large, labelled by the card's classes
    training_rows: Rows
    held_out: Dataset

    @property
    def known_as(self) -> str:
        """The public data set that this is, if it has not merely borrowed the name."""
        return _known_as(self.card.dataset, self.everything.classes)

    def digest(self) -> str:
        digest = hashlib.sha256(repr((self.card.classes, self.card.shape, self.card.preparation)).encode())
        for array in (self.everything.images, self.everything.labels, self.training_rows):
            digest.update(array.data)
        return digest.hexdigest()

    def examples(self, count: int) -> tuple[Example, ...]:
        """Held-out images, the classes taking turns."""
        labels = self.held_out.labels
        by_class = labels.argsort(kind="stable")
        turn = np.arange(len(labels)) - np.searchsorted(labels[by_class], labels[by_class])
        rows = by_class[turn.argsort(kind="stable")][:count]
        return tuple(Example.of(self.card.classes[labels[row]], self.held_out.images[row]) for row in rows)


def load_training_data(source: Source, say: Say) -> TrainingData:
    card, dataset = _from_pictures(Path(source.pictures), source, say) if source.pictures else _from_npz(source, say)
    if len(present := dataset.classes_present()) < 2:
        raise InputError(f"Training needs at least two classes, but there is only {present[0]!r}.")
    dataset = Dataset(np.ascontiguousarray(dataset.images), dataset.labels_as(card.classes), card.classes)
    if source.held_out is not None:
        checked_integer("--held-out", source.held_out, 1, len(dataset) - len(present))
    training, held_out = split_rows(dataset, card.dataset, source.held_out)
    if source.pictures:  # people keep copies, and a copy of a training picture cannot calibrate
        sums = np.array(checksums(dataset.images))
        copies = np.isin(sums[held_out], sums[training])
        training, held_out = np.union1d(training, held_out[copies]), held_out[~copies]
        card = replace(card, trained_checksums=tuple(np.unique(sums[training]).tolist()))
    if len(held_out) == 0:
        raise InputError("There are too few different images to hold any out: add more of each class.")
    return TrainingData(card, dataset, training, dataset[held_out])


def _from_pictures(folder: Path, source: Source, say: Say) -> tuple[Card, Dataset]:
    side = source.size or USUAL_SIDE
    card = Card("", "", (), (side, side, 3), source.preparation or "photograph", "")
    dataset = load_class_folders(folder, card, say)
    if all((image == image[..., :1]).all() for image in dataset.images):
        card, dataset = replace(card, shape=(side, side, 1)), replace(dataset, images=dataset.images[..., :1])
    return replace(card, classes=dataset.classes), dataset


def _from_npz(source: Source, say: Say) -> tuple[Card, Dataset]:
    name = str(source.dataset)
    if not (path := dataset_path(source.data, name, "train")).exists():
        if name not in KNOWN_SETS:
            raise InputError(
                f"There is no data set at {path}. Only {', '.join(KNOWN_SETS)} can be downloaded; "
                "for a folder of pictures, use --pictures."
            )
        say(f"Downloading {KNOWN_SETS[name].title} to {path}.")
    dataset = load_dataset(source.data, name, "train", download=True)
    shape = _shape_for(dataset, source.size)
    card = Card(
        "", "", dataset.classes_present(), shape, source.preparation or "photograph", "", dataset=Path(name).name
    )
    if known := KNOWN_SETS.get(_known_as(name, dataset.classes)):
        card = replace(card, classes=known.classes, data_credit=known.credit, data_licence=known.licence)
        card = replace(card, preparation=source.preparation or known.preparation)
    if shape != dataset.images.shape[1:]:
        say(f"Resizing the images to {shape[1]} x {shape[0]} pixels.")
    return card, replace(dataset, images=conformed(dataset.images, card))


def _shape_for(dataset: Dataset, size: int | None) -> tuple[int, int, int]:
    """The images' own, if it is workable and no size is asked for."""
    _, height, width, channels = dataset.images.shape
    longer = max(height, width)
    scale = (size or (longer if longer <= LARGEST_SIDE else USUAL_SIDE)) / longer
    return max(SMALLEST_SIDE, round(scale * height)), max(SMALLEST_SIDE, round(scale * width)), channels


def _known_as(name: str, classes: tuple[str, ...]) -> str:
    return name if name in KNOWN_SETS and classes == KNOWN_SETS[name].classes else ""
