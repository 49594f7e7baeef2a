"""Damage, repair and classify picture files."""

import argparse
import json
from dataclasses import asdict

from ..checkpoint import load
from ..errors import InputError
from ..settings import DEFAULT_TRAJECTORIES, Settings, checked_crop
from .common import add_model_argument, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE")
    add_model_argument(parser)
    parser.add_argument("--missing-rate", type=float, default=0.0, help="share of pixels to hide, 0 to 1 (0)")
    parser.add_argument("--noise", type=float, default=0.0, help="standard deviation of added noise, 0 to 1 (0)")
    parser.add_argument("--no-repair", action="store_false", dest="repair", help="leave missing pixels black")
    parser.add_argument("--trajectories", type=int, default=DEFAULT_TRAJECTORIES, help="SDE samples (%(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="fixes the damage and the trajectories (0)")
    parser.add_argument(
        "--crop", type=float, nargs=4, metavar=("LEFT", "TOP", "RIGHT", "BOTTOM"), help="as shares of the sides, 0 to 1"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object per file, one per line")


def run(arguments: argparse.Namespace) -> int:
    settings = Settings(
        arguments.missing_rate, arguments.noise, arguments.repair, arguments.trajectories, arguments.seed
    )
    crop, model, status = checked_crop(arguments.crop), load(arguments.model), 0
    for file in arguments.files:
        try:
            prediction = model.predict(file, crop=crop, **asdict(settings))
        except InputError as error:
            say(f"ressdenet: {file}: {error}")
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
