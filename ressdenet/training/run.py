"""A whole run: data, ConvCNP, classifier, calibration, report, checkpoint."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from tqdm import tqdm

from ..calibration import fit_calibration, samples_by_rate
from ..card import Card
from ..checkpoint import as_stored, from_stored, load, model_name, save
from ..datasets import Dataset
from ..devices import pick_device
from ..errors import InputError, Say, TrainingError, WriteError
from ..evaluation.answers import MISSING_RATES
from ..evaluation.metrics import accuracy
from ..files import write_whole
from ..model import Model
from ..settings import checked_number
from .batches import DeviceData
from .data import Source, TrainingData, load_training_data
from .engine import Engine, Hardware, make_engine
from .loop import fit, seed_for
from .methods import METHODS
from .presets import checked_recipe, make_recipe
from .progress import Progress, sole_writer
from .recipe import Recipe
from .report import draw_report
from .stages import STAGES, TITLES


def train(
    source: Source,
    out: str | os.PathLike[str],
    *,
    preset: str | None = None,
    steps: int | None = None,
    convcnp: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    restart: bool = False,
    save_every: float = 20,
    say: Say = print,
    **options: Any,
) -> Model:
    """Write a checkpoint to `out`, resuming an unfinished run.

    `options` are fields of `Source`, `Hardware` or `Recipe`.
    `convcnp` names a model whose ConvCNP is reused, not trained.
    Unlike prediction, it seeds PyTorch's global random state.
    """
    out = Path(out)
    source = replace(source, **_taken(options, Source))
    hardware = Hardware(**_taken(options, Hardware))
    device = pick_device(hardware.device)
    preset = preset or ("full" if device.type == "cuda" else "quick")
    checked_recipe(preset, options)
    checked_number("--save-every", save_every, 0, 86_400)
    _check_free(out, overwrite)
    donor = None if convcnp is None else load(convcnp)

    with sole_writer(out):
        data = load_training_data(source, say)
        recipe = make_recipe(preset, data, options, steps)
        if donor:
            data, recipe = _reusing(donor, data, recipe)
        hardware = replace(hardware, graphs=hardware.graphs and recipe.optimiser == "adamw")  # the one built for them
        engine = make_engine(hardware, max(recipe.convcnp_steps, recipe.classifier_steps), say)
        say(f"Training on {engine}, with the {preset} preset.")
        say(_describe_data(data, recipe))

        seed_for(recipe.seed, "weights")
        model = Model(first_card(model_name(out), preset, data, recipe))
        if donor:
            model.convcnp.load_state_dict(donor.convcnp.state_dict())
        model.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        progress = Progress(out, model, asdict(recipe) | {"convcnp": _fingerprint(donor)}, data.digest())
        if progress.path.exists() and not restart:
            progress.resume()
            say("Resuming: " + ", ".join(f"{TITLES[s]} at step {progress.steps_done(s):,}" for s in progress.losses))

        with _explaining_stops(progress):
            _fit_networks(model, ["classifier"] if donor else list(STAGES), data, recipe, engine, progress, save_every)
            card = replace(model.card, training=_account(data, recipe, engine, progress, donor))
            model = from_stored(card, as_stored(model)).to(device)  # calibrate the weights as they will be kept
            held_out = data.held_out[: recipe.calibration_images]
            probabilities = _calibrate(model, held_out, recipe)
            say(_describe_accuracy(probabilities, held_out))
            _check_free(out, overwrite)
            write_whole(report_path(out), draw_report(model, progress.losses, held_out, probabilities))
            save(model, out)
        progress.path.unlink()
    return model


def report_path(out: Path) -> Path:
    return out.with_name(f"{out.name.removesuffix('.safetensors')}.report.png")


def _taken(options: dict[str, Any], kind: type[Source | Hardware]) -> dict[str, Any]:
    """Those that are fields of `kind`, which leave `options`."""
    return {entry.name: options.pop(entry.name) for entry in fields(kind) if entry.name in options}


def _check_free(out: Path, overwrite: bool) -> None:
    if os.path.isdir(out):  # noqa: PTH112, because Path's tests raise on a name that is too long
        raise InputError(f"{out} is a folder: --out names the checkpoint, such as {out / 'model.safetensors'}.")
    if os.path.lexists(out) and not overwrite:
        raise InputError(f"{out} already exists: choose another --out, or add --overwrite.")


def _reusing(donor: Model, data: TrainingData, recipe: Recipe) -> tuple[TrainingData, Recipe]:
    """The donor's ConvCNP sets the new one's size, and the pictures that it trained on cannot test the new model."""
    card = donor.card
    if card.shape[2] != data.card.shape[2]:
        kinds = ("grey", "colour") if card.shape[2] == 1 else ("colour", "grey")
        raise InputError(f"The ConvCNP of {card.name} repairs {kinds[0]} images, but these are {kinds[1]}.")
    checksums = tuple(sorted({*data.card.trained_checksums, *card.trained_checksums}))
    return (
        replace(data, card=replace(data.card, trained_checksums=checksums)),
        replace(recipe, convcnp_width=donor.convcnp.lift.out_channels, dilations=donor.convcnp.dilations),
    )


def _fingerprint(donor: Model | None) -> str | None:
    """Its name and weights, but not its path."""
    if donor is None:
        return None
    weights = b"".join(tensor.numpy().tobytes() for tensor in as_stored(donor.convcnp).values())
    return f"{donor.card.name} ({hashlib.sha256(weights).hexdigest()[:8]})"


def first_card(name: str, preset: str, data: TrainingData, recipe: Recipe) -> Card:
    return replace(
        data.card,
        name=name,
        title=name,
        architecture=recipe.arch,
        classifier_options={option: getattr(recipe, name) for option, name in METHODS[recipe.arch].options.items()},
        convcnp_options={"width": recipe.convcnp_width, "dilations": recipe.dilations},
        recipe={"preset": preset, "held_out": len(data.held_out), **asdict(recipe)},
        examples=() if data.known_as else data.examples(recipe.examples),  # the page has a gallery for those
    )


def _fit_networks(
    model: Model,
    stages: list[str],
    data: TrainingData,
    recipe: Recipe,
    engine: Engine,
    progress: Progress,
    save_every: float,
) -> None:
    on_device = DeviceData(data, engine.device)
    for name in stages:
        if progress.steps_done(name) < getattr(recipe, f"{name}_steps"):
            seed_for(recipe.seed, name)
            fit(STAGES[name](model, on_device, recipe, engine), engine, progress, recipe.seed, save_every)


def _calibrate(model: Model, held_out: Dataset, recipe: Recipe) -> dict[float, Tensor]:
    """Sets the model's calibration, and returns the held-out probabilities by missing rate."""
    with tqdm(total=len(MISSING_RATES) * len(held_out), desc="Calibrating", leave=False, disable=None) as bar:
        by_rate = samples_by_rate(model, held_out, recipe.seed, bar.update)
    aims = (recipe.false_alarms, recipe.confident_share, recipe.lowest_threshold)
    fitted = fit_calibration(by_rate, torch.from_numpy(held_out.labels), *aims, recipe.seed, recipe.temperature)
    model.card = replace(model.card, calibration=fitted)
    return {
        rate: samples.probabilities(temperature).mean(1)
        for (rate, samples), temperature in zip(by_rate.items(), fitted.temperatures, strict=True)
    }


