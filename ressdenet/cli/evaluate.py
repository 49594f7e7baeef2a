"""Measure a model on a test set, and against outliers."""

import argparse
import json
from contextlib import suppress
from pathlib import Path

from ..checkpoint import checkpoint_path, load, model_name, weights_hash
from ..datasets.sidecar import read_sidecar
from ..devices import describe_device, pick_device
from ..errors import InputError
from ..evaluation.answers import MISSING_RATES, NOISE_LEVELS, PAPER_TRAJECTORIES
from ..evaluation.scorecard_file import read_scorecard
from ..files import make_folder, write_whole
from .common import add_data_arguments, add_device_argument, add_model_argument, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_argument(parser)
    add_data_arguments(parser, "reads NAME_test.npz (the model's own data set)", required=False)
    add = parser.add_argument
    add("--outliers", nargs="*", metavar="NAME", help="data sets, or folders of pictures (every other test set)")
    add("--limit", type=int, metavar="N", help="use at most this many images of each set")
    add("--seeds", type=int, default=3, metavar="N", help="how many to average over, from seed 0 (%(default)s)")
    add("--missing-rates", type=float, nargs="*", default=MISSING_RATES, metavar="RATE", help="%(default)s")
    add("--noise-levels", type=float, nargs="*", default=NOISE_LEVELS, metavar="LEVEL", help="%(default)s")
    add("--only-repaired", action="store_true", help="skip the passes without repair")
    add("--biharmonic", action="store_true", help="also try classical inpainting in place of the ConvCNP")
    add("--trajectories", type=int, default=PAPER_TRAJECTORIES, metavar="N", help="SDE samples (%(default)s)")
    add_device_argument(parser)
    add("--json", action="store_true", help="print JSON instead of tables")
    add("--out", type=Path, metavar="DIR", help="also write the JSON, the tables and the figures here")


def run(arguments: argparse.Namespace) -> int:
    from ..evaluation import figures, sets, tables
    from ..evaluation.scorecard import Plan, evaluate

    plan = Plan(
        arguments.missing_rates,
        arguments.noise_levels,
        not arguments.only_repaired,
        arguments.trajectories,
        arguments.seeds,
        arguments.biharmonic,
    )
    if arguments.limit is not None and arguments.limit < 1:
        raise InputError(f"The limit must be at least 1, not {arguments.limit}.")
    device = pick_device(arguments.device, say)
    model = load(arguments.model, device)
    sidecar = read_sidecar(checkpoint_path(arguments.model), model.card, weights_hash(model))
    if arguments.out:
        make_folder(arguments.out)
    available = sets.Sets(model.card, arguments.data, arguments.limit, say, sidecar)
    name, test = (
        available.own_pictures(arguments.pictures, arguments.splits)
        if arguments.pictures
        else available.test_set(arguments.dataset)
    )
    outliers = available.outliers(arguments.outliers, besides=name)

    say(f"Evaluating on {describe_device(device)}.")
    scorecard = {"dataset": name, **evaluate(model, test, outliers, plan)}
    as_json, as_tables = json.dumps(scorecard), tables.as_markdown(scorecard)
    print(as_json if arguments.json else as_tables)
    if arguments.out:
        texts = {"scores.json": as_json, "scores.md": as_tables}
        files = {name: f"{text}\n".encode() for name, text in texts.items()} | figures.draw(scorecard)
        prefix = _free_prefix(arguments.out, model_name(arguments.model), scorecard["weights"])
        for suffix, content in files.items():
            write_whole(arguments.out / f"{prefix}-{suffix}", content)
        say(f"Wrote {len(files)} files to {arguments.out}, with names that start with {prefix}.")
    return 0


def _free_prefix(folder: Path, name: str, weights: str) -> str:
    """Another model of the same name keeps its scores."""
    taken = folder / f"{name}-scores.json"
    with suppress(InputError):
        if read_scorecard(taken).get("weights", weights) != weights:
            return f"{name}-{weights[:8]}"
    return name
