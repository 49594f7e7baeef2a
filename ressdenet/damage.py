"""Rotation, blur, missing pixels and sensor noise, on batches shaped (N, C, H, W) in [0, 1]."""

import math
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

LEAST_BLUR = 0.1  # pixels; less changes nothing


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


def shifted(images: Tensor, mask: Tensor | None, rotation: float, blur: float) -> tuple[Tensor, Tensor | None]:
    """Turned anticlockwise by `rotation` degrees, and blurred with a deviation of `blur` pixels.

    The mask turns with the images, and what it hides does not bleed into the rest.
    """
    if not rotation and blur < LEAST_BLUR:
        return images, mask
    weights = torch.ones_like(images[:, :1]) if mask is None else mask.to(images)
    both = torch.cat([images * weights, weights], 1)
    if rotation:
        both = _rotated(both, rotation, "bilinear")
        mask = None if mask is None else _rotated(weights, rotation, "nearest") > 0
    if blur >= LEAST_BLUR:
        rows, columns = (gaussian_kernel(size, images.new_tensor(blur)) for size in images.shape[-2:])
        both = rows @ both @ columns
    return both[:, :-1] / both[:, -1:].clamp(min=1e-6), mask


def gaussian_kernel(size: int, scale: Tensor) -> Tensor:
    """The (size, size) matrix that blurs one axis."""
    grid = torch.arange(size, device=scale.device, dtype=scale.dtype)
    return torch.exp(-0.5 * ((grid[:, None] - grid) / scale) ** 2) / (scale * math.sqrt(2 * math.pi))


def _rotated(images: Tensor, degrees: float, mode: str) -> Tensor:
    """About the centre. The corners take the colours of the nearest edge."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    aspect = images.shape[3] / images.shape[2]
    turn = images.new_tensor([[cos, -sin / aspect, 0], [sin * aspect, cos, 0]]).expand(len(images), -1, -1)
    grid = F.affine_grid(turn, list(images.shape), align_corners=False)
    return F.grid_sample(images, grid.clamp(-1, 1), mode, "reflection", align_corners=False)  # MPS has no "border"
