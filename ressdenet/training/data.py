"""What a run trains on: the images, which of them are held out, and what the card says of them."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..card import PREPARATIONS, Card, Example, Preparation
from ..datasets import DEFAULT_DATA, Dataset, Rows, dataset_path, load_dataset, mixed_rows, split_rows
from ..datasets.copies import checksums, first_copies
from ..datasets.folders import Pictures, Skipped, read_classes
from ..datasets.known import KNOWN_SETS
from ..datasets.layout import Layout, find_layout
from ..datasets.listing import list_files
from ..datasets.sidecar import Sidecar
from ..errors import InputError, Say
from ..pictures.prepare import conformed
from ..settings import checked_integer

SMALLEST_SIDE, USUAL_SIDE, LARGEST_SIDE = 8, 32, 64
ENCODER_SIDE, LARGEST_ENCODER_SIDE = 112, 224
MOST_CLASSES_NAMED = 50


@dataclass(frozen=True)
class Source:
    """Either `dataset`, for `data`/NAME_train.npz, or `pictures`, a folder or zip with one folder per class."""

    dataset: str | None = None
    data: Path = DEFAULT_DATA
    pictures: Path | None = None
    size: int | None = None  # of the longer side
    preparation: Preparation | None = None
    held_out: int | None = None
    limit: int | None = None  # on the images that are used
    splits: bool = True  # whether the top folders may be splits

    def __post_init__(self) -> None:
        if (self.dataset is None) == (self.pictures is None):
            raise InputError("Name either a data set or a folder of pictures.")
        if self.limit is not None:
            checked_integer("--limit", self.limit, 2, 10**9)
        if self.preparation not in (None, *PREPARATIONS):
            raise InputError(f"--preparation must be one of {', '.join(PREPARATIONS)}, not {self.preparation!r}.")

    def layout(self, say: Say) -> Layout | None:
        if self.pictures is None:
            return None
        skipped = Skipped(say)
        layout = find_layout(list_files(Path(self.pictures), skipped), skipped, self.splits)
        skipped.finish()
        return layout


@dataclass(frozen=True)
class TrainingData:
    """For a network that trains from scratch."""

    card: Card  # with no name or networks yet
    everything: Dataset  # one copy, however large, labelled by the card's classes
    training_rows: Rows
    held_out: Dataset
    sidecar: Sidecar  # with no examples yet

    @property
    def known_as(self) -> str:
        return known_as(self.card)

    def digest(self) -> str:
        digest = hashlib.sha256(repr((self.card.classes, self.card.shape, self.card.preparation)).encode())
        for array in (self.everything.images, self.everything.labels, self.training_rows):
            digest.update(array.data)
        return digest.hexdigest()


@dataclass(frozen=True)
class EncoderData:
    """For a pretrained encoder. Every picture trains, and calibrates in its turn."""

    card: Card
    pictures: Pictures
    sidecar: Sidecar
    enlarged: bool = False  # whether the images were much smaller than the encoder's


def known_as(card: Card) -> str:
    """The public data set that this is, if it has not merely borrowed the name."""
    return card.dataset if card.dataset in KNOWN_SETS and card.classes == KNOWN_SETS[card.dataset].classes else ""


def examples(pictures: Pictures, count: int) -> tuple[Example, ...]:
    """The classes take turns."""
    labels = pictures.labels
    by_class = labels.argsort(kind="stable")
    turn = np.arange(len(labels)) - np.searchsorted(labels[by_class], labels[by_class])
    rows = by_class[turn.argsort(kind="stable")][:count]
    return tuple(Example.of(pictures.classes[labels[row]], pictures.pixels(row)) for row in rows)


def load_training_data(source: Source, say: Say, layout: Layout | None = None) -> TrainingData:
    if source.size is not None:
        checked_integer("--size", source.size, SMALLEST_SIDE, LARGEST_SIDE)
    sketches = None
    if layout := layout or source.layout(say):
        card, pictures = _from_pictures(layout, source, source.size or USUAL_SIDE, say)
        dataset, sketches = pictures.as_dataset(), pictures.sketches
        if all((image == image[..., :1]).all() for image in dataset.images):
            card, dataset = replace(card, shape=(*card.shape[:2], 1)), replace(dataset, images=dataset.images[..., :1])
    else:
        card, dataset = _from_npz(source, say)
        dataset = dataset[_limited(dataset.labels, source)] if source.limit else dataset
        card = replace(card, shape=_shape_for(dataset, source.size))
        if card.shape != dataset.images.shape[1:]:
            say(f"Resizing the images to {card.shape[1]} x {card.shape[0]} pixels.")
    dataset = replace(dataset, images=np.ascontiguousarray(conformed(dataset.images, card)))
    if source.held_out is not None:
        checked_integer("--held-out", source.held_out, 1, len(dataset) - len(dataset.classes_present()))

    training, held_out = split_rows(dataset, card.dataset, source.held_out)
    sidecar = Sidecar(test_folder=_test_folder(source, layout))
    if not known_as(card):  # people keep copies, and a copy of a training picture cannot calibrate
        sums = checksums(dataset.images)
        copies = np.isin(sums[held_out], sums[training])
        if sketches is not None:
            copies |= first_copies(sketches[held_out], sketches[training]) >= 0
        training, held_out = np.union1d(training, held_out[copies]), held_out[~copies]
        sidecar = replace(sidecar, checksums=np.unique(sums[training]))
        sidecar = sidecar if sketches is None else replace(sidecar, sketches=sketches[training])
    if len(held_out) == 0:
        raise InputError("There are too few different images to hold any out: add more of each class.")
    return TrainingData(card, dataset, training, dataset[held_out], sidecar)


def load_encoder_data(source: Source, say: Say, layout: Layout | None = None) -> EncoderData:
    side = checked_integer("--size", source.size or ENCODER_SIDE, USUAL_SIDE, LARGEST_ENCODER_SIDE)
    if source.held_out is not None:
        raise InputError("--held-out is not for --arch pretrained, which calibrates in folds.")
    if layout := layout or source.layout(say):
        card, pictures = _from_pictures(layout, source, side, say)
        assert pictures.sketches is not None
        return EncoderData(
            card, pictures, Sidecar(sketches=pictures.sketches, test_folder=_test_folder(source, layout))
        )

    card, dataset = _from_npz(source, say)
    card = replace(card, shape=(side, side, 3))
    # A public set keeps its usual held-out images out, for `calibrate`.
    rows = split_rows(dataset, card.dataset)[0] if known_as(card) else np.arange(len(dataset))
    pictures = Pictures.of(dataset, card).only(rows[_limited(dataset.labels[rows], source)])
    sums = checksums(() if known_as(card) else map(pictures.pixels, range(len(pictures))))
    return EncoderData(card, pictures, Sidecar(checksums=sums), enlarged=max(dataset.images.shape[1:3]) <= side / 2)


def _from_pictures(layout: Layout, source: Source, side: int, say: Say) -> tuple[Card, Pictures]:
    card = Card("", "", (), (side, side, 3), source.preparation or "photograph", "")
    if not (pictures := read_classes(layout.training, card, say)):
        raise InputError(f"The folders in {source.pictures} hold no pictures.")
    _tell_classes(pictures.classes, pictures.labels, say)
    return replace(card, classes=pictures.classes), pictures.only(_limited(pictures.labels, source))


def _from_npz(source: Source, say: Say) -> tuple[Card, Dataset]:
    """The card has the images' own shape, and the labels are of its classes."""
    name = str(source.dataset)
    if not (path := dataset_path(source.data, name, "train")).exists():
        if name not in KNOWN_SETS:
            raise InputError(
                f"There is no data set at {path}. Only {', '.join(KNOWN_SETS)} can be downloaded; "
                "for a folder of pictures, use --pictures."
            )
        say(f"Downloading {KNOWN_SETS[name].title} to {path}.")
    dataset = load_dataset(source.data, name, "train", download=True)
    _, height, width, channels = dataset.images.shape
    card = Card("", "", dataset.classes, (height, width, channels), source.preparation or "photograph", "")
    card = replace(card, dataset=Path(name).name.removesuffix(".npz"))
    if known := KNOWN_SETS.get(known_as(card)):
        card = replace(card, data_credit=known.credit, data_licence=known.licence)
        card = replace(card, preparation=source.preparation or known.preparation)
    else:
        card = replace(card, classes=dataset.classes_present())
    dataset = Dataset(dataset.images, dataset.labels_as(card.classes), card.classes)
    _tell_classes(card.classes, dataset.labels, say)
    return card, dataset


