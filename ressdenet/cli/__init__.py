"""The `ressdenet` command. Each subcommand imports its own slow libraries only when it runs."""

import argparse
import io
import runpy
import sys
import warnings
from collections.abc import Sequence

from ..errors import InputError, TrainingError, report_closed_pipe
from ..files import ROOT
from . import evaluate, predict, repair, reproduce, space, train
from .common import say

INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    arguments, others = parser.parse_known_args(argv)
    if arguments.command == "app":
        return _start_app(others)
    if others:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    warnings.filterwarnings("ignore", module="PIL")  # a picture is either read or refused in one sentence
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may hold what the terminal's encoding lacks
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = arguments.run(arguments)
        sys.stdout.flush()  # here, where a closed pipe can be caught
    except (InputError, TrainingError) as error:
        say(f"ressdenet: {error}")
        return 1
    except BrokenPipeError:
        return report_closed_pipe()
    except KeyboardInterrupt as interrupt:
        say(f"ressdenet: {str(interrupt) or 'Stopped.'}")
        return INTERRUPTED
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="ressdenet", description="A neural network that knows when it doesn't know.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("app", help="serve the interactive page", add_help=False)
    for module in (predict, repair, train, evaluate, reproduce, space):
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    return parser


def _start_app(options: list[str]) -> int:
    """Run app.py as `python app.py` would, so that the library never imports the page."""
    sys.path.insert(0, str(ROOT))
    sys.argv[1:] = options
    runpy.run_path(str(ROOT / "app.py"), run_name="__main__")
    return 0
