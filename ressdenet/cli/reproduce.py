"""Rebuild the paper's Tables 2 and 3 at a budget of your choice. The same command resumes."""

import argparse
from dataclasses import fields
from pathlib import Path

from ..datasets.known import KNOWN_SETS
from ..files import write_whole
from ..model import ARCHITECTURES
from ..training.presets import PAPER_PRESETS
from .common import add_data_folder_argument, add_device_argument, say

METHODS = [name for name in ARCHITECTURES if name not in ("compact", "pretrained")]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="for the checkpoints, their scores and tables.md")
    add_data_folder_argument(parser)
    add("--datasets", nargs="*", choices=KNOWN_SETS, default=list(KNOWN_SETS), help="run only these; none just prints")
    add("--methods", nargs="*", choices=METHODS, default=METHODS, help="run only these")
    add_device_argument(parser)

    add = parser.add_argument_group("budget", "The same for every method, and kept in the folder.").add_argument
    add("--preset", choices=PAPER_PRESETS, help="the published recipe; with AdamW; or also narrow, for a CPU (paper)")
    add("--steps", type=int, metavar="N", help="training steps of 128 images (the published 40 or 60 passes)")
    add("--width", type=int, metavar="N", help="channels of the 24-layer networks' first blocks (the preset's)")
    add("--state", type=int, metavar="N", help="channels of every stem, state and baseline (the preset's)")
    add("--limit", type=int, metavar="N", help="test images of each set (all)")
    add("--seed", type=int, metavar="N", help="fixes the first weights and every draw in training (0)")


def run(arguments: argparse.Namespace) -> int:
    from ..paper import comparison, reproduction

    given, folder = vars(arguments), arguments.out
    asked = {entry.name: given[entry.name] for entry in fields(reproduction.Budget) if given[entry.name] is not None}
    budget = reproduction.settle_budget(folder, asked)
    runs = [each for each in reproduction.RUNS if each.dataset in arguments.datasets and each.arch in arguments.methods]
    reproduction.reproduce(runs, budget, arguments.data, folder, arguments.device, say)
    print(text := comparison.as_markdown(reproduction.finished(folder), budget))
    if (folder / reproduction.BUDGET_FILE).exists():
        write_whole(folder / "tables.md", f"{text}\n".encode())
    return 0
