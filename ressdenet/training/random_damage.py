"""The damage that both networks train on: every kind that the page can do, in random amounts."""

import math

import torch
from torch import Tensor

from ..damage import Damaged, damage
from ..settings import MAX_TRAINED_NOISE
from .draws import axes, chance, turned, uniform


def random_damage(x: Tensor, clean_share: float) -> Damaged:
    """`clean_share` of the images lose no scattered pixels; the rest lean towards high rates, which are harder."""
    missing_rate = uniform(x) ** 0.65 * ~chance(x, clean_share)
    noise = uniform(x, 0, MAX_TRAINED_NOISE) * chance(x, 0.15)
    hidden = (_lines(x) & chance(x, 0.06)) | (_slanted_hole(x) & chance(x, 0.25))
    return damage(x, None, missing_rate, noise, ~hidden)


def _lines(x: Tensor) -> Tensor:
    share = uniform(x, 0, 0.8)
    rows, columns = torch.rand_like(x[:, :1, :, :1]) < share, torch.rand_like(x[:, :1, :1]) < share
    return torch.where(chance(x, 0.5), rows, columns)


def _slanted_hole(x: Tensor) -> Tensor:
    u, v = axes(x)
    u, v = turned(u - uniform(x, -0.9, 0.9), v - uniform(x, -0.9, 0.9), uniform(x, 0, math.pi) * chance(x, 0.5))
    side, aspect = uniform(x, 0.15, 0.6), uniform(x, -1.2, 1.2).exp()
    return (u.abs() < side * aspect) & (v.abs() < side / aspect)
