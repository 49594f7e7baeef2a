"""Find a mark written on a plain ground."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from .decode import scaled_size
from .surround import EDGE, Box, Plane, find_panel, without_frame

Ink = Plane  # 0 is paper, 1 is ink

SEARCH_SIDE = 400
SMALL_MARK = 0.25  # of the frame's longer side; such a mark gets a closer look
LARGE_BOX = 160  # strokes are measured and changed at this size, where a pixel is a fine step
FAINTEST_TRACE, MIN_CONTRAST = 0.02, 0.1
STRONG, FAINT = 0.4, 0.15  # shares of the peak; a faint pixel is ink if it joins a strong one
MAX_CLUTTER = 0.03  # the share of the ground that may be uneven
MAX_OUTLINE = 11  # times the mark's length; a tangle of more is a texture, or many marks
# A mark thicker than this share of its length is a thing, not writing. A felt pen is fat, but of one even tone.
MAX_THICKNESS, MAX_EVEN_THICKNESS, MAX_FILLING_THICKNESS = 0.42, 0.56, 0.25
EVEN, MOTTLED = 0.01, 0.105  # deviations of the tone inside a mark; a mottled one that runs off the frame is a thing
ICON_SIDE = 48  # in so few pixels, every stroke is mottled
SPECK = 0.04  # marks smaller than this share of the largest are dirt
EIGHT_WAYS = np.ones((3, 3))


def find_ink(picture: Image.Image) -> Ink | None:
    """The written mark, cropped. None for anything else, so that a stranger is never made to look like a digit."""
    grey = small_grey(picture)
    if (panel := find_panel(grey)) and (ink := _closer(picture, grey, panel)) is not None:
        return ink
    contrast = without_frame(_against_paper(grey))
    if (peak := float(contrast.max())) < FAINTEST_TRACE:
        return None
    strokes = _strokes(contrast / peak)
    near_strokes = ndimage.maximum_filter(strokes, 3 + 2 * (max(strokes.shape) // 100))
    if near_strokes.all():
        return None

    rows, columns = ndimage.find_objects(strokes.astype(np.int8))[0]
    length = max(rows.stop - rows.start, columns.stop - columns.start)
    if length < SMALL_MARK * max(grey.shape) and grey.shape != (picture.height, picture.width):
        reach = round(0.6 * length + 4)
        return _closer(
            picture, grey, (columns.start - reach, rows.start - reach, columns.stop + reach, rows.stop + reach)
        )

    outline = sum(np.diff(np.pad(strokes, 1), axis=axis).sum() for axis in (0, 1))
    if peak < MIN_CONTRAST or outline > MAX_OUTLINE * length or _is_cluttered(contrast / peak, strokes):
        return None
    ink = (contrast * near_strokes / np.quantile(contrast[strokes], 0.75)).clip(0, 1)
    runs_off = bool(_edge(strokes).any()) and max(grey.shape) > ICON_SIDE
    if not _is_writing(cropped(ink), length > 0.92 * max(grey.shape), runs_off):
        return None
    # Against the strongest ink nearby, a faint part of a stroke is as dark as the rest.
    return cropped(ink / ndimage.maximum_filter(ink, max(5, length // 6)).clip(2.5 * _faintest_ink(contrast / peak)))


def _closer(picture: Image.Image, grey: Plane, box: Box) -> Ink | None:
    """The mark inside a box of `grey`, from the picture's own pixels."""
    scaled = np.multiply(box, max(picture.size) / max(grey.shape)).clip(0, picture.size * 2)
    left, top, right, bottom = scaled.round().astype(int).tolist()
    is_smaller = left < right and top < bottom and (right - left, bottom - top) != picture.size
    return find_ink(picture.crop((left, top, right, bottom))) if is_smaller else None


def _faintest_ink(contrast: Plane) -> float:
    grain = 8 * np.quantile(contrast, 0.6)  # about four deviations of the paper's own noise
    return float(np.clip(grain, FAINT, STRONG))


def _strokes(contrast: Plane) -> NDArray[np.bool_]:
    """By two thresholds, unless the faint marks are a page's ruling or its shadows."""
    strong, traced, side = contrast > STRONG, contrast > _faintest_ink(contrast), max(contrast.shape)
    joined = ndimage.binary_propagation(strong, EIGHT_WAYS, traced)
    reaching_out, margin = joined & ~_with_halo(strong), max(1, round(2 * EDGE * side))
    reach_a_side = reaching_out[:, :margin].any() or reaching_out[:, -margin:].any()
    lie_elsewhere = (traced & ~joined).sum() > max(reaching_out.sum(), strong.sum()) / 2
    marks, _ = ndimage.label(strong if reach_a_side or lie_elsewhere else joined, EIGHT_WAYS)
    areas = np.bincount(marks.ravel())
    areas[0] = 0
    return (areas >= SPECK * areas.max())[marks]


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


def _is_cluttered(contrast: Plane, strokes: NDArray[np.bool_]) -> bool:
    """Faint lines may be a page's ruling; faint patches are a scene."""
    patches = ndimage.grey_opening(contrast, max(3, max(contrast.shape) // 50))
    ground = ~_with_halo(strokes)
    return bool(((contrast > 0.3) | (patches > 0.12))[ground].sum() > MAX_CLUTTER * ground.sum())


def _with_halo(strokes: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """A soft pencil, or a blurred photograph, darkens the paper this far."""
    return ndimage.maximum_filter(strokes, max(5, max(strokes.shape) // 10))


def _is_writing(ink: Ink, fills_frame: bool, runs_off: bool) -> bool:
    """What fills its frame is more often a thing, as in a shop's photograph."""
    large = np.pad(fitted(ink, LARGE_BOX), 1)
    if not (solid := large > 0.5).any():
        return False
    depth = ndimage.distance_transform_edt(solid)
    if (mottling := large[depth > depth.max() / 3].std()) > MOTTLED and runs_off:
        return False
    most = MAX_EVEN_THICKNESS if mottling < EVEN else MAX_FILLING_THICKNESS if fills_frame else MAX_THICKNESS
    return bool(2 * depth.max() / LARGE_BOX <= most)


def _against_paper(grey: Plane) -> Plane:
    """How far each pixel is from the paper around it, whether the ink is darker or lighter."""
    ground, (height, width) = flat_ground(grey), grey.shape
    margin = 0 if ground is None else max(grey.shape) // 8  # keeps strokes along the edge from passing for shadows
    grey = np.pad(grey, margin, constant_values=ground or 0)
    grey = ndimage.gaussian_filter(grey, max(grey.shape) / 600)
    window = max(grey.shape) // 3 | 1
    padded, inner = np.pad(grey, window // 2, "edge"), tuple(slice(window // 2, window // 2 + n) for n in grey.shape)
    # Closing wipes out dark strokes and opening light ones; the right one leaves only the lighting, which is smooth.
    papers = (wipe(padded, window)[inner] for wipe in (ndimage.grey_closing, ndimage.grey_opening))
    paper = min(papers, key=_roughness)
    distance = np.abs(grey - paper)
    distance = (distance - np.quantile(distance, 0.4)).clip(0)[margin : margin + height, margin : margin + width]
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
