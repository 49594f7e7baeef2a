"""Whether an SDE's drift looks at the image at all: python -m benchmarks.drift --data DIR CHECKPOINT..."""

import argparse
from pathlib import Path

import torch
from torch import Tensor

import ressdenet
from ressdenet.checkpoint import model_name
from ressdenet.datasets import load_dataset
from ressdenet.networks.sde import SDEClassifier
from ressdenet.settings import Solver
from ressdenet.training.draws import as_floats

IMAGES = 1000


@torch.no_grad()
def accuracy(network: SDEClassifier, images: Tensor, labels: Tensor) -> float:
    logits = network(images, 1, torch.Generator(), Solver(diffusion=0)).logits[:, 0, -1]
    return 100 * float((logits.argmax(1) == labels).float().mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("checkpoints", nargs="+")
    options = parser.parse_args()
    print("| Checkpoint | Accuracy without noise | With one mean drift for all images |")
    for path in options.checkpoints:
        model = ressdenet.load(path)
        if not isinstance(network := model.classifier, SDEClassifier):
            parser.error(f"{path} has no drift")
        test = load_dataset(options.data, model.card.dataset, "test")
        images, labels = as_floats(torch.from_numpy(test.images[:IMAGES])), torch.from_numpy(test.labels[:IMAGES])
        seeing = accuracy(network, images, labels)
        with network.drift.register_forward_hook(lambda _, __, drift: drift.mean(0).expand_as(drift).clone()):
            print(f"| {model_name(path)} | {seeing:.1f} | {accuracy(network, images, labels):.1f} |", flush=True)


if __name__ == "__main__":
    main()
