"""Missing pixels and sensor noise, on batches shaped (N, C, H, W) in [0, 1]."""

from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Damaged:
    """All that later stages may know of the images."""

    pixels: Tensor  # (N, C, H, W), zero where missing
    mask: Tensor  # (N, 1, H, W), True where observed
    noise: Tensor  # (N, 1, 1, 1), the standard deviation of the noise on observed pixels

    @property
    def missing_share(self) -> Tensor:
        """(N,)"""
        return 1 - self.mask.sum((1, 2, 3)) / self.mask[0].numel()

    @property
    def exact(self) -> Tensor:
        """(N, 1, H, W): True where the pixel's true value is known."""
        return self.mask & (self.noise == 0)


def damage(
    images: Tensor,
    generator: torch.Generator | None,
    missing_rate: Tensor | float = 0.0,
    noise: Tensor | float = 0.0,
    mask: Tensor | None = None,
    known_noise: Tensor | None = None,
    alike: bool = False,
) -> Damaged:
    """Hide pixels at random and wherever `mask` is False, and add Gaussian noise to the rest.

    The rate and the noise level are numbers, or one per image as (N, 1, 1, 1). The draws do not depend on either,
    so for one seed a higher rate only removes more pixels and a higher level only scales the same noise.
    `known_noise` is what the images have already. With `alike`, all images get the same draws.
    """
    count, channels, height, width = images.shape
    draws = 1 if alike else count
    observed = torch.rand(draws, 1, height, width, generator=generator, device=images.device) >= missing_rate
    observed = observed.expand(count, -1, -1, -1) if mask is None else observed.expand(count, -1, -1, -1) & mask
    level = images.new_zeros(count, 1, 1, 1) + noise
    noisy = images + level * torch.randn(draws, channels, height, width, generator=generator, device=images.device)
    level = level if known_noise is None else level.hypot(known_noise)
    return Damaged(torch.where(observed, noisy.clamp(0, 1), 0), observed, level)
