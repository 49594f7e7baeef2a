"""How well pictures are read, in every form that people bring: python -m benchmarks.pictures [--data DIR]"""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

import ressdenet
from ressdenet.datasets import load_dataset
from ressdenet.evaluation.answers import PAPER_TRAJECTORIES, Answers, answer_all
from ressdenet.pictures.decode import decode_picture
from ressdenet.pictures.given import as_picture
from ressdenet.pictures.prepare import prepare
from ressdenet.settings import Settings
from ressdenet.uncertainty import UNFAMILIAR

from .picture_forms import FORMS, Form
from .written_digits import written_digits


def answers(model: ressdenet.Model, pictures: Iterable[Image.Image]) -> Answers:
    images = np.stack([prepare(picture, model.card) for picture in pictures])
    return answer_all(model, images, Settings(trajectories=PAPER_TRAJECTORIES))


def read_digits(model: ressdenet.Model, form: Form, count: int, seed: int = 0) -> tuple[float, float]:
    """The percentages read right, and called unfamiliar."""
    digits, generator = written_digits(count, seed), np.random.default_rng(seed)
    read = answers(model, (decode_picture(form(digit, generator)) for digit in digits))
    return _percent(read.probabilities.argmax(1).numpy() == [int(digit.label) for digit in digits]), _strange(read)


def enlarged_inverted_and_moved(digit: Image.Image, generator: np.random.Generator) -> Image.Image:
    side = int(generator.integers(60, 280))
    left, top = generator.integers(0, (400 - side, 300 - side)).tolist()
    (frame := Image.new("L", (400, 300))).paste(digit.resize((side, side), Image.Resampling.BICUBIC), (left, top))
    return ImageOps.invert(frame)


def real_images(model: ressdenet.Model, data: Path) -> None:
    test, generator = load_dataset(data, "mnist", "test", download=True), np.random.default_rng(0)
    moved = (enlarged_inverted_and_moved(as_picture(image), generator) for image in test.images)
    for name, pictures in (("as they are", map(as_picture, test.images)), ("enlarged, inverted and moved", moved)):
        right = answers(model, pictures).probabilities.argmax(1).numpy() == test.labels
        print(f"MNIST test digits, {name}: {_percent(right):.2f}% right", flush=True)
    for file in sorted(set(data.glob("*_test.npz")) - {data / "mnist_test.npz"}):
        strangers = load_dataset(data, name := file.stem.removesuffix("_test"), "test").images[:1000]
        enlarged = (as_picture(image).resize((200, 200), Image.Resampling.BICUBIC) for image in strangers)
        print(f"{name}, enlarged: {_strange(answers(model, enlarged)):.1f}% unfamiliar", flush=True)


def _strange(read: Answers) -> float:
    return _percent(read.verdicts.numpy() == UNFAMILIAR)


def _percent(truths: np.ndarray) -> float:
    return 100 * float(truths.mean())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="also read MNIST's test digits, and the other test sets as strangers")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    mnist = ressdenet.load("mnist")
    print("| Model | Form | Read right, % of 200 | Unfamiliar, % |")
    for reader, form_name in [(ressdenet.load("svhn"), "drawing pad"), *((mnist, name) for name in FORMS)]:
        read_right, unfamiliar = read_digits(reader, FORMS[form_name], 200, arguments.seed)
        print(f"| {reader.card.title} | {form_name} | {read_right:.1f} | {unfamiliar:.1f} |", flush=True)
    if arguments.data:
        real_images(mnist, arguments.data)
