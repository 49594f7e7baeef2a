"""What surrounds a written mark and is no part of it: a window, a figure's axes, a form's cell, a scan's shadow."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Plane = NDArray[np.float32]  # (H, W) in [0, 1]
Box = tuple[int, int, int, int]  # left, top, right, bottom

SAME_TONE = 0.06
EDGE, BORDER = 0.04, 0.14  # shares of the longer side: a line along the edge, and what lies near it
TRACE = 0.2  # of the strongest ink inside the border


def find_panel(grey: Plane) -> Box | None:
    """The upright rectangle of plain ground in the middle, if something else lies round it or beside it."""
    height, width = grey.shape
    middle = np.s_[height // 7 : height - height // 7, width // 7 : width - width // 7]
    regions, _ = ndimage.label(np.abs(grey - np.quantile(grey[middle], 0.5, method="lower")) < SAME_TONE)
    areas = np.bincount(regions.ravel())
    ground = regions == max(np.setdiff1d(regions[middle], 0), key=areas.__getitem__)  # not the inside of a 0
    rows, columns = (_span(ground.sum(axis)) for axis in (1, 0))
    inside = ground[rows, columns]
    if inside.shape == grey.shape or inside.size < grey.size / 5 or min(inside.shape) < 8:
        return None
    inside = inside[1:-1, 1:-1]  # a blurred edge is ragged
    is_rectangle = min(side.mean() for side in (inside[0], inside[-1], inside[:, 0], inside[:, -1])) > 0.97
    return (columns.start + 1, rows.start + 1, columns.stop - 1, rows.stop - 1) if is_rectangle else None


def _span(counts: NDArray[np.int64]) -> slice:
    """From the first to the last line that is well filled, which leaves a figure's ticks out."""
    filled = np.flatnonzero(2 * counts >= counts.max())
    return slice(int(filled[0]), int(filled[-1]) + 1)


def without_frame(contrast: Plane) -> Plane:
    """Without lines along the edge, and marks that only reach in from it. A digit that is cropped tight keeps all."""
    edge, border = (max(1, round(share * max(contrast.shape))) for share in (EDGE, BORDER))
    border = min(border, min(contrast.shape) // 4)
    if border < edge or (peak := contrast[border:-border, border:-border].max()) < contrast.max() / 8:
        return contrast
    kept, traced = contrast.copy(), contrast > TRACE * peak
    inner = np.pad(traced[edge:-edge, edge:-edge], edge)
    marks, _ = ndimage.label(inner, np.ones((3, 3)))
    writing = np.isin(marks, marks[border:-border, border:-border]) & inner
    for turn in range(4):
        side, is_traced, is_writing = (np.rot90(plane, turn) for plane in (kept, traced, writing))
        if is_writing[: 2 * edge].any() and is_writing[-border:].any():
            continue
        along = is_traced[:edge].any(0)
        if along.mean() > 0.5 or not is_writing[: edge + 1].any():
            side[:edge] = 0
    from_outside = np.isin(marks, marks[ndimage.binary_dilation(traced & (kept == 0))]) & inner & ~writing
    kept[ndimage.binary_dilation(from_outside)] = 0
    return kept
