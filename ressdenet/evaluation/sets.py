"""The test images and strangers that a user names."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..card import Card
from ..datasets import Dataset, dataset_path, load_dataset, mixed_rows
from ..datasets.folders import Pictures, read_test_pictures, read_unlabelled
from ..datasets.known import KNOWN_SETS
from ..datasets.sidecar import Sidecar
from ..errors import InputError, Say
from ..files import name_of


@dataclass(frozen=True)
class Sets:
    card: Card
    data: Path
    limit: int | None
    say: Say
    sidecar: Sidecar = field(default_factory=Sidecar)

    def test_set(self, name: str | None) -> tuple[str, Dataset]:
        """By default, that of the data set or the folder which the model trained on."""
        if not name and self.sidecar.test_folder:
            return self.own_pictures(Path(self.sidecar.test_folder))
        if not (name := name or self.card.dataset):
            raise InputError(
                "This model names no data set of its own: give its test images with --pictures or --dataset."
            )
        dataset = load_dataset(self.data, name, "test", download=True)
        if name not in KNOWN_SETS:
            dataset = dataset[self._untrained_rows(Pictures.of(dataset, self.card), name)]
        return Path(name).name.removesuffix(".npz"), self._limited(name, dataset)

    def own_pictures(self, folder: Path, splits: bool = True) -> tuple[str, Dataset]:
        pictures = read_test_pictures(folder, self.card, self.say, splits)
        if not (self.card.dataset or self.sidecar.knows_training_pictures):
            self.say("The model's .pictures.npz is not beside it, so any pictures that it trained on are not left out.")
        pictures = pictures.only(self._untrained_rows(pictures, folder))
        return name_of(folder.resolve()), pictures.only(self._limited_rows(pictures.labels)).as_dataset()

    def outliers(self, names: Sequence[str] | None, besides: str) -> dict[str, NDArray[np.uint8]]:
        """By default, every test set in the data folder but the model's own and `besides`."""
        if names is None:
            found = {file.name.removesuffix("_test.npz") for file in self.data.glob("[!.]*_test.npz")}
            names = sorted(found - {besides, self.card.dataset})
        sets: dict[str, NDArray[np.uint8]] = {}
        for name in dict.fromkeys(names):
            title = name_of(Path(name).absolute())  # a scorecard may be published, so it holds no path
            sets[f"{title} ({len(sets) + 1})" if title in sets else title] = self._outlier_images(name)
        return sets

    def _untrained_rows(self, pictures: Pictures, where: object) -> NDArray[np.int64]:
        trained_on = self.sidecar.trained_on(pictures)
        if trained_on.all():
            raise InputError(f"The model trained on every picture in {where}, so they cannot test it.")
        if trained_on.any():
            self.say(
                f"Left out {trained_on.sum():,} pictures that the model trained on. "
                "If the rest are those that calibrated it, they flatter its calibration."
            )
        return np.flatnonzero(~trained_on)

    def _outlier_images(self, name: str) -> NDArray[np.uint8]:
        if name in KNOWN_SETS or dataset_path(self.data, name, "test").exists() or not Path(name).exists():
            return self._limited(name, load_dataset(self.data, name, "test", download=True)).images
        pictures = read_unlabelled(Path(name), self.card, self.say)
        return pictures.images(self._limited_rows(pictures.labels))

    def _limited(self, name: str, dataset: Dataset) -> Dataset:
        return dataset[: self.limit] if name in KNOWN_SETS else dataset[self._limited_rows(dataset.labels)]

    def _limited_rows(self, labels: NDArray[np.int64]) -> NDArray[np.int64]:
        """Not the first ones, because a user's images are often sorted by class."""
        return np.sort(mixed_rows(labels)[: self.limit])
