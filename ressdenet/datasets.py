"""Data sets as NAME_train.npz and NAME_test.npz, downloaded into that form when asked."""

import os
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from .errors import InputError

Split = Literal["train", "test"]
HELD_OUT = 2000  # the last training images are never trained on: they calibrate
DOWNLOADABLE = ("mnist", "svhn", "cifar10")


@dataclass(frozen=True)
class Dataset:
    images: NDArray[np.uint8]  # (N, H, W, C)
    labels: NDArray[np.int64]  # (N,)

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: slice) -> "Dataset":
        return Dataset(self.images[rows], self.labels[rows])


def dataset_path(folder: str | os.PathLike[str], name: str, split: Split) -> Path:
    return Path(folder) / f"{name}_{split}.npz"


def load_dataset(folder: str | os.PathLike[str], name: str, split: Split, download: bool = False) -> Dataset:
    path = dataset_path(folder, name, split)
    if download and not path.exists():
        _download(path, name, split)
    try:
        with np.load(path) as file:
            images, labels = file["images"], file["labels"]
    except FileNotFoundError as error:
        raise InputError(f"There is no data set at {path}.") from error
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is not an .npz file with `images` and `labels`.") from error
    if images.dtype != np.uint8 or images.ndim != 4 or len(images) == 0:
        raise InputError(f"The images in {path} must be uint8, shaped N x H x W x C.")
    if labels.shape != images.shape[:1] or labels.dtype.kind not in "iu" or labels.min() < 0:
        raise InputError(f"The labels in {path} must be one class number per image.")
    return Dataset(images, labels.astype(np.int64))


def load_held_out(folder: str | os.PathLike[str], name: str, download: bool = False) -> Dataset:
    return load_dataset(folder, name, "train", download)[-HELD_OUT:]


def _download(path: Path, name: str, split: Split) -> None:
    if name not in DOWNLOADABLE:
        raise InputError(f"There is no data set at {path}, and only {', '.join(DOWNLOADABLE)} can be downloaded.")
    from torchvision import datasets  # not at the top: it takes seconds to import

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            if name == "svhn":
                source = datasets.SVHN(scratch, split, download=True)
                images, labels = source.data.transpose(0, 2, 3, 1), source.labels
            else:
                source = (datasets.MNIST if name == "mnist" else datasets.CIFAR10)(
                    scratch, split == "train", download=True
                )
                images, labels = np.asarray(source.data), source.targets
            whole = Path(scratch) / path.name
            np.savez(whole, images=images.reshape(*images.shape[:3], -1), labels=np.asarray(labels).astype(np.uint8))
            whole.replace(path)
    except (OSError, RuntimeError) as error:
        cause = " ".join(str(error).split())
        raise InputError(
            f"{path} could not be downloaded ({cause}): check the connection, or copy it there."
        ) from error
