"""A visitor's upload at its own size: damaged as the sliders say, and repaired."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

import ressdenet
from ressdenet import InputError
from ressdenet.damage import damage
from ressdenet.pictures.decode import SHRUNK_BY, decode_picture, flattened
from ressdenet.pictures.holes import has_holes, resized_with_holes
from ressdenet.settings import checked_crop
from ressdenet.views.painting import as_image, deviation_image

from .panels import data_url
from .scene import Scene

MOST_PIXELS = 1_000_000  # a larger picture is shrunk to this


def repair_own(content: bytes, crop: Sequence[float] | None, scene: Scene) -> dict[str, Any]:
    picture, view, t = decode_picture(content, checked_crop(crop)), scene.view, scene.t
    scale = min(1, math.sqrt(MOST_PIXELS / (picture.width * picture.height)))
    width, height = size = max(1, int(scale * picture.width)), max(1, int(scale * picture.height))
    shrunk_by = picture.info[SHRUNK_BY] / scale
    if has_holes(picture):
        picture, intact = resized_with_holes(picture, size)
    else:
        picture, intact = flattened(picture).resize(size), np.ones((height, width), bool)

    erased = scene.mask(intact.shape)
    damaged = damage(
        torch.tensor(np.atleast_3d(np.asarray(picture))).permute(2, 0, 1)[None] / 255,
        torch.Generator().manual_seed(view.seed),
        view.missing / 100,
        view.noise,
        torch.from_numpy(intact if erased is None else intact & erased),
        torch.tensor(view.known_noise / shrunk_by),
    )
    if not damaged.mask.any():
        raise InputError("No pixel is left to repair from.")
    given = as_image(damaged.pixels[0].permute(1, 2, 0).numpy())
    repaired = ressdenet.repair(given, damaged.mask[0, 0], float(damaged.noise), progress=False)
    note = t("{width} × {height} pixels", width=width, height=height)
    return {
        "damaged": data_url(given, "JPEG"),
        "repaired": data_url(as_image(repaired.image), compress_level=1),
        "deviation": data_url(deviation_image(repaired.std), compress_level=1),
        "note": note if shrunk_by == 1 else t("{size}, shrunk from the original", size=note),
    }
