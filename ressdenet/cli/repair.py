"""Repair a picture's missing pixels or noise at its own size. A large hole only blurs."""

import argparse
import io
import os
from pathlib import Path
from typing import Any

from PIL import Image

from ..devices import pick_device
from ..errors import InputError
from ..files import write_whole
from ..repairing import repair
from ..views.export import kind_of
from ..views.painting import as_image, deviation_image
from .common import add_device_argument, check_replaceable, say

KINDS = ("png", "jpg", "jpeg", "webp", "tif", "tiff", "bmp")
SAVING: dict[str, dict[str, Any]] = {"JPEG": {"quality": 95}, "WEBP": {"quality": 95}, "PNG": {"compress_level": 3}}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="its transparent pixels are missing")
    add(
        "--out",
        type=Path,
        required=True,
        metavar="FILE",
        help="the uncertainty goes beside it, as NAME.uncertainty.png",
    )
    add("--mask", metavar="FILE", help="white where the picture is good, and black where it is missing")
    add("--known-noise", type=float, default=0, help="the deviation of its noise, where white minus black is 1 (0)")
    add("--overwrite", action="store_true", help="replace the files if they exist")
    add_device_argument(parser)


def run(arguments: argparse.Namespace) -> int:
    kind_of(out := arguments.out, KINDS)
    beside = out.with_suffix(".uncertainty.png")
    for path in (out, beside):
        check_replaceable(path, arguments.overwrite)
    if not os.access(out.parent, os.W_OK):
        raise InputError(f"{out} cannot be written: there is no such folder, or it is read-only.")
    repaired = repair(arguments.file, arguments.mask, arguments.known_noise, str(pick_device(arguments.device, say)))
    if not repaired.std.any():
        raise InputError(f"{arguments.file} has no transparent pixel, so add --mask or --known-noise.")
    for path, picture in ((out, as_image(repaired.image)), (beside, deviation_image(repaired.std))):
        kind = Image.registered_extensions()[path.suffix.lower()]
        picture.save(content := io.BytesIO(), kind, **SAVING.get(kind, {}))
        write_whole(path, content.getvalue())
    print(f"Wrote {out} and {beside}.")
    return 0
