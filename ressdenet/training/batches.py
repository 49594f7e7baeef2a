"""What the networks are shown: fresh random batches, made on the device."""

import torch
from torch import Tensor

from ..networks.convcnp import ConvCNP
from .augment import TONES, move
from .data import TrainingData
from .draws import as_floats, numpy_generator
from .engine import Engine
from .outliers import make_pool
from .random_damage import random_damage
from .recipe import Recipe

MOST_WRITTEN_DIGITS = 16_000


class DeviceData:
    """The training images, kept on the device as uint8."""

    def __init__(self, data: TrainingData, device: torch.device) -> None:
        arrays = (data.everything.images, data.everything.labels, data.training_rows)
        self.images, self.labels, self.rows = (torch.from_numpy(array).to(device) for array in arrays)

    def draw(self, count: int) -> tuple[Tensor, Tensor]:
        rows = _some(self.rows, count)
        return self.images[rows], self.labels[rows]


class ClassifierBatches:
    """Outliers are damaged and repaired like real images, so that neither blur nor noise marks them out."""

    def __init__(self, convcnp: ConvCNP, data: DeviceData, recipe: Recipe, engine: Engine, outliers: bool) -> None:
        self.data, self.recipe, self.outliers = data, recipe, recipe.outlier_batch if outliers else 0
        self.fill_in = engine.compiled(convcnp.fill_in)
        pooled = outliers and not recipe.outlier_noise
        self.pool = make_pool(lambda n: data.draw(n)[0], recipe.outlier_pool, recipe.outliers) if pooled else None
        self.written = _written_digits(data, recipe) if recipe.written_share else None

    def draw(self) -> tuple[Tensor, Tensor]:
        """The real images and then any outliers, (N, C, H, W); and the real ones' labels."""
        recipe = self.recipe
        images, labels = self.data.draw(recipe.classifier_batch)
        if self.written:
            rows = torch.randint(
                len(self.written[1]), (round(recipe.written_share * len(labels)),), device=labels.device
            )
            images[: len(rows)], labels[: len(rows)] = (each[rows] for each in self.written)
        with torch.autocast(images.device.type, enabled=False):  # half precision would bend the sampling grid
            if self.pool is None:
                images = augmented(images, recipe)
                copies = images[: self.outliers]
                noise = torch.randn_like(copies[:, :1] if recipe.grey_noise else copies)
                images = torch.cat([images, copies + recipe.outlier_noise * noise])
            else:
                images = augmented(torch.cat([images, _some(self.pool, self.outliers)]), recipe)
            if not recipe.repaired:
                return images, labels
            damaged = random_damage(images, recipe.clean_share)
        with torch.no_grad():
            return self.fill_in(damaged).mean, labels


def _written_digits(data: DeviceData, recipe: Recipe) -> tuple[Tensor, Tensor]:
    from .writing import written_digits  # not at the top: only a model of digits needs its fonts

    count = min(MOST_WRITTEN_DIGITS, recipe.classifier_steps * recipe.classifier_batch)
    images, labels = written_digits(count, data.images.shape[1], numpy_generator())
    return torch.from_numpy(images).to(data.images.device), torch.from_numpy(labels).to(data.images.device)


def augmented(images: Tensor, recipe: Recipe) -> Tensor:
    """(N, H, W, C) uint8 in, (N, C, H, W) floats out."""
    return TONES[recipe.tone](move(as_floats(images), recipe.shift, recipe.warp_share, recipe.flip, recipe.padding))


def _some(rows: Tensor, count: int) -> Tensor:
    return rows[torch.randint(len(rows), (count,), device=rows.device)]
