"""Random changes to training images. Only the recipe knows which of them leave a label true."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

from .draws import axes, chance, turned, uniform


def move(x: Tensor, shift: int, warp_share: float, flip: bool, padding: str) -> Tensor:
    """Whole-pixel shifts for every image; warps, which blur, for a share of them."""
    warp = chance(x, warp_share)
    angle, shear = warp * uniform(x, -0.25, 0.25), warp * uniform(x, -0.2, 0.2)
    stretch_u, stretch_v = (warp * uniform(x, -0.18, 0.18)).exp(), (warp * uniform(x, -0.15, 0.15)).exp()
    if flip:
        stretch_u = stretch_u * torch.where(chance(x, 0.5), -1.0, 1.0)
    du, dv = (uniform(x, -shift - 0.5, shift + 0.5).round() * 2 / size for size in (x.shape[3], x.shape[2]))
    u, v = axes(x)
    u, v = turned(stretch_u * (u + shear * v), stretch_v * v, -angle)
    grid = torch.stack([u + du, v + dv], -1)[:, 0]
    if padding == "border":  # by clamping, because MPS has no such mode
        grid = grid.clamp(-1, 1)
    return F.grid_sample(x, grid, padding_mode="zeros" if padding == "zeros" else "reflection", align_corners=False)


def vary_ink(x: Tensor) -> Tensor:
    """Fatter, lighter and darker strokes on black."""
    varied = chance(x, 0.6)
    fat = torch.lerp(x, F.max_pool2d(x, 3, 1, 1), varied * uniform(x, -0.8, 0.6).clamp(min=0))
    return fat.clamp(1e-6, 1) ** (varied * uniform(x, -0.6, 0.8)).exp() * (fat > 1e-3)


def vary_photograph(x: Tensor, most_log_contrast: float = 0.5) -> Tensor:
    """Sharpness, saturation, contrast and brightness."""
    varied = chance(x, 0.6)
    soft = F.avg_pool2d(x, 3, 1, 1, count_include_pad=False)
    x = x + (x - soft) * uniform(x, -0.6, 1.2) * chance(x, 0.35)
    grey, level = x.mean(1, keepdim=True), x.mean((1, 2, 3), keepdim=True)
    x = grey + (x - grey) * (varied * uniform(x, -0.6, 0.5)).exp() * ~chance(x, 0.04)
    contrast = (varied * uniform(x, -0.5, most_log_contrast)).exp()
    return (level + (x - level) * contrast + varied * uniform(x, -0.15, 0.15)).clamp(0, 1)


def vary_plate(x: Tensor) -> Tensor:
    """A house number reads the same in any colours, and as a negative."""
    x = vary_photograph(x, most_log_contrast=1.1)
    x = torch.where(chance(x, 0.3), 1 - x, x)
    return torch.where(chance(x, 0.2), x.flip(1), x)


TONES: dict[str, Callable[[Tensor], Tensor]] = {
    "none": lambda x: x,
    "ink": vary_ink,
    "photograph": vary_photograph,
    "plate": vary_plate,
}
