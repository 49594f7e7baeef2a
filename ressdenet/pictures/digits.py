"""Lay a written mark out as MNIST or SVHN would."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from .ink import LARGE_BOX, MAX_THICKNESS, Ink, cropped, find_ink, fitted, flat_ground, small_grey

MNIST_BOX = 20 / 28  # the digit's share of the frame
MNIST_STROKES = (0.09, 0.18)  # usual stroke widths, as shares of the digit's longer side
SVHN_BOX = 0.9
SVHN_STROKES = (0.14, 0.18)
# SVHN's digits are blurred, faint and unevenly lit; its model learned that crisp, flat strokes are strangers.
SVHN_BLUR = 1.2
SVHN_PLATE, SVHN_CONTRAST = 170, 60
SVHN_TINT, SVHN_LIGHT = (1, 0.95, 0.85), (0.8, 1.1)


def as_handwriting(picture: Image.Image, side: int) -> Image.Image | None:
    """White on black, fitted to a box and centred by mass, as MNIST was. None unless the picture is a written mark."""
    if (ink := _mark(picture, MNIST_STROKES)) is None:
        return None
    return centred_by_mass(ink, side)


def centred_by_mass(ink: Ink, side: int) -> Image.Image:
    ink = fitted(ink, round(side * MNIST_BOX))
    return _placed(ink, ndimage.center_of_mass(ink), side)


def as_house_number(picture: Image.Image, side: int) -> Image.Image | None:
    """A drawing as a street camera would see it on a plate. None for a photograph, whose framing is its author's."""
    if flat_ground(small_grey(picture)) is None or (ink := _mark(picture, SVHN_STROKES)) is None:
        return None
    ink = fitted(ink, round(side * SVHN_BOX))
    paint = ndimage.gaussian_filter(np.asarray(_placed(ink, (np.array(ink.shape) - 1) / 2, side)) / 255, SVHN_BLUR)
    plate = (SVHN_PLATE - SVHN_CONTRAST * paint) * np.linspace(*SVHN_LIGHT, side)[:, None]
    return Image.fromarray((plate[..., None] * SVHN_TINT).astype(np.uint8))


def _mark(picture: Image.Image, widths: tuple[float, float]) -> Ink | None:
    """The written mark, with a stroke that is too thin or too fat brought to the middle of `widths`."""
    if (ink := find_ink(picture)) is None:
        return None
    large = np.pad(fitted(ink, LARGE_BOX), LARGE_BOX // 8)
    solid = large > 0.4 * large.max()
    depth = ndimage.distance_transform_edt(solid)
    width = 4 * (depth[solid].mean() - 0.5)  # across a stroke, the mean depth is a quarter of its width
    if widths[0] <= width / LARGE_BOX <= widths[1]:
        return ink
    target = sum(widths) / 2
    growth = (target * LARGE_BOX - width) / (1 - target) / 2  # the box grows with the stroke
    if growth > 0:
        grown = ndimage.distance_transform_edt(~solid) <= growth
        is_blot = 2 * ndimage.distance_transform_edt(grown).max() > MAX_THICKNESS * (LARGE_BOX + 2 * growth)
        return None if is_blot else cropped(grown.astype(np.float32))  # as the lines of a wall or a page would be
    return cropped((depth > -growth / 2).astype(np.float32))  # half way, lest a digit's thinner parts vanish


def _placed(ink: Ink, centre: tuple[float, float] | NDArray[np.float64], side: int) -> Image.Image:
    top, left = (
        int(np.clip(round(side / 2 - at), 0, side - length)) for at, length in zip(centre, ink.shape, strict=True)
    )
    frame = Image.new("L", (side, side))
    frame.paste(Image.fromarray((255 * ink / ink.max()).round().astype(np.uint8)), (left, top))
    return frame
