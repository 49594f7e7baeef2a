"""Data sets as NAME_train.npz and NAME_test.npz, downloaded into that form when asked."""

import os
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .download import download_known_set
from .known import KNOWN_SETS

Split = Literal["train", "test"]
Rows = NDArray[np.int64]

DEFAULT_DATA = Path("data")
MOST_HELD_OUT = 2000
HELD_OUT_SHARE = 0.15


@dataclass(frozen=True)
class Dataset:
    images: NDArray[np.uint8]  # (N, H, W, C)
    labels: NDArray[np.int64]  # (N,)
    classes: tuple[str, ...] = ()  # each label's name; without them, a label's name is its number

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: slice | NDArray[Any]) -> "Dataset":
        return replace(self, images=self.images[rows], labels=self.labels[rows])

    def classes_present(self) -> tuple[str, ...]:
        return tuple(self.classes[label] if self.classes else str(label) for label in np.unique(self.labels))

    def labels_as(self, classes: Sequence[str]) -> NDArray[np.int64]:
        """The labels as indices into a model's classes, matched by name. Unnamed ones may be those indices already."""
        index_of, present = {name: index for index, name in enumerate(classes)}, self.classes_present()
        if unknown := [name for name in present if name not in index_of]:
            if self.classes or any(map(str.isdigit, classes)) or self.labels.max() >= len(classes):
                raise InputError(f"The data has a class that the model lacks: {unknown[0]!r}.")
            return self.labels
        return np.array([index_of[name] for name in present], np.int64)[np.unique_inverse(self.labels).inverse_indices]


def mixed_rows(labels: NDArray[np.int64]) -> Rows:
    """Every row in a fixed, shuffled order, of which any start has the classes in proportion."""
    rows = np.random.RandomState(0).permutation(len(labels))  # unlike default_rng, the same in every NumPy
    rows = rows[labels[rows].argsort(kind="stable")]
    place_in_class = np.concatenate([np.arange(count) / count for count in np.unique_counts(labels).counts])
    return rows[place_in_class.argsort(kind="stable")]


def dataset_path(folder: str | os.PathLike[str], name: str, split: Split) -> Path:
    """NAME_SPLIT.npz, or else NAME.npz, in which Keras and MedMNIST keep every split. The name may be such a path."""
    if name.endswith(".npz"):
        return Path(name)
    own, shared = Path(folder) / f"{name}_{split}.npz", Path(folder) / f"{name}.npz"
    return shared if shared.exists() and not own.exists() else own


def _arrays(file: Any, path: Path, split: Split) -> tuple[NDArray[Any], NDArray[Any]]:
    pairs = [("images", "labels"), (f"x_{split}", f"y_{split}"), (f"{split}_images", f"{split}_labels")]
    for images, labels in pairs:
        if images in file and labels in file:
            return file[images], file[labels]
    wanted = ", or ".join(f"`{images}` and `{labels}`" for images, labels in pairs)
    raise InputError(f"{path} has the arrays {', '.join(map(repr, file)) or 'of no name'}, but needs {wanted}.")


def load_dataset(folder: str | os.PathLike[str], name: str, split: Split, download: bool = False) -> Dataset:
    path = dataset_path(folder, name, split)
    if download and not path.exists() and not name.endswith(".npz"):
        download_known_set(path.parent, name, split)
    try:
        with np.load(path) as file:
            (images, labels), classes = _arrays(file, path, split), file.get("classes")
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError(f"There is no data set at {path}.") from error
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} is not a whole .npz file with the plain arrays `images` and `labels`.") from error
    images = images[..., None] if images.ndim == 3 else images
    if images.dtype in (np.uint8, np.bool_) and images.size and images.max() == 1:  # black and white, as 0 and 1
        images = images.astype(np.uint8) * np.uint8(255)
    if images.dtype != np.uint8 or images.ndim != 4 or images.shape[3] not in (1, 3) or images.size == 0:
        raise InputError(
            f"The images in {path} must be uint8, shaped N x H x W x C with 1 or 3 channels, "
            f"not {images.dtype} shaped {images.shape}."
        )
    if labels.shape not in (images.shape[:1], (len(images), 1)) or labels.dtype.kind not in "iu" or labels.min() < 0:
        raise InputError(f"The labels in {path} must be one class number per image: an integer from 0 up.")
    names = _class_names(classes, name, path)
    if names and labels.max() >= len(names):
        hint = " They seem to count from 1." if labels.min() == 1 else ""
        raise InputError(f"The labels in {path} must run from 0 to {len(names) - 1}, but one is {labels.max()}.{hint}")
    return Dataset(images, labels.ravel().astype(np.int64), names)


def split_rows(dataset: Dataset, name: str, count: int | None = None) -> tuple[Rows, Rows]:
    """The rows to train on, and the rows held out to calibrate: the last of a known set, else some of every class."""
    count = count or min(MOST_HELD_OUT, max(1, round(HELD_OUT_SHARE * len(dataset))))
    ends_mixed = np.isin(dataset.labels, dataset.labels[-count:]).all()  # someone's copy may be sorted by class
    if name in KNOWN_SETS and count == MOST_HELD_OUT and ends_mixed:
        held_out = np.arange(len(dataset))[-count:]
    else:
        rows = mixed_rows(dataset.labels)
        rows = np.delete(rows, np.unique_all(dataset.labels[rows]).indices)  # each class keeps one to train on
        held_out = rows[:count]
    return np.delete(np.arange(len(dataset)), held_out), held_out


def load_held_out(folder: str | os.PathLike[str], name: str, download: bool = False) -> Dataset:
    dataset = load_dataset(folder, name, "train", download)
    return dataset[split_rows(dataset, name)[1]]


def _class_names(stored: NDArray[Any] | None, name: str, path: Path) -> tuple[str, ...]:
    if stored is None:
        return KNOWN_SETS[name].classes if name in KNOWN_SETS else ()
    if stored.ndim != 1 or stored.dtype.kind != "U" or len(set(stored)) < len(stored):
        raise InputError(f"The `classes` in {path} must be a list of different names.")
    return tuple(stored.tolist())
