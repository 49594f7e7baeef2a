"""The playground's classifier. Its state is the point itself, so every trajectory can be drawn."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from ..networks.sde import SDEClassifier, geometric_sigma

SIGMAS = (0.08, 1.2)
WIDTH = 32
MOST_SPEED = 4.0  # so that no trajectory leaves the picture far behind
HEAD_GAIN = 3.0


def perceptron(outputs: int, generator: torch.Generator) -> nn.Sequential:
    first, second, last = (_linear(*sizes, generator) for sizes in pairwise((2, WIDTH, WIDTH, outputs)))
    return nn.Sequential(nn.Flatten(), first, nn.ReLU(), second, nn.ReLU(), last)


def _linear(inputs: int, outputs: int, generator: torch.Generator) -> nn.Linear:
    """With PyTorch's usual first weights, but not from the global random state, which threads share."""
    layer, most = nn.Linear(inputs, outputs, device="meta"), inputs**-0.5
    layer.weight = nn.Parameter(torch.empty(outputs, inputs).uniform_(-most, most, generator=generator))
    layer.bias = nn.Parameter(torch.empty(outputs).uniform_(-most, most, generator=generator))
    return layer


class Field(nn.Module):
    """A drift that ignores the time, so that one picture of arrows shows all of it."""

    def __init__(self, generator: torch.Generator) -> None:
        super().__init__()
        self.layers = perceptron(2, generator)

    def forward(self, t: float, x: Tensor) -> Tensor:
        wanted = self.layers(x)
        return (MOST_SPEED * wanted * (1 + wanted.square().sum(1, keepdim=True)).rsqrt()).view_as(x)


class Sectors(nn.Module):
    """A head that learns nothing: each class has a sector of the plane. So the drift must do all the sorting."""

    directions: Tensor  # (2, classes)

    def __init__(self, centres: Tensor) -> None:
        """The sectors are turned and ordered to face the classes' `centres`, as well as equal ones can."""
        super().__init__()
        offsets = torch.view_as_complex(centres - centres.mean(0))
        spokes = torch.exp(2j * torch.pi * torch.arange(len(centres)) / len(centres))
        spokes = max(spokes, spokes.conj(), key=lambda order: float((offsets / order).sum().abs()))
        turned = spokes * torch.exp(1j * (offsets / spokes).sum().angle())
        self.register_buffer("directions", torch.view_as_real(turned).T)

    def forward(self, x: Tensor) -> Tensor:
        return HEAD_GAIN * x.flatten(1) @ self.directions


class PlaneSDE(SDEClassifier):
    head: Sectors
    steps = 6

    def __init__(self, centres: Tensor, is_noisy: bool, generator: torch.Generator) -> None:
        super().__init__()
        self.is_noisy = is_noisy
        self.drift, self.diffusion, self.head = Field(generator), perceptron(1, generator), Sectors(centres)

    def encode(self, places: Tensor) -> tuple[Tensor, Tensor]:
        """Of (N, 2) places. The state is shaped (2, 1, 1) for the solver."""
        start = places[..., None, None]
        return start, self.diffusion(start)[:, 0]

    def sigma(self, level: Tensor) -> Tensor:
        return self.is_noisy * geometric_sigma(SIGMAS, level)
