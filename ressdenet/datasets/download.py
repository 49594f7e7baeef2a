"""Fetch a public data set with torchvision, and keep it as .npz files."""

import tempfile
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .known import KNOWN_SETS


def download_known_set(folder: Path, name: str, split: str) -> None:
    """A download that holds the other split too also gives that one's file, so it is never fetched twice."""
    path = folder / f"{name}_{split}.npz"
    if name not in KNOWN_SETS:
        raise InputError(f"There is no data set at {path}, and only {', '.join(KNOWN_SETS)} can be downloaded.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            for each, images, labels in _fetched(scratch, name, split):
                whole = Path(scratch) / f"{name}_{each}.npz"
                if not (folder / whole.name).exists():
                    np.savez(whole, images=images.reshape(*images.shape[:3], -1), labels=labels.astype(np.uint8))
                    whole.replace(folder / whole.name)
    except (OSError, RuntimeError, HTTPException) as error:
        cause = " ".join(str(error).split())
        raise InputError(
            f"{path} could not be downloaded ({cause}): check the connection, or copy it there."
        ) from error


def _fetched(scratch: str, name: str, split: str) -> Iterator[tuple[str, NDArray[Any], NDArray[Any]]]:
    from torchvision import datasets  # not at the top: it takes seconds to import

    if name == "svhn":
        source = datasets.SVHN(scratch, split, download=True)
        yield split, source.data.transpose(0, 2, 3, 1), source.labels
        return
    for each in ("train", "test"):
        source = (datasets.MNIST if name == "mnist" else datasets.CIFAR10)(scratch, each == "train", download=True)
        yield each, np.asarray(source.data), np.asarray(source.targets)
