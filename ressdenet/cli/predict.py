"""Damage, repair and classify picture files."""

import argparse
import json
from dataclasses import asdict, fields
from itertools import islice
from pathlib import Path

from ..checkpoint import load
from ..errors import InputError
from ..files import write_whole
from ..patterns import PATTERNS, pattern_mask
from ..pictures.given import as_mask
from ..prediction import Prediction
from ..settings import MAX_DIFFUSION, SWEEPS, Settings, checked_crop
from ..views.export import FIGURE_KINDS, as_bytes, kind_of
from ..views.language import LANGUAGES
from .common import add_model_argument, check_replaceable, say

FILES_AT_ONCE = 64
SWEPT = {name.replace("_", "-"): name for name in SWEEPS}
LEVEL_FORMATS = {
    "missing_rate": "{:.0%} missing",
    "noise": "noise {:g}",
    "rotation": "{:g} degrees",
    "blur": "blur {:g}",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE")
    add_model_argument(parser)
    add("--missing-rate", type=float, help="share of pixels to hide, 0 to 1 (%(default)s)")
    add("--rotation", type=float, metavar="DEGREES", help="turn the picture anticlockwise (%(default)s)")
    add("--blur", type=float, metavar="PIXELS", help="standard deviation of a Gaussian blur (%(default)s)")
    sweep = parser.add_mutually_exclusive_group().add_argument
    sweep("--sweep", action="store_const", const="missing-rate", help="answer at missing rates from 0 to 1")
    sweep("--sweep-over", dest="sweep", choices=SWEPT, help="answer at many levels of this damage")
    erased = parser.add_mutually_exclusive_group()
    erased.add_argument("--pattern", choices=PATTERNS, help="erase this too")
    erased.add_argument("--mask", metavar="FILE", help="white where the picture is good, and black where it is missing")
    add("--known-noise", type=float, help="standard deviation of noise that is already there (%(default)s)")
    add("--noise", type=float, help="standard deviation of added noise, 0 to 1 (%(default)s)")
    add("--no-repair", action="store_false", dest="repair", help="leave missing pixels black")
    add("--trajectories", type=int, help="SDE samples (%(default)s)")
    add("--diffusion", type=float, help=f"multiplies the SDE's noise, 0 to {MAX_DIFFUSION} (%(default)s)")
    add("--solver-steps", type=int, metavar="N", help="Euler-Maruyama steps (as the model trained)")
    add("--seed", type=int, help="fixes the damage and the trajectories (%(default)s)")
    add(
        "--crop", type=float, nargs=4, metavar=("LEFT", "TOP", "RIGHT", "BOTTOM"), help="as shares of the sides, 0 to 1"
    )
    add("--json", action="store_true", help="print one JSON object per answer, one per line")
    parser.set_defaults(**asdict(Settings()))

    add = parser.add_argument_group(
        "files to write", "For several pictures, the names get -1, -2 and so on."
    ).add_argument
    add("--figure", type=Path, metavar="OUT", help="a slide, as .png, .svg or .pdf")
    add("--csv", type=Path, metavar="OUT", help="every trajectory's probabilities at every step")
    add("--language", choices=LANGUAGES, default="en", help="of the slide and the sheet (en)")
    add("--overwrite", action="store_true", help="replace such files if they exist")


def run(arguments: argparse.Namespace) -> int:
    options = asdict(Settings(**{entry.name: getattr(arguments, entry.name) for entry in fields(Settings)}))
    outputs, crop, model, status = _outputs(arguments), checked_crop(arguments.crop), load(arguments.model), 0
    mask = pattern_mask(arguments.pattern, model.card.shape) if arguments.pattern else None
    mask = as_mask(arguments.mask) if arguments.mask else mask
    if (over := SWEPT.get(arguments.sweep)) and options.pop(over):
        raise InputError(f"The sweep sets --{arguments.sweep} itself: leave that option out.")

    waiting = zip(arguments.files, outputs, strict=True)
    while batch := list(islice(waiting, FILES_AT_ONCE)):
        pictures, readable = [], []
        for file, kinds in batch:
            try:
                pictures.append(model.prepare(file, mask, crop, arguments.known_noise))
                readable.append((file, kinds))
            except InputError as error:
                say(f"ressdenet: {file}: {error}")
                status = 1
        if over:
            answers = (model.sweep(picture, over=over, mask=mask, **options) for picture in pictures)
        else:
            answers = ([each] for each in model.predict_many(pictures, mask, **options))
        for (file, kinds), predictions in zip(readable, answers, strict=True):
            _report(file, predictions, kinds, arguments)
    return status


def _report(file: str, predictions: list[Prediction], kinds: dict[Path, str], arguments: argparse.Namespace) -> None:
    over = SWEPT.get(arguments.sweep)
    for each in predictions:
        name = f"{file} at {LEVEL_FORMATS[over].format(getattr(each.settings, over))}" if over else file
        print(json.dumps({"file": file, **each.to_dict()}) if arguments.json else _as_line(name, each))
    for path, kind in kinds.items():
        write_whole(path, as_bytes(predictions[0], kind, arguments.language))


def _as_line(name: str, prediction: Prediction) -> str:
    return (
        f"{name}: {prediction.label} ({prediction.confidence:.1%}), {prediction.verdict}; "
        f"aleatoric {prediction.aleatoric:.2f}, epistemic {prediction.epistemic:.2f} nats"
    )


def _outputs(arguments: argparse.Namespace) -> list[dict[Path, str]]:
    """For each picture, the files to write and their kinds. `--figure *.png` must not destroy the first picture."""
    asked = {arguments.figure: FIGURE_KINDS, arguments.csv: ("csv",)}
    kinds = {path: kind_of(path, allowed) for path, allowed in asked.items() if path}
    if kinds and arguments.sweep:
        raise InputError("--figure and --csv show one answer, so they cannot go with --sweep.")
    endings = [""] if len(arguments.files) == 1 else [f"-{n}" for n in range(1, len(arguments.files) + 1)]
    outputs = [{path.with_stem(path.stem + ending): kind for path, kind in kinds.items()} for ending in endings]
    for path in (path for each in outputs for path in each):
        check_replaceable(path, arguments.overwrite)
    return outputs
