"""The MNIST model on real handwriting, and on letters: python -m benchmarks.handwriting DIR

DIR has a folder for each source, and in it one for each digit. Preparation was tuned on each source's even files.
"""

import argparse
from importlib.resources import files
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import ressdenet
from ressdenet import Model

UNLIKE_DIGITS = "ACEFHKMNPRUVWXYaefhkmnrtuvwx?&@#%+="
# Gradio ships these. Training sees only matplotlib's fonts.
UNSEEN_FONTS = (
    "IBMPlexSans-Regular",
    "IBMPlexMono-Bold",
    "Inconsolata-Regular",
    "Montserrat-Bold",
    "Quicksand-Regular",
)


def printed(text: str, font: str) -> Image.Image:
    path = files("gradio") / f"templates/frontend/static/fonts/{font.split('-')[0]}/{font}.woff2"
    pen = ImageDraw.Draw(sheet := Image.new("L", (160, 160), "white"))
    pen.text((80, 80), text, "black", ImageFont.truetype(str(path), 110), "mm")
    return sheet


def read_printed(model: Model, characters: str) -> list[tuple[str, ressdenet.Prediction]]:
    """Each character in each unseen font."""
    pairs = [(text, font) for text in characters for font in UNSEEN_FONTS]
    answers = model.predict_many(printed(*pair) for pair in pairs)
    return [(text, answer) for (text, _), answer in zip(pairs, answers, strict=True)]


def report_files(model: Model, root: Path) -> None:
    print("| Source | Files | Right | Confident and wrong | Odd files: right | Confident and wrong |")
    outcomes = {}
    for folder in sorted(each for each in root.iterdir() if each.is_dir()):
        paths = sorted(folder.glob("*/*"))
        answers = model.predict_many(paths)
        right = np.array([answer.label == path.parent.name for path, answer in zip(paths, answers, strict=True)])
        confident = np.array([answer.verdict == "confident" for answer in answers])
        outcomes[folder.name] = np.stack([right, confident & ~right, np.arange(len(paths)) % 2 == 1], 1)
    for name, rows in {**outcomes, "All": np.concatenate([*outcomes.values()])}.items():
        shares = [100 * part[:, :2].mean(0) for part in (rows, rows[rows[:, 2]]) if len(part)]
        print(f"| {name} | {len(rows)} | {' | '.join(f'{each:.1f}' for each in np.ravel(shares))} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="mnist")
    arguments = parser.parse_args()
    report_files(model := ressdenet.load(arguments.model), arguments.folder)
    letters, digits = read_printed(model, UNLIKE_DIGITS), read_printed(model, "0123456789")
    sure = [text for text, answer in letters if answer.verdict == "confident"]
    print(f"\nLetters and signs that are a confident digit: {len(sure)} of {len(letters)} {''.join(sure)}")
    right = sum((answer.label, answer.verdict) == (text, "confident") for text, answer in digits)
    print(f"Digits in the same fonts that are confident and right: {right} of {len(digits)}")


if __name__ == "__main__":
    main()
