"""Generated digits, half printed and half drawn along pen paths. None comes from a data set."""

import numpy as np

from ressdenet.training.writing import FONTS, Mark, unsteady_strokes

# Common ways to write each digit.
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


def written_digits(count: int, seed: int = 0) -> list[Mark]:
    """Ten printed, then ten drawn, and so on."""
    generator, digits = np.random.default_rng(seed), []
    for number in range(count):
        label, printed = number % 10, number // 10 % 2 == 0
        font = str(generator.choice(FONTS)) if printed else None
        strokes = [] if printed else unsteady_strokes(str(generator.choice(PEN_PATHS[label])), generator)
        digits.append(Mark(str(label), font, strokes, generator.uniform(-8, 8)))
    return digits
