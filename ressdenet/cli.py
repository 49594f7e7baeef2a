"""The `ressdenet` command."""

import argparse
import json
import runpy
import sys
from collections.abc import Sequence
from dataclasses import asdict

from .checkpoint import BUNDLED_MODELS, load
from .errors import InputError
from .paths import ROOT
from .settings import DEFAULT_TRAJECTORIES, Settings


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    arguments, others = parser.parse_known_args(argv)
    if arguments.command == "app":
        return _start_app(others)
    if others:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    try:
        return _predict(arguments)
    except InputError as error:
        print(f"ressdenet: {error}", file=sys.stderr)
        return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="ressdenet", description="A neural network that knows when it doesn't know.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("app", help="serve the interactive page", add_help=False)

    predict = commands.add_parser("predict", help="damage, repair and classify picture files")
    predict.add_argument("files", nargs="+", metavar="FILE")
    predict.add_argument("--model", default="mnist", help=f"{', '.join(BUNDLED_MODELS)} or a checkpoint (%(default)s)")
    predict.add_argument("--missing-rate", type=float, default=0.0, help="share of pixels to hide, 0 to 1 (0)")
    predict.add_argument("--noise", type=float, default=0.0, help="standard deviation of added noise, 0 to 1 (0)")
    predict.add_argument("--no-repair", action="store_false", dest="repair", help="leave missing pixels black")
    predict.add_argument("--trajectories", type=int, default=DEFAULT_TRAJECTORIES, help="SDE samples (%(default)s)")
    predict.add_argument("--seed", type=int, default=0, help="fixes the damage and the trajectories (0)")
    predict.add_argument("--json", action="store_true", help="print one JSON object per file, one per line")
    return parser


def _start_app(options: list[str]) -> int:
    """Run app.py as `python app.py` would, so that the library never imports the page."""
    sys.path.insert(0, str(ROOT))
    sys.argv[1:] = options
    runpy.run_path(str(ROOT / "app.py"), run_name="__main__")
    return 0


def _predict(arguments: argparse.Namespace) -> int:
    settings = Settings(
        arguments.missing_rate, arguments.noise, arguments.repair, arguments.trajectories, arguments.seed
    )
    model, status = load(arguments.model), 0
    for file in arguments.files:
        try:
            prediction = model.predict(file, **asdict(settings))
        except InputError as error:
            print(f"ressdenet: {file}: {error}", file=sys.stderr)
            status = 1
            continue
        if arguments.json:
            print(json.dumps({"file": file, **prediction.to_dict()}))
        else:
            print(
                f"{file}: {prediction.label} ({prediction.confidence:.1%}), {prediction.verdict}; "
                f"aleatoric {prediction.aleatoric:.2f}, epistemic {prediction.epistemic:.2f} nats"
            )
    return status
