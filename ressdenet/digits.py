"""Find a mark written on a plain ground, and lay it out as MNIST or SVHN would."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

Plane = NDArray[np.float32]  # (H, W) in [0, 1]
Ink = Plane  # 0 is paper, 1 is ink

LARGE_BOX = 160  # strokes are measured and changed at this size, where a pixel is a fine step
MNIST_BOX = 20 / 28  # the digit's share of the frame
MNIST_STROKES = (0.09, 0.18)  # usual stroke widths, as shares of the digit's longer side
SVHN_BOX = 0.9
SVHN_STROKES = (0.14, 0.18)
# SVHN's digits are blurred, faint and unevenly lit; its model learned that crisp, flat strokes are strangers.
SVHN_BLUR = 1.2
SVHN_PLATE, SVHN_CONTRAST = 170, 60
SVHN_TINT, SVHN_LIGHT = (1, 0.95, 0.85), (0.8, 1.1)

MIN_CONTRAST = 0.1
MAX_CLUTTER = 0.03  # the share of the ground that may be uneven
MAX_THICKNESS = 0.33  # a mark thicker than this share of its length is a shape, not writing
SPECK = 0.04  # marks smaller than this share of the largest are dirt


def as_handwriting(picture: Image.Image, side: int) -> Image.Image | None:
    """White on black, fitted to a box and centred by mass, as MNIST was. None unless the picture is a written mark."""
    ink = find_ink(_grey(picture))
    if ink is None:
        return None
    ink = _fitted(_with_stroke(ink, MNIST_STROKES), round(side * MNIST_BOX))
    return _placed(ink, ndimage.center_of_mass(ink), side)


def as_house_number(picture: Image.Image, side: int) -> Image.Image | None:
    """A drawing as a street camera would see it on a plate. None for a photograph, whose framing is its author's."""
    grey = _grey(picture)
    ink = None if _flat_ground(grey) is None else find_ink(grey)
    if ink is None:
        return None
    ink = _fitted(_with_stroke(ink, SVHN_STROKES), round(side * SVHN_BOX))
    paint = ndimage.gaussian_filter(np.asarray(_placed(ink, (np.array(ink.shape) - 1) / 2, side)) / 255, SVHN_BLUR)
    plate = (SVHN_PLATE - SVHN_CONTRAST * paint) * np.linspace(*SVHN_LIGHT, side)[:, None]
    return Image.fromarray((plate[..., None] * SVHN_TINT).astype(np.uint8))


def find_ink(grey: Plane) -> Ink | None:
    """The written mark, cropped. None for anything else, so that a stranger is never made to look like a digit."""
    if (ground := _flat_ground(grey)) is not None:  # a margin keeps strokes along the edge from passing for shadows
        grey = np.pad(grey, max(grey.shape) // 8, constant_values=ground)
    contrast = _against_paper(grey)
    peak = float(contrast.max())
    if peak < MIN_CONTRAST:
        return None
    marks, _ = ndimage.label(contrast > 0.4 * peak, np.ones((3, 3)))
    areas = np.bincount(marks.ravel())
    areas[0] = 0
    strokes = (areas >= SPECK * areas.max())[marks]
    near_strokes = ndimage.maximum_filter(strokes, 3 + 2 * (max(strokes.shape) // 100))
    if near_strokes.all() or np.mean(contrast[~near_strokes] > 0.2 * peak) > MAX_CLUTTER:
        return None
    ink = _cropped((contrast * near_strokes / np.quantile(contrast[strokes], 0.75)).clip(0, 1))
    thickness = 2 * ndimage.distance_transform_edt(np.pad(_fitted(ink, LARGE_BOX) > 0.5, 1)).max()
    return ink if 0 < thickness <= MAX_THICKNESS * LARGE_BOX else None


def _grey(picture: Image.Image) -> Plane:
    """Equal weights, because a yellow pen has almost the luminance of paper."""
    return np.divide(np.asarray(picture.convert("L", (1 / 3, 1 / 3, 1 / 3, 0))), 255, dtype=np.float32)


def _flat_ground(grey: Plane) -> float | None:
    """The ground's level in a two-tone picture, such as a drawing or a screenshot. None for any other."""
    darkest, lightest = float(grey.min()), float(grey.max())
    tolerance = 0.1 * (lightest - darkest)
    dark, light = grey <= darkest + tolerance, grey >= lightest - tolerance
    if (dark | light).mean() < 0.75:
        return None
    return darkest if _edge(dark).mean() > 0.65 else lightest  # a tight crop is mostly ink, and ink is mostly dark


def _against_paper(grey: Plane) -> Plane:
    """How far each pixel is from the paper around it, whether the ink is darker or lighter."""
    grey = ndimage.gaussian_filter(grey, max(grey.shape) / 600)
    window = max(grey.shape) // 3 | 1
    padded, inner = np.pad(grey, window // 2, "edge"), tuple(slice(window // 2, window // 2 + n) for n in grey.shape)
    # Closing wipes out dark strokes and opening light ones; the right one leaves only the lighting, so it is flatter.
    papers = (wipe(padded, window)[inner] for wipe in (ndimage.grey_closing, ndimage.grey_opening))
    paper = min(papers, key=lambda candidate: float(candidate.std()))
    distance = np.abs(grey - paper)
    distance = (distance - np.quantile(distance, 0.4)).clip(0)
    # Light and shadow reach the frame's edge. Anything else left in the paper is an object too thick to wipe out.
    edge = _edge(paper)
    left_over = max(paper.max() - edge.max(), edge.min() - paper.min())
    return distance if left_over < 0.5 * distance.max() else np.zeros_like(distance)


def _edge(plane: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([plane[0], plane[-1], plane[:, 0], plane[:, -1]])


def _cropped(ink: Ink) -> Ink:
    return ink[ndimage.find_objects((ink >= 0.4 * ink.max()).astype(np.int8))[0]]


def _fitted(ink: Ink, box: int) -> Ink:
    height, width = (max(1, round(length * box / max(ink.shape))) for length in ink.shape)
    return np.asarray(Image.fromarray(ink.astype(np.float32)).resize((width, height), Image.Resampling.HAMMING))


def _with_stroke(ink: Ink, widths: tuple[float, float]) -> Ink:
    """The mark, with a stroke that is too thin or too fat brought to the middle of `widths`."""
    large = np.pad(_fitted(ink, LARGE_BOX), LARGE_BOX // 8)
    solid = large > 0.4 * large.max()
    depth = ndimage.distance_transform_edt(solid)
    width = 4 * (depth[solid].mean() - 0.5)  # across a stroke, the mean depth is a quarter of its width
    if widths[0] <= width / LARGE_BOX <= widths[1]:
        return ink
    target = sum(widths) / 2
    growth = (target * LARGE_BOX - width) / (1 - target) / 2  # the box grows with the stroke
    if growth > 0:
        return _cropped((ndimage.distance_transform_edt(~solid) <= growth).astype(np.float32))
    return _cropped((depth > -growth / 2).astype(np.float32))  # half way, lest a digit's thinner parts vanish


def _placed(ink: Ink, centre: tuple[float, float] | NDArray[np.float64], side: int) -> Image.Image:
    top, left = (
        int(np.clip(round(side / 2 - at), 0, side - length)) for at, length in zip(centre, ink.shape, strict=True)
    )
    frame = Image.new("L", (side, side))
    frame.paste(Image.fromarray((255 * ink / ink.max()).round().astype(np.uint8)), (left, top))
    return frame
