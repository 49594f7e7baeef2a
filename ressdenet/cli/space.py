"""Write a folder that is ready to upload to Hugging Face Spaces."""

import argparse
import shlex
from pathlib import Path

from .common import say
from .space_folder import Contents, write_space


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
    add("--scores", type=Path, metavar="DIR", help="publish what `ressdenet evaluate --out` wrote for those models")
    add("--with-pictures", action="store_true", help="publish their galleries too, which are of your own pictures")


def run(arguments: argparse.Namespace) -> int:
    contents = Contents(arguments.model, arguments.scores, arguments.with_pictures)
    write_space(arguments.folder, arguments.zerogpu, contents, say)
    print(
        f"Wrote {arguments.folder}. Create a Gradio Space on {'ZeroGPU' if arguments.zerogpu else 'CPU Basic'}, then:"
    )
    print(f"hf upload USER/SPACE {shlex.quote(str(arguments.folder))} . --repo-type space --delete '*'")
    return 0
