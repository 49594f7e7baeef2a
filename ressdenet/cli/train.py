"""Train and calibrate a model, and write its checkpoint."""

import argparse
import shlex
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args

from ..card import PREPARATIONS
from ..training.data import Source
from ..training.engine import PRECISIONS, Hardware
from ..training.presets import PRESETS
from ..training.recipe import Recipe, option_for
from .common import add_data_arguments, add_device_argument, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser, "mnist, svhn, cifar10, or any NAME with a NAME_train.npz", required=True)
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="CHECKPOINT", help="the file to write, such as my.safetensors")
    add(
        "--preset",
        choices=PRESETS,
        help="full is the bundled models' recipe, paper the published one (full on CUDA, else quick)",
    )
    add("--convcnp", metavar="MODEL", help="reuse the ConvCNP of this bundled model or checkpoint")
    add("--from", dest="start", metavar="MODEL", help="train this bundled model or checkpoint further")
    add("--steps", type=int, metavar="N", help="bound every stage; 2 is a smoke test")
    add("--overwrite", action="store_true", help="replace an existing checkpoint, once the new one is done")
    add("--restart", action="store_true", help="discard an unfinished run instead of resuming it")
    add("--save-every", type=float, default=20, metavar="SECONDS", help="how often to save progress (%(default)s)")

    add = parser.add_argument_group("data").add_argument
    add(
        "--size",
        type=int,
        metavar="PIXELS",
        help="the longer side: 8 to 64 (an .npz file's own, or 32), or for pretrained 32 to 224 (112)",
    )
    add("--limit", type=int, metavar="N", help="use at most this many images, with the classes in proportion")
    add("--preparation", choices=PREPARATIONS, help="how picture files become the model's input (photograph)")
    add("--held-out", type=int, metavar="N", help="images kept back to calibrate (15%%, at most 2,000)")

    hardware = parser.add_argument_group("hardware")
    add_device_argument(hardware)
    add = hardware.add_argument
    add("--precision", choices=PRECISIONS, help="(on CUDA, bfloat16 if the card has it, else float16; else float32)")
    add("--compile", action=argparse.BooleanOptionalAction, help="use torch.compile (on CUDA, for long runs)")
    add("--no-graphs", action="store_false", dest="graphs", help="use no CUDA graphs")

    recipe = parser.add_argument_group("recipe", "The preset and the data set give each of these its default.")
    for entry in fields(Recipe):
        recipe.add_argument(option_for(entry.name), **_how_to_read(entry.type, **entry.metadata))


def run(arguments: argparse.Namespace) -> int:
    from ..training.outcome import report_path
    from ..training.run import train

    given = vars(arguments)
    source, hardware, recipe = (
        {entry.name: given[entry.name] for entry in fields(kind) if given[entry.name] is not None}
        for kind in (Source, Hardware, Recipe)
    )
    options = {
        name: given[name] for name in ("preset", "steps", "convcnp", "start", "overwrite", "restart", "save_every")
    }
    train(Source(**source), arguments.out, say=say, **options, **hardware, **recipe)
    print(f"Wrote {arguments.out} and {report_path(arguments.out)}.")
    print(f"See it with: ressdenet app --model {shlex.quote(str(arguments.out))}")
    return 0


def _how_to_read(kind: Any, meaning: str, choices: Any, limits: object) -> dict[str, Any]:
    if kind is bool:
        return {"action": argparse.BooleanOptionalAction, "help": meaning}
    item, *repeats = get_args(kind) or [kind]
    return {
        "type": item,
        "nargs": "+" if repeats else None,
        "metavar": {int: "N", float: "X", str: "NAME"}[item],
        "help": f"{meaning}: {', '.join(choices)}" if choices else meaning,
    }
