"""Training's speed and memory: python -m benchmarks.training [--device cuda]

The images are noise, which costs what any others would.
"""

import argparse
import multiprocessing
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from itertools import accumulate
from pathlib import Path

import numpy as np
import psutil
import torch
from PIL import Image

from ressdenet.card import Card
from ressdenet.datasets.folders import read_unlabelled
from ressdenet.model import Model
from ressdenet.training.batches import DeviceData
from ressdenet.training.data import Source, load_training_data
from ressdenet.training.engine import Engine, Hardware, make_engine
from ressdenet.training.from_scratch import first_card
from ressdenet.training.loop import make_step
from ressdenet.training.optimisers import make_optimiser
from ressdenet.training.presets import make_recipe
from ressdenet.training.stages import STAGES, Stage

SHAPE = (32, 32, 3)
MB = 10**6


def write_data(folder: Path, count: int) -> Source:
    generator = np.random.default_rng(0)
    images, labels = generator.integers(0, 256, (count, *SHAPE), np.uint8), generator.integers(0, 10, count)
    np.savez(folder / "svhn_train.npz", images=images, labels=labels)
    return Source("svhn", folder)


def stages_for(source: Source, preset: str, engine: Engine) -> list[Stage]:
    data = load_training_data(source, print)
    recipe = make_recipe(preset, data, {"outlier_pool": 500})
    model = Model(first_card("benchmark", preset, data, recipe))
    model.to(engine.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    on_device = DeviceData(data, engine.device)
    return [make_stage(model, on_device, recipe, engine) for make_stage in STAGES.values()]


def step_seconds(source: Source, preset: str, device: str) -> list[float]:
    """Of each stage, as a median over runs of five steps."""
    engine, seconds = make_engine(Hardware(device), 10_000, print), []
    for stage in stages_for(source, preset, engine):
        step = engine.replayed(
            make_step(stage, make_optimiser(stage.network, stage.optimisation, engine), engine.scaler())
        )
        runs = timeit.repeat(lambda step=step: [step() for _ in range(5)][-1].tolist(), number=1, repeat=9)  # type: ignore[misc]
        seconds.append(statistics.median(runs[2:]) / 5)
    return seconds


def peak_bytes(command: list[str]) -> int:
    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise RuntimeError(f"{' '.join(command)} failed")
    return peak


def ten_times_the_images(folder: Path, preset: str, device: str) -> None:
    print(
        f"The {preset} preset on {device}\n\n| Images | Their MB | ConvCNP step, ms | Classifier step, ms | Peak MB |"
    )
    for count in (20_000, 200_000):
        source = write_data(folder, count)
        with multiprocessing.get_context("spawn").Pool(1) as fresh:  # so that neither size finds the other's heap
            convcnp, classifier = fresh.apply(step_seconds, (source, preset, device))
        options = f"train --dataset svhn --preset {preset} --device {device} --steps 20 --overwrite".split()
        peak = peak_bytes([sys.executable, "-m", "ressdenet", *options, f"--data={folder}", f"--out={folder / 'm'}"])
        own = count * np.prod(SHAPE) / MB
        print(f"| {count:,} | {own:.0f} | {1000 * convcnp:.1f} | {1000 * classifier:.1f} | {peak / MB:.0f} |")


def full_step_memory(folder: Path) -> None:
    """The most that one step's tensors take at once, from the CPU allocator's own record."""
    print("\n| The full preset, MB a step | ConvCNP | Classifier |")
    source = write_data(folder, 1000)
    for precision in ("bfloat16", "float32"):
        peaks = []
        for stage in stages_for(source, "full", Engine(torch.device("cpu"), precision)):
            with torch.profiler.profile(profile_memory=True) as profile:
                torch.autograd.backward(stage.losses().sum())
            events = sorted(profile.profiler.kineto_results.events(), key=lambda event: event.start_ns())
            peaks.append(max(accumulate(event.nbytes() for event in events if event.name() == "[memory]")))
        print(f"| {precision} | {' | '.join(f'{peak / MB:.0f}' for peak in peaks)} |", flush=True)


def reading_pictures(folder: Path) -> None:
    print("\n| Reading a folder | Seconds | Files a second |")
    for count, size in ((2000, (64, 64)), (20_000, (64, 64)), (200, (4000, 3000))):
        (in_class := folder / f"{count}" / "class").mkdir(parents=True)
        Image.effect_noise((256, 256), 40).resize(size).convert("RGB").save(first := in_class / "0.jpg")
        for number in range(1, count):
            (in_class / f"{number}.jpg").hardlink_to(first)
        start = time.perf_counter()
        read_unlabelled(in_class.parent, Card("", "", (), SHAPE, "photograph", ""), print)
        seconds = time.perf_counter() - start
        print(f"| {count:,} JPEGs of {size[0]} x {size[1]} | {seconds:.1f} | {count / seconds:.0f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu", help="any other runs the full preset")
    device_name = parser.parse_args().device
    with tempfile.TemporaryDirectory() as scratch:
        ten_times_the_images(Path(scratch), "quick" if device_name == "cpu" else "full", device_name)
        reading_pictures(Path(scratch))
        full_step_memory(Path(scratch))