def _tell_classes(classes: tuple[str, ...], labels: NDArray[np.int64], say: Say) -> None:
    counts = {name: count for name, count in zip(classes, np.bincount(labels), strict=False) if count}
    if len(counts) < 2:
        raise InputError(f"Training needs at least two classes, but there is only {next(iter(counts))!r}.")
    named = ", ".join(f"{name!r} ({count:,})" for name, count in list(counts.items())[:MOST_CLASSES_NAMED])
    more = f", and {len(counts) - MOST_CLASSES_NAMED:,} more" if len(counts) > MOST_CLASSES_NAMED else ""
    say(f"{len(counts):,} classes: {named}{more}.")


def _limited(labels: NDArray[np.int64], source: Source) -> Rows:
    return np.sort(mixed_rows(labels)[: source.limit])


def _test_folder(source: Source, layout: Layout | None) -> str:
    return str(Path(source.pictures).absolute()) if source.pictures and layout and layout.test else ""


def _shape_for(dataset: Dataset, size: int | None) -> tuple[int, int, int]:
    """The images' own, if it is workable and no size is asked for."""
    _, height, width, channels = dataset.images.shape
    longer = max(height, width)
    scale = (size or (longer if longer <= LARGEST_SIDE else USUAL_SIDE)) / longer
    return max(SMALLEST_SIDE, round(scale * height)), max(SMALLEST_SIDE, round(scale * width)), channels
