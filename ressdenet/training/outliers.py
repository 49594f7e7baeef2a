"""Made-up outliers, from which g learns what is unfamiliar. No other data set is involved."""

import math
from collections.abc import Callable, Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

from .draws import as_floats, axes, chance, numpy_generator, turned, uniform

LARGEST_CHUNK = 256  # bounds the float32 memory that making the pool takes


def make_pool(draw: Callable[[int], Tensor], count: int, kinds: Sequence[str]) -> Tensor:
    """`count` outliers as (N, H, W, C) uint8, made from the real images that `draw` gives. Kinds take turns."""
    like = draw(1)
    pool = like.new_empty(count, *like.shape[1:])
    for turn, chunk in enumerate(pool.tensor_split(len(kinds) * math.ceil(count / LARGEST_CHUNK / len(kinds)))):
        if len(chunk):
            real = as_floats(draw(len(chunk) + 1))  # a spare, so that even a lone image has another to borrow from
            made = KINDS[kinds[turn % len(kinds)]](real)[1:]
            chunk.copy_((255 * made.clamp(0, 1)).round().permute(0, 2, 3, 1))
    return pool


def clouds(x: Tensor) -> Tensor:
    tint = uniform(x, 0.1, 0.8) + 0.08 * torch.randn_like(x[:, :, :1, :1])
    return tint + _coloured_noise(x) * uniform(x, -0.03, 0.3).clamp(min=0)


def leaves(x: Tensor) -> Tensor:
    """Overlapping soft-edged ellipses and boxes, in colours taken from the middle of real images."""
    u, v = axes(x)
    canvas, count, edge = x.mean((2, 3), keepdim=True).expand_as(x), uniform(x, 2, 40), uniform(x, 0.03, 0.12)
    for leaf in range(40):
        angle = uniform(x, 0, math.pi)
        p, q = turned(u - uniform(x, -1, 1), v - uniform(x, -1, 1), angle)
        radius, aspect = uniform(x, -2.5, -0.2).exp(), uniform(x, -1, 1).exp()
        p, q = p * aspect, q / aspect
        reach = torch.where(chance(x, 0.6), (p**2 + q**2).sqrt(), torch.maximum(p.abs(), q.abs()))
        alpha = ((radius - reach) / edge + 0.5).clamp(0, 1) * (leaf < count)
        row, column = (int(torch.randint(round(size / 5), size - round(size / 5), ())) for size in x.shape[-2:])
        colour = x[:, :, row, column, None, None].roll(leaf % 3, 0) + uniform(x, -0.2, 0.3)
        canvas = torch.lerp(canvas, colour.expand_as(x), alpha)
    return canvas + _coloured_noise(x) * uniform(x, -0.03, 0.1).clamp(min=0)


def scribbles(x: Tensor) -> Tensor:
    """Two to four random cubic curves, pen-like."""
    u, v = axes(x)
    t = torch.linspace(0, 1, 48, device=x.device)
    basis = torch.stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3], 1)
    ink, count, pen = torch.zeros_like(x[:, :1]), uniform(x, 1.01, 4), uniform(x, 0.04, 0.13)
    for curve in range(4):
        points = basis @ (torch.rand(len(x), 4, 2, device=x.device) * 1.7 - 0.85)
        gap = ((u - points[..., :1, None]) ** 2 + (v - points[..., 1:, None]) ** 2).amin(1, keepdim=True).sqrt()
        ink = torch.maximum(ink, ((pen - gap) / 0.07 + 0.5).clamp(0, 1) * (curve < count))
    if x.shape[1] == 1:
        return ink
    return x.mean((2, 3), keepdim=True) + ink * uniform(x, 0.2, 0.6) * torch.where(chance(x, 0.5), -1.0, 1.0)


def letters(x: Tensor) -> Tensor:
    """Letters and signs, laid out as handwritten digits are."""
    from .writing import written_outliers  # not at the top: only a model of digits needs its fonts

    made = written_outliers(len(x), x.shape[2], numpy_generator())
    return _sized_like(as_floats(torch.from_numpy(made).to(x.device)), x).expand_as(x)


def jigsaw(x: Tensor) -> Tensor:
    count, channels, height, width = x.shape
    even = F.interpolate(x, (height // 4 * 4, width // 4 * 4))
    tiles = even.reshape(count, channels, 4, height // 4, 4, width // 4).permute(0, 2, 4, 1, 3, 5).flatten(1, 2)
    tiles = tiles[torch.arange(count, device=x.device)[:, None], torch.rand(count, 16, device=x.device).argsort(1)]
    return _sized_like(torch.unflatten(tiles, 1, (4, 4)).permute(0, 3, 1, 4, 2, 5).reshape(even.shape), x)


def swirl(x: Tensor) -> Tensor:
    """A real image under a warp strong enough to destroy its subject but not its texture."""
    u, v = axes(x)
    flow = F.interpolate(0.45 * torch.randn(len(x), 2, 5, 5, device=x.device), x.shape[-2:], mode="bicubic")
    grid = torch.stack([v + flow[:, :1], u + flow[:, 1:]], -1)[:, 0]
    return F.grid_sample(x, grid, padding_mode="reflection", align_corners=False)


def _coloured_noise(x: Tensor) -> Tensor:
    height, width = x.shape[-2:]
    down, across = (torch.fft.fftfreq(2 * size, device=x.device) for size in (height, width))
    radius = (down[:, None] ** 2 + across**2).sqrt().clamp(min=1 / max(height, width))
    white = torch.randn(len(x), x.shape[1] + 1, 2 * height, 2 * width, device=x.device)
    field = torch.fft.ifft2(torch.fft.fft2(white) / radius ** uniform(x, 0.5, 2.5)).real[..., :height, :width]
    field = field[:, :1] + field[:, 1:] * uniform(x, 0, 0.6)
    field = field - field.mean((2, 3), keepdim=True)
    return field / field.std((1, 2, 3), keepdim=True)


def _sized_like(made: Tensor, x: Tensor) -> Tensor:
    return F.interpolate(made, x.shape[-2:])


KINDS: dict[str, Callable[[Tensor], Tensor]] = {
    "noise": lambda x: x + torch.randn_like(x) * uniform(x, 0.3, 2),
    "clouds": clouds,
    "leaves": leaves,
    "scribbles": scribbles,
    "jigsaw": jigsaw,
    "swirl": swirl,
    # From here on, each can be a true member of some other data set's class.
    "letters": letters,
    "negative": lambda x: 1 - x,
    "overlay": lambda x: torch.maximum(x, _sized_like(x.roll(1, 0).mT, x)),
    "veiled": lambda x: torch.lerp(_sized_like(x.mT, x), leaves(x), uniform(x, 0, 0.7)),
    "turned-left": lambda x: _sized_like(x.rot90(1, (2, 3)), x),
    "upside-down": lambda x: x.rot90(2, (2, 3)),
    "turned-right": lambda x: _sized_like(x.rot90(3, (2, 3)), x),
}
