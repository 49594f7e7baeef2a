"""Repairing a picture at its own size, tile by tile."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm

from .checkpoint import load
from .damage import Damaged
from .errors import InputError
from .networks.convcnp import ConvCNP
from .pictures.given import Mask, Picture, as_mask, as_normalised
from .prediction import Floats
from .settings import checked_number

MODEL = "cifar10"  # its ConvCNP has no stride, so it takes any size
TILE = 224  # pixels a side, without the margin


@dataclass(frozen=True, eq=False)
class Repaired:
    image: Floats  # (H, W, C) in [0, 1]
    std: Floats  # (H, W, C), zero where nothing was estimated


def repair(
    image: Picture, mask: Picture | None = None, known_noise: float = 0.0, device: str = "cpu", progress: bool = True
) -> Repaired:
    """Fill in the pixels that are transparent, or False or black in `mask`, and remove noise of a known deviation.

    It suits scattered pixels and thin scratches. A large hole only blurs.
    """
    known_noise, picture = checked_number("The known noise", known_noise, 0, 1), as_normalised(image, full_size=True)
    pixels = np.atleast_3d(np.asarray(picture))
    observed = pixels[..., 3] > pixels[..., 3].max() // 2 if picture.mode == "RGBA" else np.ones(pixels.shape[:2], bool)
    if mask is not None:
        if (given := as_mask(mask)).shape != observed.shape:
            raise InputError(f"The mask must have the picture's shape, {observed.shape}, not {given.shape}.")
        observed &= given
    if not observed.any():
        raise InputError("Every pixel is missing. A mask is white where the picture is good.")
    with tqdm(
        total=observed.size,
        desc="Repairing",
        unit=" pixels",
        unit_scale=True,
        leave=False,
        delay=1,
        disable=None if progress else True,
    ) as bar:
        return repair_in_tiles(_convcnp(device), pixels[..., :3], observed, known_noise, bar.update)


@torch.inference_mode()
def repair_in_tiles(
    convcnp: ConvCNP,
    pixels: NDArray[np.uint8],
    observed: Mask,
    noise: float,
    advance: Callable[[int], object],
    tile: int = TILE,
) -> Repaired:
    """Each tile is given a margin as wide as the network can see, so that no seam shows."""
    repaired, margin = Repaired(*(np.empty(pixels.shape, np.float32) for _ in range(2))), convcnp.reach
    device = convcnp.log_scales.device
    for corner in product(*(range(0, length, tile) for length in observed.shape)):
        kept = tuple(slice(start, start + tile) for start in corner)
        seen = tuple(slice(max(0, start - margin), start + tile + margin) for start in corner)
        within = tuple(slice(min(start, margin), min(start, margin) + tile) for start in corner)
        mask = torch.tensor(observed[seen], device=device)[None, None]
        colours = torch.tensor(pixels[seen], device=device).permute(2, 0, 1)[None].expand(-1, 3, -1, -1) / 255
        outcome = convcnp.repair(Damaged(colours * mask, mask, colours.new_full((1, 1, 1, 1), noise)))
        for whole, part in ((repaired.image, outcome.mean), (repaired.std, outcome.std)):
            whole[kept] = (
                (part if pixels.shape[2] == 3 else part.mean(1, keepdim=True))[0].permute(1, 2, 0)[within].cpu()
            )
        advance(observed[kept].size)
    return repaired


@cache
def _convcnp(device: str) -> ConvCNP:
    return load(MODEL, device).convcnp
