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
    u, v = u + du, v + dv
    if padding == "border":  # by clamping, because MPS has no such mode
        u, v = u.clamp(-1, 1), v.clamp(-1, 1)
    return _sampled_at(x, u, v, "zeros" if padding == "zeros" else "reflection")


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


def distort(x: Tensor, share: float) -> Tensor:
    """Against learning by heart: `share` of the images get one strong change, and as many get a box painted on."""
    kind = (uniform(x) * len(DISTORTIONS) / share).floor()
    for number, change in enumerate(DISTORTIONS):
        x = torch.where(kind == number, change(x), x)
    u, v = axes(x)
    half_side, aspect = uniform(x, 0.2, 0.55), uniform(x, -0.5, 0.5).exp()
    box = ((u - uniform(x, -1, 1)).abs() < half_side * aspect) & ((v - uniform(x, -1, 1)).abs() < half_side / aspect)
    return torch.where(box & chance(x, share), torch.rand_like(x[:, :, :1, :1]), x.clamp(0, 1))


def _turn_and_shear(x: Tensor) -> Tensor:
    u, v = axes(x)
    return _sampled_at(x, *turned(u + uniform(x, -0.4, 0.4) * v, v, uniform(x, -0.55, 0.55)))


def _zoom_and_slide(x: Tensor) -> Tensor:
    zoom = uniform(x, -0.5, 0.25).exp()
    u, v = (zoom * uniform(x, 0.85, 1.15) * axis + uniform(x, -0.35, 0.35) for axis in axes(x))
    return _sampled_at(x, u, v)


def _tint(x: Tensor) -> Tensor:
    other_hue = torch.lerp(x, x.roll(1, 1), uniform(x, -0.7, 0.7)).clamp(1e-4, 1)
    return other_hue ** (uniform(x, -0.7, 0.7) + 0.2 * torch.randn_like(x[:, :, :1, :1])).exp()


def _posterise(x: Tensor) -> Tensor:
    levels = uniform(x, 3, 12).floor()
    return (x * levels).round() / levels


def _solarise(x: Tensor) -> Tensor:
    return torch.where(x > uniform(x, 0.3, 1), 1 - x, x)


def _stretch_contrast(x: Tensor) -> Tensor:
    level = x.mean((2, 3), keepdim=True)
    return 0.5 + (x - level) * uniform(x, 0.1, 0.4) / (x.std((2, 3), keepdim=True) + 0.02)


def _sampled_at(x: Tensor, u: Tensor, v: Tensor, padding: str = "reflection") -> Tensor:
    grid = torch.stack([u.expand_as(x[:, :1]), v.expand_as(x[:, :1])], -1)[:, 0]
    return F.grid_sample(x, grid, padding_mode=padding, align_corners=False)


DISTORTIONS = (_turn_and_shear, _zoom_and_slide, _tint, _posterise, _solarise, _stretch_contrast)
TONES: dict[str, Callable[[Tensor], Tensor]] = {
    "none": lambda x: x,
    "ink": vary_ink,
    "photograph": vary_photograph,
    "plate": vary_plate,
}
