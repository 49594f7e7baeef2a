"""A user's own pictures, read from their files."""

import math
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm

from ..card import Card
from ..errors import InputError, Say
from ..pictures.decode import decode_picture
from ..pictures.prepare import conformed, prepare
from . import Dataset
from .copies import SKETCH_LENGTH, Sketches, sketch
from .layout import Classes, class_key, find_layout
from .listing import File, list_files

MOST_NAMED = 5  # skipped files
FILES_AT_ONCE = 64


@dataclass(frozen=True)
class Pictures:
    """Labelled pictures that are fetched one at a time, so that they need not all be in memory."""

    pixels: Callable[[int], NDArray[np.uint8]]  # of one row, prepared
    labels: NDArray[np.int64]
    classes: tuple[str, ...]
    sketches: Sketches | None = None

    @classmethod
    def of(cls, dataset: Dataset, card: Card | None = None) -> "Pictures":
        """With a `card`, each image gets its size and colours as it is fetched."""
        images = dataset.images
        return cls(
            lambda row: conformed(images[[row]], card)[0] if card else images[row], dataset.labels, dataset.classes
        )

    def __len__(self) -> int:
        return len(self.labels)

    def images(self, rows: Sequence[int] | NDArray[np.int64]) -> NDArray[np.uint8]:
        images = np.empty((len(rows), *self.pixels(0).shape), np.uint8)
        for place, row in enumerate(rows):
            images[place] = self.pixels(row)
        return images

    def only(self, rows: NDArray[np.int64]) -> "Pictures":
        sketches = None if self.sketches is None else self.sketches[rows]
        return Pictures(lambda row: self.pixels(rows[row]), self.labels[rows], self.classes, sketches)

    def as_dataset(self) -> Dataset:
        return Dataset(self.images(range(len(self))), self.labels, self.classes)


class Skipped:
    """Names the first few things that were skipped, and counts the rest."""

    def __init__(self, say: Say) -> None:
        self.say, self.count = say, 0

    def __call__(self, line: str) -> None:
        is_skip = line.startswith("Skipped")
        self.count += is_skip
        if self.count <= MOST_NAMED or not is_skip:
            self.say(line)

    def finish(self) -> None:
        if self.count > MOST_NAMED:
            self.say(f"Skipped {self.count - MOST_NAMED:,} more.")


def read_classes(classes: Classes, card: Card, say: Say) -> Pictures:
    """Prepared for `card`, into a temporary file without a name. `say` is told what was left out."""
    files = [(file, name) for name, in_class in classes.items() for file in in_class]
    spool, skipped = tempfile.TemporaryFile(), Skipped(say)  # noqa: SIM115, as it lives on in the result
    names: list[str] = []
    sketches = np.empty((len(files), SKETCH_LENGTH), np.uint8)
    for (file, name), outcome in zip(files, _prepared([file for file, _ in files], card), strict=True):
        if isinstance(outcome, InputError):
            skipped(f"Skipped {file.path}: {outcome}")
        else:
            spool.write(outcome.tobytes())
            sketches[len(names)] = sketch(outcome)
            names.append(name)
    skipped.finish()
    used = {name: label for label, name in enumerate(dict.fromkeys(names))}
    for name in (name for name in classes if name not in used and name):
        say(f"Skipped the class {name!r}: It holds no picture.")

    size, reading = math.prod(card.shape), threading.Lock()

    def pixels(row: int) -> NDArray[np.uint8]:
        with reading:
            spool.seek(int(row) * size)
            return np.frombuffer(spool.read(size), np.uint8).reshape(card.shape)

    weakref.finalize(pixels, spool.close)
    return Pictures(pixels, np.array([used[name] for name in names], np.int64), tuple(used), sketches[: len(names)])


def read_test_pictures(root: Path, card: Card, say: Say, splits: bool = True) -> Pictures:
    """The test split, if there is one, else all. A class is spelled as the model spells it."""
    layout = find_layout(list_files(root, say), say, splits)
    spelled = {class_key(name): name for name in card.classes}
    classes = {spelled.get(class_key(name), name): files for name, files in (layout.test or layout.training).items()}
    if not (pictures := read_classes(classes, card, say)):
        raise InputError(f"The folders in {root} hold no pictures.")
    return pictures


def read_unlabelled(root: Path, card: Card, say: Say) -> Pictures:
    """Every picture below `root`, whatever its class."""
    if not (pictures := read_classes({"": list(list_files(root, say).files_below())}, card, say)):
        raise InputError(f"{root} holds no pictures.")
    return pictures


def _prepared(files: Sequence[File], card: Card) -> Iterator[NDArray[np.uint8] | InputError]:
    def read(file: File) -> NDArray[np.uint8] | InputError:
        try:
            return prepare(decode_picture(file.read()), card)
        except InputError as error:
            return error.with_traceback(None)

    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        # In parts, because map queues all that it is given.
        parts = (files[first : first + FILES_AT_ONCE] for first in range(0, len(files), FILES_AT_ONCE))
        outcomes = (outcome for part in parts for outcome in pool.map(read, part))
        yield from tqdm(outcomes, "Reading", len(files), leave=False, unit=" files", disable=None)
