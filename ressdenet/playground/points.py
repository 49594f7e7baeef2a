"""The playground's data: points of two or three classes in a square, and made-up outliers among them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

REACH = 3.0  # the square runs from minus this to this
CLASSES = ("A", "B", "C")
OUTLIERS = ("near", "far", "none")
POINTS_IN_A_CLASS, OUTLIER_COUNT = 50, 240
NEAR_GAP, NEAR_DEVIATION = 0.35, 0.9  # no outlier is closer to a point than the gap
FAR_GAP = 1.5

Places = NDArray[np.float64]  # (N, 2)


class Points(NamedTuple):
    places: Places
    labels: NDArray[np.int64]  # indices into CLASSES


def preset_points(name: str) -> Points:
    by_class = PRESETS[name](np.random.default_rng(0))
    labels = np.repeat(np.arange(len(by_class)), POINTS_IN_A_CLASS)
    return Points(np.concatenate([np.empty((0, 2)), *by_class]), labels)


def make_outliers(kind: str, places: Places) -> Places:
    """Near ones are points plus Gaussian noise, as in the paper. Far ones lie anywhere else in the square."""
    generator, tries = np.random.default_rng(0), 10 * OUTLIER_COUNT
    if kind == "none" or not len(places):
        return np.empty((0, 2))
    if kind == "near":
        tried, gap = generator.normal(generator.choice(places, tries), NEAR_DEVIATION), NEAR_GAP
    else:
        tried, gap = generator.uniform(-REACH, REACH, (tries, 2)), FAR_GAP
    distances = np.linalg.norm(tried[:, None] - places, axis=2).min(1)
    return tried[(distances > gap) & (abs(tried).max(1) < REACH)][:OUTLIER_COUNT]


def _arc(generator: np.random.Generator, centre: tuple[float, float], radius: float, *angles: float) -> Places:
    turns = np.linspace(angles[0], angles[1], POINTS_IN_A_CLASS)
    return generator.normal(centre + radius * np.stack([np.cos(turns), np.sin(turns)], 1), 0.08)


def _blob(generator: np.random.Generator, centre: tuple[float, float], deviation: float) -> Places:
    return generator.normal(centre, deviation, (POINTS_IN_A_CLASS, 2))


PRESETS: dict[str, Callable[[np.random.Generator], list[Places]]] = {
    "overlap": lambda generator: [_blob(generator, (x, 0), 0.42) for x in (-0.5, 0.5)],
    "moons": lambda generator: [
        _arc(generator, (-0.5, -0.25), 1, 0, np.pi),
        _arc(generator, (0.5, 0.25), 1, -np.pi, 0),
    ],
    "islands": lambda generator: [_blob(generator, each, 0.2) for each in ((0, 1.3), (-1.2, -0.8), (1.2, -0.8))],
    "empty": lambda generator: [],
}
