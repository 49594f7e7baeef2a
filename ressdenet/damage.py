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
) -> Damaged:
    """Hide pixels at random and wherever `mask` is False, and add Gaussian noise to the rest.

    The rate and the noise level are numbers, or one per image as (N, 1, 1, 1). The draws do not depend on either,
    so for one seed a higher rate only removes more pixels and a higher level only scales the same noise.
    """
    count, _, height, width = images.shape
    observed = torch.rand(count, 1, height, width, generator=generator, device=images.device) >= missing_rate
    if mask is not None:
        observed = observed & mask
    level = images.new_zeros(count, 1, 1, 1) + noise
    noisy = images + level * torch.randn(images.shape, generator=generator, device=images.device)
    return Damaged(torch.where(observed, noisy.clamp(0, 1), 0), observed, level)