@contextmanager
def _explaining_stops(progress: Progress) -> Iterator[None]:
    def state() -> str:
        kept = f"The last saved state is kept in {progress.path}, and the same command resumes from it."
        return kept if progress.losses else "Nothing had been saved yet."

    try:
        yield
    except KeyboardInterrupt:
        raise KeyboardInterrupt(f"Stopped. {state()}") from None
    except WriteError as error:
        raise TrainingError(f"{error} {state()}") from error
    except torch.OutOfMemoryError as error:
        raise TrainingError(
            "The GPU ran out of memory: close other programs that use it, or lower --convcnp-batch, "
            f"--classifier-batch or --outlier-pool. {state()}"
        ) from error


def _describe_data(data: TrainingData, recipe: Recipe) -> str:
    height, width, channels = data.card.shape
    return (
        f"{len(data.training_rows):,} {'grey' if channels == 1 else 'colour'} images of {width} x {height} pixels in "
        f"{len(data.card.classes):,} classes, and {len(data.held_out):,} more held out. "
        f"Augmentation: {recipe.describe_augmentation()}."
    )


def _describe_accuracy(probabilities: dict[float, Tensor], held_out: Dataset) -> str:
    labels = torch.from_numpy(held_out.labels)
    by_rate = ", ".join(f"{accuracy(answers, labels):.1%} at {rate:g}" for rate, answers in probabilities.items())
    return f"Accuracy on {len(held_out):,} held-out images, by missing rate: {by_rate}."


def _account(data: TrainingData, recipe: Recipe, engine: Engine, progress: Progress, donor: Model | None) -> str:
    trained = f"took {recipe.convcnp_steps:,} steps of {recipe.convcnp_batch} images"
    outliers = f" plus {recipe.outlier_batch} made-up outliers" if METHODS[recipe.arch].outliers else ""
    account = (
        f"Trained{'' if donor else ' from scratch'} by `ressdenet train` with seed {recipe.seed}, ending on {engine} "
        f"(PyTorch {torch.__version__}). {_describe_data(data, recipe)} "
        f"The ConvCNP {f'is that of {_fingerprint(donor)}' if donor else trained}, and the classifier "
        f"took {recipe.classifier_steps:,} steps of {recipe.classifier_batch} images{outliers}."
    )
    return " ".join([account, *progress.saved["notes"]])
