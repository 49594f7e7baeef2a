"""Pictures that come damaged, and repair at full size: python -m benchmarks.damaged --data DIR"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import skimage.data
from numpy.typing import NDArray
from PIL import Image
from skimage.metrics import peak_signal_noise_ratio
from skimage.restoration import inpaint_biharmonic

import ressdenet
from ressdenet.datasets import load_dataset

from .harness import run_measured

MISSING = 0.7


def with_holes(pixels: NDArray[np.uint8], rate: float, generator: np.random.Generator) -> Image.Image:
    observed = generator.random((*pixels.shape[:2], 1)) >= rate
    return Image.fromarray(np.dstack([pixels * observed, np.uint8(255) * observed]))


def with_noise(pixels: NDArray[np.uint8], level: float, generator: np.random.Generator) -> Image.Image:
    return Image.fromarray((pixels + generator.normal(0, 255 * level, pixels.shape)).clip(0, 255).round().astype("u1"))


def classifying(data: Path, count: int = 2000) -> None:
    model, test = ressdenet.load("cifar10"), load_dataset(data, "cifar10", "test", download=True)[:count]
    generator = np.random.default_rng(0)

    def accuracy(answers: list[ressdenet.Prediction]) -> str:
        return f"{100 * np.mean([each.ranking[0] for each in answers] == test.labels):.1f}"

    print("| Damage | Already in the picture | Through the sliders |")
    for option, amount in (("missing_rate", 0.3), ("missing_rate", 0.7), ("noise", 0.1), ("noise", 0.2)):
        spoil, declared = (with_noise, amount) if option == "noise" else (with_holes, 0)
        spoiled = (spoil(image, amount, generator) for image in test.images)
        own = model.predict_many(spoiled, known_noise=declared, trajectories=10)
        settings = {option: amount, "trajectories": 10}
        slid = [model.predict(image, seed=seed, **settings) for seed, image in enumerate(test.images)]  # type: ignore[arg-type]
        print(f"| {option} {amount} | {accuracy(own)} | {accuracy(slid)} |", flush=True)


def against_biharmonic() -> None:
    pictures = {name: getattr(skimage.data, name)() for name in ("chelsea", "coffee", "astronaut", "rocket")}
    pictures["retina, one megapixel"] = skimage.data.retina()[200:1200, 200:1200]
    ressdenet.repair(with_holes(pictures["chelsea"], MISSING, np.random.default_rng(0)))  # loads the network
    print("\n| Picture | Ours, dB | Biharmonic, dB | Ours, s | Biharmonic, s |")
    for name, pixels in pictures.items():
        damaged = np.asarray(with_holes(pixels, MISSING, np.random.default_rng(0)))
        start = time.perf_counter()
        ours = ressdenet.repair(damaged, progress=False).image
        middle = time.perf_counter()
        theirs = inpaint_biharmonic(damaged[..., :3] / 255, damaged[..., 3] == 0, channel_axis=-1)
        seconds = middle - start, time.perf_counter() - middle
        quality = (peak_signal_noise_ratio(pixels / 255, each.astype(float), data_range=1) for each in (ours, theirs))
        print(f"| {name} | {' | '.join(f'{each:.1f}' for each in (*quality, *seconds))} |", flush=True)


def scaling(scratch: Path) -> None:
    print("\n| Megapixels | The command, s | Peak MB |")
    for size in ((1000, 1000), (4000, 3000)):
        pixels = np.asarray(Image.fromarray(skimage.data.coffee()).resize(size))
        with_holes(pixels, MISSING, np.random.default_rng(0)).save(file := scratch / "holes.png", compress_level=1)
        command = [sys.executable, "-m", "ressdenet", "repair", file, "--out", scratch / "out.png", "--overwrite"]
        seconds, peak = run_measured(command)
        print(f"| {size[0] * size[1] / 1e6:g} | {seconds:.0f} | {peak:,.0f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="also classify CIFAR-10's test images")
    if folder := parser.parse_args().data:
        classifying(folder)
    against_biharmonic()
    with tempfile.TemporaryDirectory() as temporary:
        scaling(Path(temporary))
