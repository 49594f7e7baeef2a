"""Generated digits, half printed and half drawn along pen paths. None comes from a data set."""

from dataclasses import dataclass
from pathlib import Path

import matplotlib
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from scipy.interpolate import make_interp_spline

FONT_FOLDER = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
FONTS = (
    *("DejaVuSans", "DejaVuSans-Bold", "DejaVuSans-Oblique", "DejaVuSansMono", "DejaVuSansMono-BoldOblique"),
    *("DejaVuSerif", "DejaVuSerif-Bold", "DejaVuSerif-Italic", "STIXGeneral", "STIXGeneralBol", "STIXGeneralItalic"),
    *("cmr10", "cmss10", "cmtt10"),
)
# Ways to write each digit. A stroke passes smoothly through its points, "xy" on a 10 x 10 grid; strokes part at "/".
PEN_PATHS = (
    ("50 21 15 38 59 87 83 71 40", "60 31 15 28 59 77 83 60 41"),
    ("50 55 59", "60 49", "42 60 / 60 59"),
    ("12 31 50 72 55 19 / 19 48 89", "22 50 72 65 38 19 18 37 68 89"),
    ("11 40 71 63 34 / 34 75 77 49 18", "21 50 72 44 / 44 76 68 39 18"),
    ("30 23 15 / 15 85 / 71 65 69", "60 16 / 16 96 / 60 69"),
    ("80 30 / 30 24 / 24 54 76 68 39 18", "30 24 / 24 43 75 77 49 18 / 30 80"),
    ("70 41 24 27 49 78 75 55 26", "60 33 26 38 59 77 65 36"),
    ("10 80 / 80 54 39", "11 40 80 / 80 49", "10 80 / 80 39 / 35 85"),
    ("71 40 22 54 77 49 27 44 71", "50 31 33 54 73 71 50 / 54 26 28 59 88 86 54"),
    ("71 40 12 24 54 71 / 71 75 69", "72 50 21 23 44 72 / 72 75 68 39 28"),
)
USUAL_STROKE = 0.09  # of the digit's height
OVERSAMPLING = 2


@dataclass(frozen=True)
class Digit:
    label: str
    font: str | None
    strokes: list[NDArray[np.float64]]  # (points, 2), where the digit's height is 1
    angle: float

    def ink(self, height: int, stroke: float = USUAL_STROKE) -> Image.Image:
        """White on black, cropped tight. A font keeps its own stroke unless a fatter one is asked for."""
        size = OVERSAMPLING * height
        pen = ImageDraw.Draw(sheet := Image.new("L", (2 * size, 2 * size)))
        if self.font:
            font = ImageFont.truetype(FONT_FOLDER / f"{self.font}.ttf", round(1.4 * size))
            fattening = round(max(0, stroke - 1.5 * USUAL_STROKE) * size / 2)
            pen.text((size, size), self.label, 255, font, "mm", stroke_width=fattening)
        width = max(OVERSAMPLING, round(stroke * size))
        for points in self.strokes:
            pen.line(((points + 1) * size).ravel().tolist(), 255, width)
            for point in (points + 1) * size:
                pen.circle(point.tolist(), width / 2 - 0.5, 255)
        sheet = sheet.rotate(self.angle, Image.Resampling.BILINEAR).reduce(OVERSAMPLING)
        return sheet.crop(sheet.getbbox())


def written_digits(count: int, seed: int = 0) -> list[Digit]:
    """Ten printed, then ten drawn, and so on."""
    generator, digits = np.random.default_rng(seed), []
    for number in range(count):
        label, printed = number % 10, number // 10 % 2 == 0
        font = str(generator.choice(FONTS)) if printed else None
        strokes = [] if printed else _unsteady_strokes(str(generator.choice(PEN_PATHS[label])), generator)
        digits.append(Digit(str(label), font, strokes, generator.uniform(-8, 8)))
    return digits


def _unsteady_strokes(path: str, generator: np.random.Generator) -> list[NDArray[np.float64]]:
    tremor = generator.normal(0, 0.022, (10, 10, 2))  # by grid point, so that strokes which meet still do
    hand = np.array([[generator.uniform(0.6, 0.95), 0], [generator.uniform(-0.25, 0.1), 1]])  # width and slant
    strokes = []
    for stroke in path.split("/"):
        grid = np.array([[int(x), int(y)] for x, y in map(tuple, stroke.split())])
        points = (grid / 9 - 0.5 + tremor[*grid.T]) @ hand
        curve = make_interp_spline(np.linspace(0, 1, len(points)), points, k=min(3, len(points) - 1))
        strokes.append(curve(np.linspace(0, 1, 60)))
    return strokes
