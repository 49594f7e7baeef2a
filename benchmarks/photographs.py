"""Own classes and the `photos` model on real photographs: python -m benchmarks.photographs DIR

DIR has flowers/ and waste/, each with train/ and test/; everyday/, of CIFAR-10's classes; and other/, of strangers.
Settings were chosen on the even files of the last two, so it reports on the odd ones as well as on all.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

import ressdenet
from ressdenet import Model
from ressdenet.datasets.folders import read_test_pictures, read_unlabelled
from ressdenet.evaluation.answers import answer_all
from ressdenet.settings import Settings
from ressdenet.uncertainty import CONFIDENT, UNFAMILIAR

from .harness import run_measured


def train(pictures: Path, out: Path, *options: object) -> tuple[float, float]:
    command = [sys.executable, "-m", "ressdenet", "train", "--pictures", pictures, "--out", out, "--overwrite"]
    return run_measured([*command, *options])


def report(
    name: str,
    model: Model,
    folder: Path,
    strangers: NDArray[np.uint8],
    rates: tuple[float, ...],
    rows: slice = slice(None),
) -> None:
    test = read_test_pictures(folder, model.card, lambda line: None).as_dataset()[rows]
    labels = torch.from_numpy(test.labels_as(model.card.classes))
    for rate in rates:
        ours, theirs = (answer_all(model, images, Settings(rate)) for images in (test.images, strangers))
        right, sure = ours.probabilities.argmax(1) == labels, ours.verdicts == CONFIDENT
        shares = (
            right,
            sure,
            right[sure],
            ours.verdicts == UNFAMILIAR,
            theirs.verdicts == UNFAMILIAR,
            theirs.verdicts == CONFIDENT,
        )
        print(
            f"| {name} | {rate:g} | {' | '.join(f'{100 * each.float().mean():.1f}' for each in shares)} |", flush=True
        )


def quality(root: Path, scratch: Path) -> None:
    photos = ressdenet.load("photos")
    strangers, times = read_unlabelled(root / "other", photos.card, print).as_dataset().images, []
    print(
        "| Model | Missing | Right | Confident | Right then | False alarms | Strangers caught | Strangers confident |"
    )
    for name, limit, rates in (
        ("flowers", 300, (0, 0.3, 0.7, 0.9)),
        ("waste", 300, (0, 0.3, 0.7, 0.9)),
        ("flowers", 50, (0, 0.7)),
    ):
        times.append(train(root / name, out := scratch / "model.safetensors", "--limit", limit)[0])
        report(f"{name}, {limit // 5} a class", ressdenet.load(out), root / name, strangers, rates)
    report("photos, all files", photos, root / "everyday", strangers, (0, 0.7))
    report("photos, odd files", photos, root / "everyday", strangers[1::2], (0,), slice(1, None, 2))
    print(f"\nThe three commands took {', '.join(f'{each:.0f}' for each in times)} s.")


def scaling(root: Path, scratch: Path) -> None:
    """The pictures are links to the real ones, dealt out to the classes at random: only the cost counts here."""
    files = sorted(root.rglob("*.jpg"))
    print("\n| Pictures | Classes | Seconds | Peak MB |")
    for count, classes in ((140, 4), (1400, 4), (1400, 40)):
        for number in range(count):
            (folder := scratch / f"{count}-{classes}" / str(number % classes)).mkdir(parents=True, exist_ok=True)
            (folder / f"{number}.jpg").symlink_to(files[number % len(files)].resolve())
        seconds, peak = train(folder.parent, scratch / "model.safetensors")
        print(f"| {count:,} | {classes} | {seconds:.0f} | {peak:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scaling", action="store_true", help="instead, time ten times the pictures and the classes")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (scaling if arguments.scaling else quality)(arguments.folder, Path(scratch))


if __name__ == "__main__":
    main()
