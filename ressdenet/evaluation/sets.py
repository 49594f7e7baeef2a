"""The test images and outliers that a user names."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..card import Card
from ..datasets import Dataset, dataset_path, load_dataset
from ..datasets.folders import checksums, load_class_folders, load_pictures
from ..datasets.known import KNOWN_SETS
from ..errors import InputError, Say
from ..files import name_of


@dataclass(frozen=True)
class Sets:
    card: Card
    data: Path
    limit: int | None
    say: Say

    def test_set(self, name: str | None) -> tuple[str, Dataset]:
        """By default, that of the data set which the model trained on."""
        if not (name := name or self.card.dataset):
            raise InputError(
                "This model names no data set of its own: give its test images with --pictures or --dataset."
            )
        return name, self._npz(name)

    def own_pictures(self, folder: Path) -> tuple[str, Dataset]:
        pictures = load_class_folders(folder, self.card, self.say)
        trained_on = np.isin(checksums(pictures.images), self.card.trained_checksums)
        if trained_on.all():
            raise InputError(f"The model trained on every picture in {folder}, so they cannot test it.")
        if trained_on.any():
            self.say(
                f"Left out {trained_on.sum():,} pictures that the model trained on. "
                "If the rest are those that calibrated it, they flatter its calibration."
            )
        return name_of(folder.resolve()), self._limited(pictures[~trained_on])

    def outliers(self, names: Sequence[str] | None, besides: str) -> dict[str, NDArray[np.uint8]]:
        """By default, every test set in the data folder but the model's own and `besides`."""
        if names is None:
            found = {file.name.removesuffix("_test.npz") for file in self.data.glob("[!.]*_test.npz")}
            names = sorted(found - {besides, self.card.dataset})
        return {name: self._outlier_images(name) for name in names}

    def _outlier_images(self, name: str) -> NDArray[np.uint8]:
        if name in KNOWN_SETS or dataset_path(self.data, name, "test").exists() or not Path(name).is_dir():
            return self._npz(name).images
        images = load_pictures(Path(name), self.card, self.say)
        return self._limited(Dataset(images, np.zeros(len(images), np.int64))).images

    def _npz(self, name: str) -> Dataset:
        dataset = load_dataset(self.data, name, "test", download=True)
        return dataset[: self.limit] if name in KNOWN_SETS else self._limited(dataset)

    def _limited(self, dataset: Dataset) -> Dataset:
        """Not the first ones, because a user's images are often sorted by class."""
        return dataset if self.limit is None else dataset[np.sort(dataset.mixed_rows()[: self.limit])]
