"""The yardstick: the paper's 24-layer basic ResSDE-Net with random weights, which cost as much as trained ones."""

import torch
from torch import Tensor, nn

from ressdenet.solver import euler_maruyama

STATE, STEPS = 64, 6


def norm(width: int) -> nn.Module:
    return nn.GroupNorm(32, width)


def with_time(t: float, x: Tensor) -> Tensor:
    return torch.cat([torch.full_like(x[:, :1], t), x], 1)


class BasicBlock(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.first = nn.Sequential(nn.Conv2d(inputs + 1, width, 3, padding=1), norm(width), nn.ReLU())
        self.second = nn.Sequential(nn.Conv2d(width + 1, width, 3, padding=1), norm(width))
        self.shortcut = nn.Sequential(nn.Conv2d(inputs, width, 1, bias=False), norm(width))

    def forward(self, t: float, x: Tensor) -> Tensor:
        return (self.second(with_time(t, self.first(with_time(t, x)))) + self.shortcut(x)).relu()


class Blocks(nn.ModuleList):
    def __init__(self) -> None:
        widths = (64, 128, 256, 512, 1024)
        super().__init__(BasicBlock(*sizes) for width in widths for sizes in ((STATE, width), (width, STATE)))

    def forward(self, t: float, x: Tensor) -> Tensor:
        for block in self:
            x = block(t, x)
        return x


class PaperNetwork(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        convolutions = (nn.Conv2d(channels, STATE, 3), *(nn.Conv2d(STATE, STATE, 4, 2, 1) for _ in range(2)))
        self.stem = nn.Sequential(*(layer for conv in convolutions for layer in (conv, norm(STATE), nn.ReLU())))
        self.drift, self.diffusion, self.g = Blocks(), Blocks(), nn.Linear(STATE, 1)
        self.head = nn.Sequential(norm(STATE), nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(STATE, 10))

    @torch.inference_mode()
    def forward(self, image: Tensor, trajectories: int) -> Tensor:
        """One image. It gets our solver's saving too: the first drift is computed once."""
        start = self.stem(image)
        sigma = self.g(self.diffusion(0.0, start).mean((2, 3))).sigmoid()
        noise = torch.randn(STEPS, trajectories, *start.shape[1:])
        *_, end = euler_maruyama(self.drift, sigma, start, noise, duration=STEPS)
        return self.head(end).softmax(1)
