"""Generated writing: digits as other countries write them, and letters and signs that are no digits.

Some marks are printed, and the rest follow a pen path with an unsteady hand. Digits and outliers are made in the
same way, so that only the shape tells them apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from scipy.interpolate import make_interp_spline

from ..pictures.digits import centred_by_mass

FONT_FOLDER = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
FONTS = (
    *("DejaVuSans", "DejaVuSans-Bold", "DejaVuSans-Oblique", "DejaVuSansMono", "DejaVuSansMono-BoldOblique"),
    *("DejaVuSerif", "DejaVuSerif-Bold", "DejaVuSerif-Italic", "STIXGeneral", "STIXGeneralBol", "STIXGeneralItalic"),
    *("cmr10", "cmss10", "cmtt10"),
)
# A stroke passes smoothly through its points, "xy" on a 10 x 10 grid; strokes part at "/".
DIGIT_PATHS = (
    (
        "50 21 15 38 59 87 83 71 40",
        "40 12 16 49 78 84 61 31 12",
        "60 22 17 49 87 83 50 33",
        "50 21 15 38 59 87 83 71 40 / 80 19",
    ),
    (
        *("14 60 / 60 69", "16 60 / 60 59", "07 70 / 70 69", "18 60 / 60 69", "06 50 / 50 69", "05 43 70 / 70 59"),
        *("08 45 70 / 70 65 79", "13 60 / 60 69", "23 50 / 50 59 / 19 89", "15 60 / 60 59 / 29 89", "26 50 / 50 69"),
    ),
    (
        "22 50 72 65 38 19 17 37 68 99",
        "23 21 50 72 55 19 / 19 99",
        "12 40 71 65 29 08 26 58 89",
        "11 50 62 19 / 19 47 69 98",
    ),
    ("10 80 / 80 34 / 34 75 77 49 18", "21 50 72 44 / 44 76 68 39 07", "12 40 71 34 / 34 85 78 29"),
    (
        *("30 13 25 55 85 / 62 69", "20 13 35 63 70 / 70 69", "10 13 45 84 82 62 55 59", "00 13 45 85 93 62 54 59"),
        *("59 50 / 50 06 / 06 96", "50 24 16 46 96 / 64 59", "40 13 15 45 63 / 63 66 69", "50 15 / 15 74 / 74 49"),
        "40 12 15 36 65 85 / 53 56 69",
    ),
    (
        "80 30 / 30 24 / 24 54 76 68 39 18",
        "30 23 / 23 63 86 59 07 / 30 90",
        "90 40 22 44 76 58 18",
        "90 21 / 21 24 / 24 65 68 19",
    ),
    ("70 41 24 27 49 78 75 55 26", "60 33 16 29 68 76 45 28", "80 31 15 28 68 85 55 47 49"),
    (
        *(
            "10 80 / 80 39 / 25 85",
            "11 30 51 80 / 80 49 / 15 95",
            "13 10 / 10 80 / 80 49",
            "12 10 / 10 70 / 70 49 / 25 85",
        ),
        *("11 50 71 55 29 / 15 85", "20 70 / 70 59 / 35 95", "01 70 / 70 55 59 / 26 84", "10 80 / 80 54 39"),
    ),
    (
        "71 40 22 54 77 49 27 44 90",
        "61 30 12 55 87 59 17 44 91",
        "50 31 33 54 73 71 50 / 54 26 28 59 88 86 54",
        "70 21 34 76 59 18 45 80",
    ),
    (
        *("71 40 12 34 72 / 71 76 58 39 18", "72 50 21 23 44 73 71 / 71 77 59 18", "70 30 12 34 73 / 70 78 / 78 19"),
        *("62 40 11 24 54 71 / 71 65 49", "43 72 60 21 14 45 73 / 73 77 49 07", "49 43 51 80 92 73 43 03"),
    ),
)
# Without those that are digits too, such as O, I, S, Z, b, g and q.
LETTERS = "ABCDEFGHJKLMNPQRTUVWXYacdefhkmnprtuvwxy"
SIGNS = "?&@#%*+=<>$€£¥§÷±×∞πλΩΣΔΦΨ←↑→↓★☆♥♦♣♠△□☺✓✗"
OUTLIER_PATHS = (
    *("09 50 / 50 99 / 26 76", "19 23 50 73 89 / 15 85", "10 19 / 80 89 / 14 84", "20 19 / 80 79 / 05 95"),  # A A H H
    *("10 16 39 69 86 80", "10 17 49 77 80 / 80 89", "10 19 / 10 60 82 64 14", "20 29 / 11 50 82 55 25"),  # U U P P
    *(
        "81 50 12 16 49 88",
        "80 10 / 10 19 / 19 89 / 14 64",
        "80 10 / 10 19 / 14 64",
        "10 19 / 80 15 / 15 89",
    ),  # C E F K
    *("10 19 / 19 89", "09 10 / 10 46 / 46 80 / 80 99", "19 10 / 10 89 / 89 80", "00 90 / 50 59"),  # L M N T
    *("10 19 / 10 60 82 64 14 / 34 89", "00 59 / 59 90", "00 29 / 29 43 / 43 79 / 79 90", "10 89 / 80 19"),  # R V W X
    *("10 54 / 90 54 / 54 59", "10 19 / 10 61 62 14 / 14 75 78 19"),  # Y B
    *("81 50 12 16 49 88 85 / 55 95", "50 12 16 48 86 82 50 / 56 99", "30 90 / 70 77 49 17"),  # G Q J
    *(
        "15 85 / 85 61 22 16 49 88",
        "10 19 / 16 44 75 79",
        "11 19 / 14 41 73 79",
        "01 09 / 03 21 43 49 / 43 71 93 99",
    ),  # e h n m
    *("12 40 72 44 46 / 49 49", "22 50 82 54 56 / 59 59", "99 33 31 50 62 17 29 58 85"),  # ? ? &
    *(
        "04 94 / 50 59",
        "03 93 / 06 96",
        "30 29 / 70 69 / 03 93 / 06 96",
        "90 04 / 04 99",
        "05 39 / 39 90",
    ),  # + = # < tick
    *(
        "50 09 / 09 99 / 99 50",
        "00 90 / 90 99 / 99 09 / 09 00",
        "53 30 02 15 59 / 53 70 92 85 59",
    ),  # triangle square heart
    *("29 50 / 50 89 / 89 03 / 03 93 / 93 29", "04 94 / 61 94 / 94 67", "59 50 / 13 50 / 50 93"),  # star, arrows
    *(
        "50 12 16 49 86 82 50 / 33 33 / 63 63 / 26 47 76",
        "55 64 43 35 57 85 61 12 17 59",
        "05 23 45 66 94",
    ),  # face spiral wave
)
USUAL_STROKE = 0.09  # of the mark's height
OVERSAMPLING = 2
HEIGHT = 40  # at which a mark is drawn for training
SIGN_FONTS = FONTS[:3]  # which have every sign


@dataclass(frozen=True)
class Mark:
    label: str
    font: str | None
    strokes: list[NDArray[np.float64]]  # (points, 2), where the mark's height is 1
    angle: float

    def ink(self, height: int, stroke: float = USUAL_STROKE) -> Image.Image:
        """White on black, cropped tight. A font keeps its own stroke unless a fatter one is asked for."""
        size = OVERSAMPLING * height
        pen = ImageDraw.Draw(sheet := Image.new("L", (2 * size, 2 * size)))
        if self.font:
            font = _font(self.font, round(1.4 * size))
            fattening = round(max(0, stroke - 1.5 * USUAL_STROKE) * size / 2)
            pen.text((size, size), self.label, 255, font, "mm", stroke_width=fattening)
        width = max(OVERSAMPLING, round(stroke * size))
        for points in self.strokes:
            pen.line(((points + 1) * size).ravel().tolist(), 255, width)
            for point in (points + 1) * size:
                pen.circle(point.tolist(), width / 2 - 0.5, 255)
        sheet = sheet.rotate(self.angle, Image.Resampling.BILINEAR).reduce(OVERSAMPLING)
        return sheet.crop(sheet.getbbox())


@cache
def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT_FOLDER / f"{name}.ttf", size)


def written_digits(
    count: int, side: int, generator: np.random.Generator
) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """(N, side, side, 1) images and their labels. A digit with more ways to write it comes more often."""
    ways = [(label, path) for label, paths in enumerate(DIGIT_PATHS) for path in paths]
    marks = []
    for number in range(count):
        label, path = ways[generator.integers(len(ways))]
        is_printed = number % 4 == 0
        marks.append(
            _printed(str(number // 4 % 10), FONTS, generator) if is_printed else _drawn(str(label), path, generator)
        )
    return _images(marks, side, generator), np.array([int(mark.label) for mark in marks])


def written_outliers(count: int, side: int, generator: np.random.Generator) -> NDArray[np.uint8]:
    def one() -> Mark:
        kind = generator.random()
        if kind < 0.5:
            return _drawn("", _any(OUTLIER_PATHS, generator), generator)
        if kind < 0.9:
            return _printed(_any(LETTERS + "?&", generator), FONTS, generator)
        return _printed(_any(SIGNS, generator), SIGN_FONTS, generator)

    return _images([one() for _ in range(count)], side, generator)


def _any(choices: Sequence[str], generator: np.random.Generator) -> str:
    return choices[int(generator.integers(len(choices)))]


def _printed(text: str, fonts: Sequence[str], generator: np.random.Generator) -> Mark:
    return Mark(text, _any(fonts, generator), [], generator.uniform(-8, 8))


def _drawn(label: str, path: str, generator: np.random.Generator) -> Mark:
    return Mark(
        label, None, unsteady_strokes(path, generator, tremor=0.035, widths=(0.5, 1.1)), generator.uniform(-8, 8)
    )


def _images(marks: list[Mark], side: int, generator: np.random.Generator) -> NDArray[np.uint8]:
    drawn = (np.asarray(mark.ink(HEIGHT, generator.uniform(0.08, 0.19))) for mark in marks)
    inks = (np.divide(each, 255, dtype=np.float32) for each in drawn)
    return np.stack([np.asarray(centred_by_mass(ink, side)) for ink in inks])[..., None]


def unsteady_strokes(
    path: str, generator: np.random.Generator, tremor: float = 0.022, widths: tuple[float, float] = (0.6, 0.95)
) -> list[NDArray[np.float64]]:
    shakes = generator.normal(0, tremor, (10, 10, 2))  # by grid point, so that strokes which meet still do
    hand = np.array([[generator.uniform(*widths), 0], [generator.uniform(-0.25, 0.1), 1]])  # width and slant
    strokes = []
    for stroke in path.split("/"):
        grid = np.array([[int(x), int(y)] for x, y in map(tuple, stroke.split())])
        points = (grid / 9 - 0.5 + shakes[*grid.T]) @ hand
        curve = make_interp_spline(np.linspace(0, 1, len(points)), points, k=min(3, len(points) - 1))
        strokes.append(curve(np.linspace(0, 1, 60)))
    return strokes
