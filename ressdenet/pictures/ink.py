"""Find a mark written on a plain ground."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from .decode import scaled_size

Plane = NDArray[np.float32]  # (H, W) in [0, 1]
Ink = Plane  # 0 is paper, 1 is ink

SEARCH_SIDE = 400
SMALL_MARK = 0.25  # of the frame's longer side; such a mark gets a closer look
LARGE_BOX = 160  # strokes are measured and changed at this size, where a pixel is a fine step
FAINTEST_TRACE, MIN_CONTRAST = 0.02, 0.1
MAX_CLUTTER = 0.03  # the share of the ground that may be uneven
# A mark thicker than this share of its length is a thing, not writing. A felt pen is fat, but of one even tone.
# What fills its frame is more often a thing, as in a shop's photograph.
MAX_THICKNESS, MAX_EVEN_THICKNESS, MAX_FILLING_THICKNESS = 0.42, 0.56, 0.18
EVEN, MOTTLED = 0.01, 0.09  # deviations of the tone inside a mark; a mottled one that runs off the frame is a thing
ICON_SIDE = 48  # in so few pixels, every stroke is mottled
SPECK = 0.04  # marks smaller than this share of the largest are dirt


def find_ink(picture: Image.Image) -> Ink | None:
    """The written mark, cropped. None for anything else, so that a stranger is never made to look like a digit."""
    grey = small_grey(picture)
    ground = flat_ground(grey)
    margin = 0 if ground is None else max(grey.shape) // 8  # keeps strokes along the edge from passing for shadows
    contrast = _against_paper(np.pad(grey, margin, constant_values=ground or 0))
    if (peak := float(contrast.max())) < FAINTEST_TRACE:
        return None
    marks, _ = ndimage.label(contrast > 0.4 * peak, np.ones((3, 3)))
    areas = np.bincount(marks.ravel())
    areas[0] = 0
    strokes = (areas >= SPECK * areas.max())[marks]
    near_strokes = ndimage.maximum_filter(strokes, 3 + 2 * (max(strokes.shape) // 100))
    if near_strokes.all():
        return None

    rows, columns = ndimage.find_objects(strokes.astype(np.int8))[0]
    length = max(rows.stop - rows.start, columns.stop - columns.start)
    if length < SMALL_MARK * max(grey.shape) and grey.shape != (picture.height, picture.width):
        reach, scale = 0.6 * length + 4, max(picture.size) / max(grey.shape)
        box = np.array([columns.start, rows.start, columns.stop, rows.stop]) - margin + reach * np.array([-1, -1, 1, 1])
        left, top, right, bottom = (box * scale).clip(0, picture.size * 2).round().tolist()
        return find_ink(picture.crop((left, top, right, bottom))) if left < right and top < bottom else None

    if peak < MIN_CONTRAST or _is_cluttered(contrast / peak, ~near_strokes):
        return None
    ink = cropped((contrast * near_strokes / np.quantile(contrast[strokes], 0.75)).clip(0, 1))
    runs_off = _edge(strokes).any() and max(grey.shape) > ICON_SIDE
    return ink if _is_writing(ink, length > 0.92 * max(grey.shape), bool(runs_off)) else None


def small_grey(picture: Image.Image) -> Plane:
    """Equal weights, because a yellow pen has almost the luminance of paper."""
    grey = picture.convert("L", (1 / 3, 1 / 3, 1 / 3, 0)) if picture.mode == "RGB" else picture
    if max(grey.size) > SEARCH_SIDE:
        grey = grey.resize(scaled_size(grey.size, SEARCH_SIDE), Image.Resampling.HAMMING, reducing_gap=2)
    return np.divide(np.asarray(grey), 255, dtype=np.float32)


def flat_ground(grey: Plane) -> float | None:
    """The ground's level in a two-tone picture, such as a drawing or a screenshot. None for any other."""
    darkest, lightest = float(grey.min()), float(grey.max())
    tolerance = 0.1 * (lightest - darkest)
    dark, light = grey <= darkest + tolerance, grey >= lightest - tolerance
    if (dark | light).mean() < 0.75:
        return None
    return darkest if _edge(dark).mean() > 0.65 else lightest  # a tight crop is mostly ink, and ink is mostly dark


def _is_cluttered(contrast: Plane, ground: NDArray[np.bool_]) -> bool:
    """Faint lines may be a page's ruling; faint patches are a scene."""
    patches = ndimage.grey_opening(contrast, max(3, max(contrast.shape) // 50))
    return bool(np.mean(((contrast > 0.3) | (patches > 0.12))[ground]) > MAX_CLUTTER)


def _is_writing(ink: Ink, fills_frame: bool, runs_off: bool) -> bool:
    large = np.pad(fitted(ink, LARGE_BOX), 1)
    if not (solid := large > 0.5).any():
        return False
    depth = ndimage.distance_transform_edt(solid)
    thickness, mottling = 2 * depth.max() / LARGE_BOX, large[depth > depth.max() / 3].std()
    if mottling < EVEN:
        return bool(thickness <= MAX_EVEN_THICKNESS)
    if mottling > MOTTLED and runs_off:
        return False
    return bool(thickness <= (MAX_FILLING_THICKNESS if fills_frame else MAX_THICKNESS))


def _against_paper(grey: Plane) -> Plane:
    """How far each pixel is from the paper around it, whether the ink is darker or lighter."""
    grey = ndimage.gaussian_filter(grey, max(grey.shape) / 600)
    window = max(grey.shape) // 3 | 1
    padded, inner = np.pad(grey, window // 2, "edge"), tuple(slice(window // 2, window // 2 + n) for n in grey.shape)
    # Closing wipes out dark strokes and opening light ones; the right one leaves only the lighting, which is smooth.
    papers = (wipe(padded, window)[inner] for wipe in (ndimage.grey_closing, ndimage.grey_opening))
    paper = min(papers, key=_roughness)
    distance = np.abs(grey - paper)
    distance = (distance - np.quantile(distance, 0.4)).clip(0)
    # Light and shadow reach the frame's edge. Anything else left in the paper is an object too thick to wipe out.
    edge = _edge(paper)
    left_over = max(paper.max() - edge.max(), edge.min() - paper.min())
    return distance if left_over < 0.5 * distance.max() else np.zeros_like(distance)


def _roughness(plane: Plane) -> float:
    return sum(float(np.square(np.diff(plane, axis=axis)).sum()) for axis in (0, 1))


def _edge(plane: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([plane[0], plane[-1], plane[:, 0], plane[:, -1]])


def cropped(ink: Ink) -> Ink:
    return ink[ndimage.find_objects((ink >= 0.4 * ink.max()).astype(np.int8))[0]]


def fitted(ink: Ink, box: int) -> Ink:
    picture = Image.fromarray(ink.astype(np.float32))
    return np.asarray(picture.resize(scaled_size(picture.size, box), Image.Resampling.HAMMING))
