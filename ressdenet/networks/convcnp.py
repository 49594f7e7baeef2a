"""The convolutional conditional neural process that repairs images (Gordon et al., 2020)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..damage import Damaged, gaussian_kernel

INITIAL_LENGTH_SCALES = (0.7, 1.5, 3.0)


@dataclass(frozen=True)
class Reconstruction:
    mean: Tensor  # (N, C, H, W) in [0, 1]
    std: Tensor  # (N, C, H, W), zero where the pixel is known exactly


class DilatedBlock(nn.Module):
    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(width, width, 3, padding=dilation, dilation=dilation)
        self.conv2 = nn.Conv2d(width, width, 3, padding=1)
        nn.init.zeros_(self.conv2.weight)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.conv2(F.relu(self.conv1(F.relu(x))))


class ConvCNP(nn.Module):
    """On-the-grid ConvCNP: a normalised set convolution, then a CNN with no stride."""

    def __init__(self, channels: int, width: int = 48, dilations: Sequence[int] = (1, 2, 4, 8, 2, 1)) -> None:
        super().__init__()
        self.dilations = tuple(dilations)
        self.log_scales = nn.Parameter(torch.tensor([math.log(scale) for scale in INITIAL_LENGTH_SCALES]))
        self.lift = nn.Conv2d((channels + 1) * (len(INITIAL_LENGTH_SCALES) + 1) + 1, width, 3, padding=1)
        self.blocks = nn.Sequential(*(DilatedBlock(width, dilation) for dilation in dilations))
        self.out = nn.Conv2d(width, 2 * channels, 1)

    @property
    def reach(self) -> int:
        """How many pixels away an input can still change an output. A Gaussian ends, in effect, at five scales."""
        return 1 + sum(dilation + 1 for dilation in self.dilations) + math.ceil(5 * self.log_scales.max().exp().item())

    def set_convolution(self, seen: Tensor, mask: Tensor) -> list[Tensor]:
        """Density, and signal over density, under a Gaussian kernel at each length scale."""
        features = []
        for scale in self.log_scales.exp():
            rows, columns = (gaussian_kernel(size, scale) for size in seen.shape[-2:])
            density = rows @ mask @ columns
            features += [density, (rows @ seen @ columns) / (density + 1e-3)]
        return features

    def forward(self, damaged: Damaged) -> tuple[Tensor, Tensor]:
        """The mean and standard deviation of a Gaussian over each value."""
        mask = damaged.mask.float()
        seen = (damaged.pixels - 0.5) * mask
        with torch.autocast(seen.device.type, enabled=False):  # half precision cannot divide by a thin density
            smoothed = self.set_convolution(seen, mask)
        x = torch.cat([seen, mask, *smoothed, 3 * damaged.noise.expand_as(mask)], 1)
        x = self.blocks(self.lift(x.contiguous(memory_format=torch.channels_last)))
        mean, spread = self.out(F.relu(x)).float().chunk(2, 1)
        return 0.5 + mean, 0.005 + 0.1 * F.softplus(spread)

    def repair(self, damaged: Damaged) -> Reconstruction:
        """The network's estimate, with pixels that were observed without noise kept as they are."""
        return unrepaired(damaged) if damaged.exact.all() else self.fill_in(damaged)

    def fill_in(self, damaged: Damaged) -> Reconstruction:
        """`repair` without its shortcut, which would make the host wait for a GPU."""
        exact = damaged.exact
        mean, std = self(damaged)
        return Reconstruction(torch.where(exact, damaged.pixels, mean.clamp(0, 1)), torch.where(exact, 0, std))


def unrepaired(damaged: Damaged) -> Reconstruction:
    """The images as they are, with black holes. Nothing is estimated, so there is no spread."""
    return Reconstruction(damaged.pixels, torch.zeros_like(damaged.pixels))
