"""What the subcommands share."""

import argparse
import os
import sys
from pathlib import Path

from ..checkpoint import BUNDLED_MODELS
from ..datasets import DEFAULT_DATA
from ..errors import InputError


def say(message: str) -> None:
    """To standard error, which leaves standard output to the results."""
    print(message, file=sys.stderr)


def add_model_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default="mnist", help=f"{', '.join(BUNDLED_MODELS)} or a checkpoint (%(default)s)")


def add_data_arguments(parser: argparse.ArgumentParser, dataset_help: str, required: bool) -> None:
    source = parser.add_mutually_exclusive_group(required=required)
    source.add_argument("--dataset", metavar="NAME", help=dataset_help)
    source.add_argument(
        "--pictures", type=Path, metavar="DIR", help="your own pictures, in a folder or zip with one folder per class"
    )
    parser.add_argument(
        "--no-splits", action="store_false", dest="splits", help="take the top folders as classes, whatever they hold"
    )
    add_data_folder_argument(parser)


def add_data_folder_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data", type=Path, default=DEFAULT_DATA, metavar="DIR", help="the folder of .npz files (%(default)s)"
    )


def add_device_argument(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--device", help="cuda, cuda:1, mps or cpu (a GPU if there is one)")


def check_replaceable(path: Path, overwrite: bool) -> None:
    if os.path.lexists(path) and not overwrite:
        raise InputError(f"{path} already exists: choose another name, or add --overwrite.")
