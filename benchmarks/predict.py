"""A prediction against the paper's network: python -m benchmarks.predict"""

from functools import partial

import numpy as np
import torch

import ressdenet
from ressdenet.networks.paper_sdes import Basic24

from .harness import milliseconds


@torch.inference_mode()
def main() -> None:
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


if __name__ == "__main__":
    main()
