"""What a checkpoint does not hold of its owner's pictures. It lies beside it, and is not for sharing."""

import io
import zipfile
import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..card import Card, Example
from ..errors import InputError
from ..files import write_whole
from .copies import SKETCH_LENGTH, Sketches, checksums, first_copies
from .folders import Pictures


@dataclass(frozen=True)
class Sidecar:
    examples: tuple[Example, ...] = ()  # for the page's gallery
    examples_trained_on: bool = False
    # Of the pictures that the model trained on, which therefore cannot test it.
    checksums: NDArray[np.uint32] = field(default_factory=lambda: np.zeros(0, np.uint32))
    sketches: Sketches = field(default_factory=lambda: np.zeros((0, SKETCH_LENGTH), np.uint8))
    test_folder: str = ""  # the folder or zip that was trained from, if it has a test split

    @property
    def knows_training_pictures(self) -> bool:
        return len(self.checksums) + len(self.sketches) > 0

    def trained_on(self, pictures: Pictures) -> NDArray[np.bool_]:
        found = np.zeros(len(pictures), bool)
        if len(self.checksums):
            found |= np.isin(checksums(map(pictures.pixels, range(len(pictures)))), self.checksums)
        if pictures.sketches is not None:
            found |= first_copies(pictures.sketches, self.sketches) >= 0
        return found

    def also_trained_on(self, other: "Sidecar") -> "Sidecar":
        sketches = np.unique(np.concatenate([self.sketches, other.sketches]), axis=0)
        return replace(self, checksums=np.union1d(self.checksums, other.checksums), sketches=sketches)


def sidecar_path(checkpoint: Path) -> Path:
    return checkpoint.with_name(f"{checkpoint.name.removesuffix('.safetensors')}.pictures.npz")


def write_sidecar(sidecar: Sidecar, checkpoint: Path, card: Card, weights_hash: str) -> None:
    np.savez_compressed(
        content := io.BytesIO(),
        weights=weights_hash,
        examples=np.array([each.pixels(card.shape) for each in sidecar.examples], np.uint8),
        labels=np.array([each.label for each in sidecar.examples], str),
        examples_trained_on=sidecar.examples_trained_on,
        checksums=sidecar.checksums,
        sketches=sidecar.sketches,
        test_folder=sidecar.test_folder,
    )
    write_whole(sidecar_path(checkpoint), content.getvalue())


def read_sidecar(checkpoint: Path, card: Card, weights_hash: str) -> Sidecar:
    """Without a file for these very weights, it has what the checkpoint itself holds, as older ones do."""
    path, in_card = (
        sidecar_path(checkpoint),
        Sidecar(card.examples, checksums=np.array(card.trained_checksums, np.uint32)),
    )
    if not path.exists():
        return in_card
    try:
        with np.load(path) as file:
            if file["weights"] != weights_hash:
                return in_card
            examples = tuple(map(Example.of, file["labels"].tolist(), file["examples"]))
            trained_on = bool(file["examples_trained_on"])
            return Sidecar(examples, trained_on, file["checksums"], file["sketches"], str(file["test_folder"]))
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} is damaged: delete it, and the model does without its gallery.") from error
