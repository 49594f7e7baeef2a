"""A prediction against the paper's network, and a batch against a loop: python -m benchmarks.predict"""

import shutil
import tempfile
from functools import partial
from pathlib import Path
from timeit import timeit
from typing import Any

import numpy as np
import torch

import ressdenet
from ressdenet.files import ASSETS
from ressdenet.networks.paper_sdes import Basic24

from .harness import milliseconds


@torch.inference_mode()
def against_the_paper() -> None:
    """The paper's network has random weights, which cost as much as trained ones, and repairs nothing."""
    print(f"70% missing, {torch.get_num_threads()} threads, ms\n")
    print("| Model | 64 trajectories | The paper's network, 64 | Ratio |")
    for name in ("mnist", "svhn", "cifar10"):
        model = ressdenet.load(name)
        height, width, channels = model.card.shape
        pixels = np.random.default_rng(0).integers(0, 256, model.card.shape, np.uint8)
        ours = milliseconds(partial(model.predict, pixels, 0.7), 20)
        network = Basic24(channels, 10).eval().to(memory_format=torch.channels_last)
        paper = milliseconds(partial(network, torch.rand(1, channels, height, width), 64, model.generator(0)), 2)
        print(f"| {name} | {ours:.0f} | {paper:.0f} | {paper / ours:.0f} |", flush=True)


def against_a_loop(name: str, folder: Path, count: int = 1000) -> None:
    model, gallery = ressdenet.load(name), sorted((ASSETS / "gallery").glob(f"{name}-*.png"))
    files = [shutil.copy(gallery[number % len(gallery)], folder / f"{number}.png") for number in range(count)]
    for rate in (0, 0.7):
        options: dict[str, Any] = {"missing_rate": rate, "trajectories": 8}
        many = timeit(partial(model.predict_many, files, **options), number=1)
        loop = timeit(partial(list, map(partial(model.predict, **options), files)), number=1)
        print(f"| {name} | {rate} | {many:.1f} | {loop:.1f} | {loop / many:.1f} |", flush=True)


if __name__ == "__main__":
    against_the_paper()
    print("\n1,000 small files with 8 trajectories, s\n\n| Model | Missing | predict_many | A loop | Ratio |")
    with tempfile.TemporaryDirectory() as scratch:
        for each in ("mnist", "cifar10"):
            against_a_loop(each, Path(scratch))
