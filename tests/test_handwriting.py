"""Forms of digits that MNIST lacks, and marks that are no digits. test_prepare.py has the frames and the faint pens."""

import numpy as np
import pytest
from PIL import Image, ImageOps

from benchmarks.handwriting import UNLIKE_DIGITS, read_printed
from ressdenet.training.writing import Mark, unsteady_strokes, written_digits, written_outliers


def drawn(path, count=20):
    generator = np.random.default_rng(0)
    marks = (Mark("", None, unsteady_strokes(path, generator), 0) for _ in range(count))
    return [ImageOps.expand(ImageOps.invert(mark.ink(100)), 30, 255) for mark in marks]


# None of these paths is one that training uses.
@pytest.mark.parametrize(
    ("digit", "path"),
    [
        ("1", "17 70 / 70 79"),
        ("1", "05 60 / 60 59"),
        ("7", "00 80 / 80 49 / 24 84"),
        ("4", "20 13 35 64 52 / 52 55 69"),
        ("9", "71 40 22 34 73 / 71 77 59 28"),
    ],
)
def test_regional_forms_are_read(mnist, digit, path):
    assert sum(answer.label == digit for answer in mnist.predict_many(drawn(path), trajectories=8)) >= 18


@pytest.mark.parametrize(
    "path", ["19 40 / 40 89 / 25 75", "10 19 / 70 79 / 15 75", "00 06 29 69 86 80", "20 29 / 20 61 73 54 24"]
)
def test_a_drawn_letter_is_no_confident_digit(mnist, path):
    assert sum(answer.verdict == "confident" for answer in mnist.predict_many(drawn(path), trajectories=8)) <= 1


@pytest.mark.slow
def test_in_unseen_fonts_letters_are_not_confident_but_digits_are(mnist):
    letters, digits = (read_printed(mnist, each) for each in (UNLIKE_DIGITS, "0123456789"))
    assert np.mean([answer.verdict == "confident" for _, answer in letters]) <= 0.05
    assert np.mean([(answer.label, answer.verdict) == (text, "confident") for text, answer in digits]) >= 0.94


def test_generated_marks_follow_their_seed_and_are_laid_out_as_mnist_is():
    (images, labels), (again, _) = (written_digits(80, 28, np.random.default_rng(3)) for _ in range(2))
    np.testing.assert_array_equal(images, again)
    assert set(labels) == set(range(10))
    for image in [*images, *written_outliers(80, 28, np.random.default_rng(3))]:
        left, top, right, bottom = Image.fromarray(image[..., 0]).getbbox()
        assert 18 <= max(right - left, bottom - top) <= 20


def test_a_tall_crop_of_a_house_number_keeps_its_top_and_bottom(models):
    photograph = np.random.default_rng(0).integers(60, 160, (90, 40, 3), np.uint8)
    photograph[:6], photograph[-6:] = (255, 0, 0), (0, 0, 255)
    seen = models["svhn"].predict(photograph, trajectories=1).image
    np.testing.assert_allclose(seen[[0, -1], 16], [[1, 0, 0], [0, 0, 1]], atol=0.1)
