"""The one interface between a classifier and everything that uses it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ..settings import AS_TRAINED, Solver


@dataclass(frozen=True)
class Samples:
    """What a classifier says of N images, several times over."""

    logits: Tensor  # (N, samples, times, classes); the last time is the answer, and there may be only one
    strangeness: Tensor  # (N,) in [0, 1]: how unlike the training data each image is

    def paths(self, temperature: Tensor | float) -> Tensor:
        """Class probabilities at every time, (N, samples, times, classes). The temperature is one number, or (N,)."""
        return (self.logits / torch.as_tensor(temperature).view(-1, 1, 1, 1).to(self.logits)).softmax(-1)

    def probabilities(self, temperature: Tensor | float = 1.0) -> Tensor:
        """Each sample's final class probabilities, (N, samples, classes)."""
        return self.paths(temperature)[:, :, -1]


class Classifier(nn.Module, ABC):
    """Images in, probabilities per sample out. Subclasses are built as `cls(channels, classes, **options)`."""

    steps = 0  # of its solver, if it has one
    distinct_samples: int | None = None  # if it has only so many to give, and then repeats them

    @abstractmethod
    def forward(self, images: Tensor, samples: int, generator: torch.Generator, solver: Solver = AS_TRAINED) -> Samples:
        """Classify (N, C, H, W) images in [0, 1], drawing only from `generator`. Only an SDE heeds `solver`."""
