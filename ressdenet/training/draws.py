"""Building blocks for random changes to (N, C, H, W) batches, on the batch's own device."""

import numpy as np
import torch
from torch import Tensor


def uniform(like: Tensor, low: float = 0, high: float = 1) -> Tensor:
    """One draw per image, shaped to broadcast over it."""
    return low + (high - low) * torch.rand(len(like), 1, 1, 1, device=like.device)


def chance(like: Tensor, share: float) -> Tensor:
    """True for about `share` of the images."""
    return uniform(like) < share


def axes(like: Tensor) -> tuple[Tensor, Tensor]:
    """The pixels' centres from -1 to 1, across and down."""
    down, across = ((torch.arange(size, device=like.device) + 0.5) / size * 2 - 1 for size in like.shape[-2:])
    return across.view(1, 1, 1, -1), down.view(1, 1, -1, 1)


def turned(u: Tensor, v: Tensor, angle: Tensor) -> tuple[Tensor, Tensor]:
    return u * angle.cos() + v * angle.sin(), v * angle.cos() - u * angle.sin()


def as_floats(images: Tensor) -> Tensor:
    """(N, H, W, C) uint8, as data is kept, to (N, C, H, W) in [0, 1]."""
    return images.permute(0, 3, 1, 2).contiguous() / 255


def numpy_generator() -> np.random.Generator:
    """Seeded from PyTorch's state, which a run seeds."""
    return np.random.default_rng(int(torch.randint(2**62, ())))
