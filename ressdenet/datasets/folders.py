"""A user's own pictures, one folder per class, as a data set."""

import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm

from ..card import Card
from ..errors import InputError, Say
from ..files import name_of
from ..pictures.prepare import prepare
from . import Dataset

CLUTTER = {"__macosx", "@eadir", "$recycle.bin", "thumbs.db", "desktop.ini", "icon\r"}
SPLIT_NAMES = {"train", "training", "val", "valid", "validation", "test", "testing"}
MOST_NAMED = 5  # skipped files
FILES_AT_ONCE = 256


def load_class_folders(root: Path, card: Card, say: Say) -> Dataset:
    """Every picture below each of `root`'s folders, prepared for `card`. `say` is told what was left out."""
    entries = _entries(root)
    folders = [entry for entry in entries if entry.is_dir()]
    if not folders:
        raise InputError(f"{root} has no folders: put the pictures of each class in a folder named after it.")
    if {"train", "training"} & (names := {folder.name.lower() for folder in folders}) and len(names & SPLIT_NAMES) > 1:
        raise InputError(f"The folders in {root} are splits, not classes: name one of them, such as {root / 'train'}.")

    files_by_class = [list(_files_below(folder)) for folder in folders]
    files = [file for in_class in files_by_class for file in in_class]
    images, rows, skipped = _read(files, card)
    skipped += [f"{entry}: It is in no class's folder." for entry in entries if not entry.is_dir()]
    folder_of = np.repeat(np.arange(len(folders)), list(map(len, files_by_class)))[rows]
    used, labels = np.unique_inverse(folder_of)
    skipped += [f"{folder}: It holds no picture." for number, folder in enumerate(folders) if number not in used]
    _tell_skipped(skipped, say)
    if not rows:
        raise InputError(f"The folders in {root} hold no pictures.")
    classes = tuple(name_of(folders[number]) for number in used)
    if len(set(classes)) < len(classes):
        raise InputError(f"Two folders in {root} have names that read the same.")
    return Dataset(images, labels.astype(np.int64), classes)


def load_pictures(root: Path, card: Card, say: Say) -> NDArray[np.uint8]:
    """Every picture below `root`, whatever its class."""
    images, rows, skipped = _read(list(_files_below(root)), card)
    _tell_skipped(skipped, say)
    if not rows:
        raise InputError(f"{root} holds no pictures.")
    return images


def checksums(images: NDArray[np.uint8]) -> list[int]:
    return [zlib.crc32(image.tobytes()) for image in images]


def _entries(folder: Path) -> list[Path]:
    try:
        entries = sorted(folder.iterdir(), key=name_of)
    except OSError as error:
        raise InputError(f"The folder {folder} cannot be read: {error.strerror}.") from error
    return [entry for entry in entries if not entry.name.startswith(".") and entry.name.lower() not in CLUTTER]


def _files_below(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    if (real := folder.resolve()) in above:  # a link that leads back up
        return
    for entry in _entries(folder):
        if entry.is_dir():
            yield from _files_below(entry, above | {real})
        elif entry.is_file() or not entry.exists():  # a broken link is reported; reading a pipe would hang
            yield entry


def _read(files: Sequence[Path], card: Card) -> tuple[NDArray[np.uint8], list[int], list[str]]:
    """The prepared pictures, their places in `files`, and why each other file was skipped."""

    def read(file: Path) -> NDArray[np.uint8] | InputError:
        try:
            return prepare(file, card)
        except InputError as error:
            return error.with_traceback(None)

    images = np.empty((len(files), *card.shape), np.uint8)
    rows: list[int] = []
    skipped = []
    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        # In parts, because map queues all that it is given.
        parts = (files[first : first + FILES_AT_ONCE] for first in range(0, len(files), FILES_AT_ONCE))
        results = (result for part in parts for result in pool.map(read, part))
        for row, result in enumerate(tqdm(results, "Reading", len(files), leave=False, unit=" files", disable=None)):
            if isinstance(result, InputError):
                skipped.append(f"{files[row]}: {result}")
            else:
                images[len(rows)] = result
                rows.append(row)
    return images[: len(rows)], rows, skipped


def _tell_skipped(skipped: list[str], say: Say) -> None:
    for line in skipped[:MOST_NAMED]:
        say(f"Skipped {line}")
    if len(skipped) > MOST_NAMED:
        say(f"Skipped {len(skipped) - MOST_NAMED:,} more.")
