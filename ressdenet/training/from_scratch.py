"""A run that trains its own networks: the ConvCNP, then the classifier, then the calibration. It can resume."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from ..calibration import calibrate_and_sample
from ..calibration.thresholds import mean_probabilities
from ..card import Card
from ..checkpoint import as_stored, from_stored, model_name, weights_hash
from ..datasets import Dataset
from ..datasets.folders import Pictures
from ..devices import is_out_of_memory
from ..errors import Say, TrainingError, WriteError
from ..evaluation.answers import MISSING_RATES
from ..model import Model
from .batches import DeviceData
from .data import TrainingData, examples
from .engine import Engine, Hardware, make_engine
from .first_weights import FIRST_WEIGHTS
from .further import move_back
from .loop import fit, seed_for
from .methods import METHODS
from .outcome import Outcome
from .progress import MEMORY_SETTINGS, Progress
from .recipe import Recipe, option_for
from .stages import STAGES, TITLES, loss_parts


@contextmanager
def trained_from_scratch(
    data: TrainingData,
    recipe: Recipe,
    preset: str,
    donor: Model | None,
    start: Model | None,
    hardware: Hardware,
    out: Path,
    restart: bool,
    save_every: float,
    say: Say,
) -> Iterator[Outcome]:
    """The unfinished state is kept until the caller has written the outcome. `start` gives the first weights."""
    if donor:
        recipe = replace(recipe, convcnp_width=donor.convcnp.lift.out_channels, dilations=donor.convcnp.dilations)
    hardware = replace(hardware, graphs=hardware.graphs and recipe.optimiser == "adamw")  # the one built for them
    engine = make_engine(hardware, max(recipe.convcnp_steps, recipe.classifier_steps), say)
    say(f"Training on {engine}, with the {preset} preset.")
    say(_describe_data(data, recipe))

    seed_for(recipe.seed, "weights")
    model = Model(first_card(model_name(out), preset, data, recipe))
    FIRST_WEIGHTS[recipe.first_weights](model.classifier)
    if donor:
        model.convcnp.load_state_dict(donor.convcnp.state_dict())
    if start:
        model.classifier.load_state_dict(start.classifier.state_dict())
        model.card = replace(model.card, recipe=model.card.recipe | {"earlier_budgets": start.card.training_budgets})
    model.to(engine.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    borrowed = {"convcnp": donor and name_convcnp(donor), "from": start and weights_hash(start)}
    progress = Progress(out, model, asdict(recipe) | borrowed, data.digest())
    if progress.path.exists() and not restart:
        progress.resume()
        say("Resuming: " + ", ".join(f"{TITLES[s]} at step {progress.steps_done(s):,}" for s in progress.losses))

    stages = ["classifier"] if donor else list(STAGES)
    with _explaining_stops(progress, lambda: _how_to_use_less(stages, preset, recipe, progress)):
        _fit_networks(model, stages, data, recipe, engine, progress, save_every)
        if start:
            move_back(model.classifier, start.classifier, recipe.start_share)
        earlier = f"{start.card.training} Then it was trained further. " if start else ""
        card = replace(model.card, training=earlier + _account(data, recipe, engine, progress, donor))
        model = from_stored(card, as_stored(model)).to(engine.device)  # calibrate the weights as they will be kept
        held_out = data.held_out[: recipe.calibration_images]
        probabilities = _calibrate(model, held_out, recipe)
        sidecar = replace(data.sidecar, examples=examples(Pictures.of(data.held_out), recipe.examples))
        curves = {TITLES[stage]: (loss_parts(stage, recipe.arch), each) for stage, each in progress.losses.items()}
        yield Outcome(model, sidecar, curves, Pictures.of(held_out), "held-out images", probabilities)
    progress.path.unlink()


def name_convcnp(donor: Model) -> str:
    """By its model's name and its weights, but not its path."""
    return f"{donor.card.name} ({weights_hash(donor.convcnp)[:8]})"


def first_card(name: str, preset: str, data: TrainingData, recipe: Recipe) -> Card:
    return replace(
        data.card,
        name=name,
        title=name,
        architecture=recipe.arch,
        classifier_options={option: getattr(recipe, name) for option, name in METHODS[recipe.arch].options.items()},
        convcnp_options={"width": recipe.convcnp_width, "dilations": recipe.dilations},
        recipe={"preset": preset, "held_out": len(data.held_out), **asdict(recipe)},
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
    aims = (recipe.false_alarms, recipe.confident_share, recipe.lowest_threshold)
    with tqdm(total=len(MISSING_RATES) * len(held_out), desc="Calibrating", leave=False, disable=None) as bar:
        fitted, by_rate = calibrate_and_sample(model, held_out, *aims, recipe.seed, recipe.temperature, bar.update)
    model.card = replace(model.card, calibration=fitted)
    return mean_probabilities(by_rate, fitted)


@contextmanager
def _explaining_stops(progress: Progress, use_less: Callable[[], str]) -> Iterator[None]:
    def state() -> str:
        kept = f"The last saved state is kept in {progress.path}, and the same command resumes from it."
        return kept if progress.losses else "Nothing had been saved yet."

    try:
        yield
    except KeyboardInterrupt:
        raise KeyboardInterrupt(f"Stopped. {state()}") from None
    except WriteError as error:
        raise TrainingError(f"{error} {state()}") from error
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        kept = f" The last saved state is kept in {progress.path}, and the run resumes from it." * bool(progress.losses)
        raise TrainingError(f"The device ran out of memory: close other programs, or {use_less()}.{kept}") from error


def _how_to_use_less(stages: list[str], preset: str, recipe: Recipe, progress: Progress) -> str:
    """Only what a resumed run accepts."""
    for stage in stages:
        if progress.steps_done(stage) < getattr(recipe, f"{stage}_steps"):
            return "lower " + " or ".join(
                f"{option_for(name)} (now {getattr(recipe, name)})" for name in MEMORY_SETTINGS[stage]
            )
    return f"calibrate with --device cpu --preset {preset}"


def _describe_data(data: TrainingData, recipe: Recipe) -> str:
    height, width, channels = data.card.shape
    return (
        f"{len(data.training_rows):,} {'grey' if channels == 1 else 'colour'} images of {width} x {height} pixels in "
        f"{len(data.card.classes):,} classes, and {len(data.held_out):,} more held out. "
        f"Augmentation: {recipe.describe_augmentation()}."
    )


def _account(data: TrainingData, recipe: Recipe, engine: Engine, progress: Progress, donor: Model | None) -> str:
    trained = f"took {recipe.convcnp_steps:,} steps of {recipe.convcnp_batch} images"
    outliers = f" plus {recipe.outlier_batch} made-up outliers" if METHODS[recipe.arch].outliers else ""
    account = (
        f"Trained{'' if donor else ' from scratch'} by `ressdenet train` with seed {recipe.seed}, ending on {engine} "
        f"(PyTorch {torch.__version__}). {_describe_data(data, recipe)} "
        f"The ConvCNP {f'is that of {name_convcnp(donor)}' if donor else trained}, and the classifier "
        f"took {recipe.classifier_steps:,} steps of {recipe.classifier_batch} images{outliers}."
    )
    if recipe.start_share:
        account += f" Its weights were then moved {recipe.start_share:.0%} of the way back to the first ones."
    return " ".join([account, *progress.saved["notes"]])
