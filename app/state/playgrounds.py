"""The playground that a view describes. It follows from the view alone, so the server may forget it at any time."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from ressdenet.playground.points import CLASSES, REACH, Places, Points, make_outliers, preset_points
from ressdenet.playground.training import Training

from .view_state import ViewState

OWN_KEPT = 256  # playgrounds with added points; those without are few, and all are kept
LETTERS_FOR_A_POINT = 5


@dataclass(frozen=True)
class Playground:
    points: Points
    outliers: Places
    training: Training | None  # None until two classes have points


def playground_of(view: ViewState) -> Playground:
    made = _made_for_a_while if view.added else _made_once
    return made(view.points, view.added, view.outliers, view.sde, view.reward)


def _made(preset: str, added: str, kind_of_outliers: str, is_noisy: bool, is_rewarded: bool) -> Playground:
    given, own = preset_points(preset), _read_points(added)
    points = Points(np.concatenate([given.places, own.places]), np.concatenate([given.labels, own.labels]))
    outliers, can_train = make_outliers(kind_of_outliers, points.places), len(set(points.labels)) > 1
    return Playground(points, outliers, Training(points, outliers, is_noisy, is_rewarded) if can_train else None)


_made_once, _made_for_a_while = cache(_made), lru_cache(OWN_KEPT)(_made)


def _read_points(added: str) -> Points:
    codes = [added[first : first + LETTERS_FOR_A_POINT] for first in range(0, len(added), LETTERS_FOR_A_POINT)]
    shares = np.array([list(bytes.fromhex(code[1:])) for code in codes]).reshape(-1, 2) / 255
    return Points((2 * shares - 1) * (REACH, -REACH), np.array([CLASSES.index(code[0]) for code in codes], np.int64))
