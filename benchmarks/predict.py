"""A prediction through Python, the command line and HTTP, on small and large inputs: python -m benchmarks.predict"""

import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from gradio_client import Client, handle_file
from PIL import Image, ImageDraw

import ressdenet
from ressdenet.paths import ASSETS

from .harness import serving
from .paper_network import PaperNetwork

SMALL_FILE = ASSETS / "gallery" / "mnist-00.png"


def milliseconds(work: Callable[[], object], repeats: int) -> float:
    """The median, after a run to warm up."""
    return 1000 * statistics.median(timeit.repeat(work, number=1, repeat=repeats + 1)[1:])


def against_the_paper() -> None:
    print(f"70% missing, {torch.get_num_threads()} threads, ms\n")
    print("| Model | 8 trajectories | 64 | 1,024 | The paper's network, 64 | Ratio at 64 |")
    for name in ressdenet.BUNDLED_MODELS:
        model = ressdenet.load(name)
        height, width, channels = model.card.shape
        pixels = np.random.default_rng(0).integers(0, 256, model.card.shape, np.uint8)
        few, usual, many = (
            milliseconds(partial(model.predict, pixels, 0.7, trajectories=n), 20) for n in (8, 64, 1024)
        )
        paper = milliseconds(partial(PaperNetwork(channels), torch.rand(1, channels, height, width), 64), 3)
        print(f"| {name} | {few:.0f} | {usual:.0f} | {many:.0f} | {paper:.0f} | {paper / usual:.0f} |", flush=True)


def write_photograph(path: Path) -> Path:
    """A 48-megapixel 7 on grainy paper."""
    picture = Image.effect_noise((2000, 1500), 6).point(lambda value: value + 80).resize((8000, 6000)).convert("RGB")
    ImageDraw.Draw(picture).line([(3000, 1500), (5000, 1500), (3700, 4500)], "navy", 120)
    picture.save(path)
    return path


def by_interface(large_file: Path) -> None:
    model = ressdenet.load("mnist")
    command = [sys.executable, "-m", "ressdenet", "predict", "--missing-rate", "0.7"]
    with serving([sys.executable, "app.py"]) as server:
        client = Client(server.url, verbose=False, analytics_enabled=False)
        interfaces: dict[str, Callable[[Path], object]] = {
            "Python": lambda file: model.predict(file, 0.7),
            "HTTP API": lambda file: client.predict(handle_file(file), "mnist", 0.7, api_name="/predict"),
            "Command line": lambda file: subprocess.run([*command, str(file)], check=True, capture_output=True),
        }
        print("\n| MNIST model, ms | 28-pixel PNG | 48-megapixel JPEG |")
        for name, predict in interfaces.items():
            small, large = (milliseconds(partial(predict, file), 5) for file in (SMALL_FILE, large_file))
            print(f"| {name} | {small:.0f} | {large:.0f} |", flush=True)
    many_files = partial(subprocess.run, [*command, *[str(SMALL_FILE)] * 1000], check=True, capture_output=True)
    print(f"\nCommand line, 1,000 files: {timeit.timeit(many_files, number=1):.1f} s")


if __name__ == "__main__":
    against_the_paper()
    with tempfile.TemporaryDirectory() as scratch:
        by_interface(write_photograph(Path(scratch) / "seven.jpg"))
