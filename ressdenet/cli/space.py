"""Write a folder that is ready to upload to Hugging Face Spaces."""

import argparse
import shlex
from pathlib import Path

from ..checkpoint import load
from .common import say
from .space_folder import write_space


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="OUT_DIR", help="a new or empty folder")
    add("--zerogpu", action="store_true", help="for ZeroGPU hardware instead of CPU Basic")
    add(
        "--model",
        nargs="+",
        action="extend",
        default=[],
        metavar="CHECKPOINT",
        help="publish beside the bundled models",
    )


def run(arguments: argparse.Namespace) -> int:
    write_space(arguments.folder, arguments.zerogpu, arguments.model)
    for checkpoint in arguments.model:
        if count := len(load(checkpoint).card.examples):
            say(f"{checkpoint} holds {count} pictures from its training data, which the Space will show to everyone.")
    print(
        f"Wrote {arguments.folder}. Create a Gradio Space on {'ZeroGPU' if arguments.zerogpu else 'CPU Basic'}, then:"
    )
    print(f"hf upload USER/SPACE {shlex.quote(str(arguments.folder))} . --repo-type space")
    return 0
