"""A whole run: from the user's options to the files that it writes."""

import os
from contextlib import AbstractContextManager, nullcontext
from dataclasses import fields, replace
from functools import reduce
from pathlib import Path
from typing import Any

from ..card import Card
from ..checkpoint import checkpoint_path, load, model_name, weights_hash
from ..datasets.sidecar import Sidecar, read_sidecar
from ..devices import pick_device
from ..errors import InputError, Say
from ..model import Model
from ..settings import checked_number
from .choosing import choose_architecture
from .data import Source, load_encoder_data, load_training_data
from .engine import Hardware
from .from_scratch import trained_from_scratch
from .further import data_for, settings_of, source_for
from .on_encoder import train_on_encoder
from .outcome import Outcome, check_free, tell_accuracy, write_files
from .presets import checked_recipe, make_recipe, pretrained_recipe
from .progress import sole_writer

LIGHT_CONVCNP = "photos"  # the bundled model whose ConvCNP is quick enough for an encoder's larger pictures


def train(
    source: Source,
    out: str | os.PathLike[str],
    *,
    preset: str | None = None,
    steps: int | None = None,
    convcnp: str | os.PathLike[str] | None = None,
    start: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    restart: bool = False,
    save_every: float = 20,
    say: Say = print,
    **options: Any,
) -> Model:
    """Write a checkpoint to `out`, resuming an unfinished run.

    `options` are fields of `Source`, `Hardware` or `Recipe`.
    `convcnp` names a model whose ConvCNP is reused, not trained.
    `start`, the command's --from, names a model whose classifier is trained further.
    Unlike prediction, it seeds PyTorch's global random state.
    """
    out = Path(out)
    source = replace(source, **_taken(options, Source))
    hardware = Hardware(**_taken(options, Hardware))
    device = pick_device(hardware.device, say)
    first = None if start is None else load(start)
    if first:
        source, options = source_for(first.card, source), settings_of(first.card, options)
        preset, convcnp = preset or "further", convcnp or start
    elif options.get("start_share"):
        raise InputError("--start-share needs --from.")
    if "encoder" in options:
        options.setdefault("arch", "pretrained")
    checked_recipe(preset or "quick", options)
    checked_number("--save-every", save_every, 0, 86_400)
    check_free(out, overwrite)
    donor = None if convcnp is None else load(convcnp)
    # The pictures that borrowed weights trained on cannot test the new model either.
    borrowed = [(name, model) for name, model in ((convcnp, donor), (start, first)) if name and model]
    earlier = [read_sidecar(checkpoint_path(name), model.card, weights_hash(model)) for name, model in borrowed]

    with sole_writer(out):
        if (layout := source.layout(say)) and "arch" not in options:
            choice = choose_architecture(source, layout, [*options, *["preset"] * bool(preset)])
            say(f"The architecture is {choice.arch}, because {choice.reason}. --arch chooses another.")
            source, options["arch"] = replace(source, preparation=choice.preparation), choice.arch

        run: AbstractContextManager[Outcome]
        if options.get("arch") == "pretrained":
            pretrained_recipe(options | ({"preset": preset} if preset else {}), steps=steps)  # before any data is read
            pictures, donor = load_encoder_data(source, say, layout), donor or load(LIGHT_CONVCNP)
            _check_colours(donor, pictures.card)
            recipe = pretrained_recipe({"centred": pictures.enlarged} | options, len(pictures.pictures), steps)
            run = nullcontext(train_on_encoder(pictures, recipe, donor, model_name(out), device, say))
        else:
            data, preset = (
                load_training_data(source, say, layout),
                preset or ("full" if device.type == "cuda" else "quick"),
            )
            _check_colours(donor, data.card)
            data = data_for(first.card, earlier[-1], data) if first else data
            recipe = make_recipe(preset, data, options, steps)
            run = trained_from_scratch(data, recipe, preset, donor, first, hardware, out, restart, save_every, say)

        with run as outcome:
            outcome = replace(outcome, sidecar=reduce(Sidecar.also_trained_on, earlier, outcome.sidecar))
            tell_accuracy(outcome, say)
            write_files(outcome, out, overwrite, say)
    return outcome.model


def _taken(options: dict[str, Any], kind: type[Source | Hardware]) -> dict[str, Any]:
    """Those that are fields of `kind`, which leave `options`."""
    return {entry.name: options.pop(entry.name) for entry in fields(kind) if entry.name in options}


def _check_colours(donor: Model | None, card: Card) -> None:
    if donor and donor.card.shape[2] != card.shape[2]:
        kinds = ("grey", "colour") if donor.card.shape[2] == 1 else ("colour", "grey")
        raise InputError(f"The ConvCNP of {donor.card.name} repairs {kinds[0]} images, but these are {kinds[1]}.")
