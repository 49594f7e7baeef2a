"""Accuracy, calibration and verdicts on the test sets: python -m benchmarks.quality DATA_DIR [MODEL ...]"""

import argparse
from pathlib import Path

import torch

import ressdenet
from ressdenet.datasets import load_dataset
from ressdenet.evaluation import MISSING_RATES, PAPER_TRAJECTORIES, answer_all
from ressdenet.metrics import accuracy, calibration_error
from ressdenet.settings import Settings
from ressdenet.uncertainty import CONFIDENT, UNFAMILIAR


def print_row(first: str, *shares: float | torch.Tensor) -> None:
    print(f"| {first} | {' | '.join(f'{100 * float(share):.2f}' for share in shares)} |", flush=True)


def report(model: ressdenet.Model, data: Path, rates: list[float], trajectories: int, limit: int | None) -> None:
    test = load_dataset(data, model.card.name, "test", download=True)[:limit]
    labels = torch.from_numpy(test.labels)
    print(f"\n{model.card.title}: {len(test):,} test images, {trajectories} trajectories\n")
    print("| Missing | Accuracy | Calibration error | Confident | Right when confident | Unfamiliar |")
    for rate in rates:
        answers = answer_all(model, test.images, Settings(rate, trajectories=trajectories))
        confident = answers.verdicts == CONFIDENT
        print_row(
            f"{rate:g}",
            accuracy(answers.probabilities, labels),
            calibration_error(answers.probabilities, labels),
            confident.float().mean(),
            accuracy(answers.probabilities[confident], labels[confident]),
            (answers.verdicts == UNFAMILIAR).float().mean(),
        )

    print("\n| Undamaged strangers | Unfamiliar | Confident |")
    for name in sorted({file.stem.removesuffix("_test") for file in data.glob("*_test.npz")} - {model.card.name}):
        strangers = load_dataset(data, name, "test")[:limit]
        verdicts = answer_all(model, strangers.images, Settings(trajectories=trajectories)).verdicts
        shares = ((verdicts == verdict).float().mean() for verdict in (UNFAMILIAR, CONFIDENT))
        print_row(f"{name} ({len(strangers):,})", *shares)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("models", nargs="*", default=ressdenet.BUNDLED_MODELS)
    parser.add_argument("--rates", type=float, nargs="+", default=MISSING_RATES)
    parser.add_argument("--trajectories", type=int, default=PAPER_TRAJECTORIES)
    parser.add_argument("--limit", type=int)
    arguments = parser.parse_args()
    for model_name in arguments.models:
        report(ressdenet.load(model_name), arguments.data, arguments.rates, arguments.trajectories, arguments.limit)
