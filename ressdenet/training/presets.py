"""From a preset, a data set and the user's own settings to a recipe."""

import math
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from ..datasets.known import DIGITS
from ..errors import InputError
from ..settings import checked_integer
from .data import TrainingData
from .recipe import GENERAL_OUTLIERS, MAX_STEPS, Recipe, option_for

_PAPERS_DATA = {
    "width": 64,
    "classifier_batch": 128,
    "repaired": False,
    "shift": 0,
    "warp_share": 0.0,
    "flip": False,
    "tone": "none",
    "outlier_noise": 2.0,
    "outlier_share": 1.0,
    "scatter": 0.0,
    "temperature": False,
}
# Squeezed into a few passes, SGD's rate falls before the networks have begun to learn.
_ADAMW = {"classifier_rate": 6e-3, "classifier_decay": 0.01, "diffusion_rate": 0.0}

PRESETS: dict[str, dict[str, Any]] = {
    "full": {},
    "quick": {
        "convcnp_width": 24,
        "dilations": (1, 2, 4),
        "convcnp_steps": 1200,
        "convcnp_batch": 32,
        "convcnp_rate": 4e-3,
        "width": 16,
        "state": 32,
        "classifier_steps": 2400,
        "classifier_batch": 64,
        "classifier_rate": 8e-3,
        "classifier_decay": 0.05,
        "outlier_pool": 20_000,
    },
    "further": {"classifier_steps": 2500, "classifier_batch": 96, "classifier_rate": 3e-4, "outlier_pool": 30_000},
    "paper": {
        **_PAPERS_DATA,
        "optimiser": "sgd",
        "schedule": "stepped",
        "classifier_rate": 0.1,
        "classifier_decay": 5e-4,
        "first_weights": "published",
        "grey_noise": True,
        "dropout_in_testing": False,
    },
    "paper-adamw": {**_PAPERS_DATA, **_ADAMW},
    "paper-short": {**_PAPERS_DATA, **_ADAMW, "state": 32},
}
PAPER_PRESETS = ("paper", "paper-adamw", "paper-short")

# MNIST's settings serve all grey images and SVHN's all colour ones, because no others are published.
PAPER_PASSES = {1: 40, 3: 60}
PAPER_BY_CHANNELS: dict[int, dict[str, Any]] = {
    1: {"diffusion_rate": 0.01, "paper_sigmas": (20, 500)},
    3: {
        "classifier_drops": (20 / 60, 40 / 60),
        "diffusion_rate": 0.005,
        "diffusion_drops": (10 / 60, 30 / 60),
        "paper_sigmas": (1, 50),
    },
}

FOR_PRESET_AND_SET: dict[tuple[str, str], dict[str, Any]] = {
    ("paper", "cifar10"): {"shift": 4, "padding": "zeros", "flip": True},
}

# Under any preset, these keep to their own papers: no SGD, and no weight decay beside their priors or targets.
_OWN_OPTIMISER = {"optimiser": "adamw", "schedule": "cosine", "classifier_rate": 4e-3, "classifier_decay": 0.0}
FOR_ARCHITECTURES: dict[str, dict[str, Any]] = {
    "prior-network": _OWN_OPTIMISER,
    "bbp": _OWN_OPTIMISER,
    "psgld": _OWN_OPTIMISER | {"optimiser": "psgld", "classifier_rate": 2e-3, "members": 10},
}
# The only settings that --arch pretrained has, and its values for them. No preset changes it.
FOR_PRETRAINED: dict[str, Any] = {
    **{name: getattr(Recipe, name) for name in ("seed", "encoder", "centred", "state", "solver_steps", "examples")},
    **{name: getattr(Recipe, name) for name in ("temperature", "false_alarms", "confident_share")},
    "arch": "pretrained",
    "sigmas": (0.3, 10.0),
    "classifier_steps": 200,
    "classifier_batch": 128,
    "classifier_rate": 2e-3,
    "classifier_decay": 0.1,
    "lowest_threshold": 0.0,
}
PRETRAINED_PICTURES_PER_STEP = 5  # more pictures get more steps
DEEP_ARCHITECTURES = ("basic24", "bottleneck24", "plain24")
# For a CPU: every block is narrow, but none so narrow that it chokes the state.
_NARROW = {"width": 16, "widening": 1, "solver_steps": 2, "outlier_share": 0.25, "classifier_rate": 1e-2}
_NEAR_IDENTITY = {"first_weights": "near-identity"}
FOR_DEEP_BY_PRESET: dict[str, dict[str, Any]] = {
    "full": {"width": Recipe.width, **_NEAR_IDENTITY},
    "quick": _NARROW | _NEAR_IDENTITY,
    "paper-adamw": _NEAR_IDENTITY,
    "paper-short": _NARROW | _NEAR_IDENTITY,
}
# It sees the same real images as its rivals, but keeps its own outliers and losses.
COMPACT_BESIDE_RIVALS = {
    **{name: PRESETS["quick"][name] for name in ("width", "classifier_rate", "classifier_decay", "outlier_pool")},
    **{name: getattr(Recipe, name) for name in ("outlier_noise", "outlier_share", "scatter", "temperature")},
}
FOR_PRESET_AND_ARCHITECTURE: dict[tuple[str, str], dict[str, Any]] = {
    **{(preset, arch): settings for preset, settings in FOR_DEEP_BY_PRESET.items() for arch in DEEP_ARCHITECTURES},
    ("paper-short", "compact"): COMPACT_BESIDE_RIVALS,
}

_DIGITS = {"warp_share": 0.7, "false_alarms": 0.01, "confident_share": 0.955, "lowest_threshold": 0.5}
_COLOUR_OUTLIERS = (*GENERAL_OUTLIERS, "leaves", "veiled")
FOR_KNOWN_SETS: dict[str, dict[str, Any]] = {
    "mnist": {
        **_DIGITS,
        "width": 32,
        "classifier_steps": 18_000,
        "tone": "ink",
        "outliers": (*GENERAL_OUTLIERS, "scribbles", "negative", "overlay"),
    },
    "svhn": {**_DIGITS, "shift": 3, "tone": "plate", "outliers": _COLOUR_OUTLIERS},
    "cifar10": {
        "classifier_steps": 42_000,
        "shift": 4,
        "padding": "reflection",
        "warp_share": 0.4,
        "flip": True,
        "tone": "photograph",
        "outliers": (*_COLOUR_OUTLIERS, *("turned-left", "upside-down", "turned-right") * 2),
        "false_alarms": 0.06,
        "confident_share": 0.81,
        "lowest_threshold": 0.1,
    },
}

PRESET_PIXELS = 32 * 32
MOST_PASSES = 200  # with more, a small data set is learned by heart, and g takes any new image for a stranger
UNTEMPERED_IMAGES = 50_000  # with far fewer, p-SGLD's noise drowns the gradient
FEWEST_STEPS, SMALL_BATCH = 800, 64
CALIBRATION_IMAGES_PER_STEP = 16


def make_recipe(preset: str, data: TrainingData, overrides: Mapping[str, Any], steps: int | None = None) -> Recipe:
    """`steps` bounds every stage."""
    recipe = checked_recipe(preset, {"arch": overrides.get("arch", Recipe.arch)}, data.known_as)
    if preset in PAPER_PRESETS:
        channels, per_pass = data.card.shape[2], math.ceil(len(data.training_rows) / recipe.classifier_batch)
        published = {name: value for name, value in PAPER_BY_CHANNELS[channels].items() if name not in PRESETS[preset]}
        recipe = replace(recipe, classifier_steps=PAPER_PASSES[channels] * per_pass, **published)
    if not data.known_as:
        recipe = _scaled_to(data, recipe)
    recipe = replace(recipe, **overrides)
    if recipe.written_share and (data.card.classes, data.card.preparation, data.card.shape[1:]) != (
        DIGITS,
        "handwriting",
        (data.card.shape[0], 1),
    ):
        raise InputError("--written-share needs the classes 0 to 9, as square grey images of handwriting.")
    most = MAX_STEPS if steps is None else checked_integer("--steps", steps, 1, MAX_STEPS)
    classifier_steps = min(recipe.classifier_steps, most)
    return replace(
        recipe,
        convcnp_steps=min(recipe.convcnp_steps, most),
        classifier_steps=classifier_steps,
        outlier_pool=min(recipe.outlier_pool, classifier_steps * recipe.outlier_batch),
        calibration_images=min(recipe.calibration_images, len(data.held_out), most * CALIBRATION_IMAGES_PER_STEP),
    )


def pretrained_recipe(overrides: Mapping[str, Any], pictures: int = 0, steps: int | None = None) -> Recipe:
    """`steps` bounds the training."""
    if others := [name for name in overrides if name not in FOR_PRETRAINED]:
        raise InputError(f"{option_for(others[0])} is not for --arch pretrained: leave it out, or add --arch compact.")
    enough = max(FOR_PRETRAINED["classifier_steps"], pictures // PRETRAINED_PICTURES_PER_STEP)
    settings: dict[str, Any] = {**FOR_PRETRAINED, "classifier_steps": enough, **overrides}
    recipe = Recipe(**settings)
    most = MAX_STEPS if steps is None else checked_integer("--steps", steps, 1, MAX_STEPS)
    return replace(recipe, classifier_steps=min(recipe.classifier_steps, most))


def checked_recipe(preset: str, overrides: Mapping[str, Any], known_as: str = "") -> Recipe:
    """Needs no data, so that a mistake shows before any is read."""
    if preset not in PRESETS:
        raise InputError(f"The preset must be one of {', '.join(PRESETS)}, not {preset!r}.")
    if unknown := sorted(overrides.keys() - {entry.name for entry in fields(Recipe)}):
        raise InputError(f"There is no setting called {unknown[0]!r}.")
    arch = str(overrides.get("arch", Recipe.arch))
    settings = FOR_KNOWN_SETS.get(known_as, {}) | PRESETS[preset] | FOR_ARCHITECTURES.get(arch, {})
    settings |= FOR_PRESET_AND_ARCHITECTURE.get((preset, arch), {}) | FOR_PRESET_AND_SET.get((preset, known_as), {})
    return Recipe(**settings | dict(overrides))


def _scaled_to(data: TrainingData, recipe: Recipe) -> Recipe:
    """Larger images take no more memory, and few images take fewer steps."""
    height, width, _ = data.card.shape
    room, images_shown = min(1, PRESET_PIXELS / (height * width)), MOST_PASSES * len(data.training_rows)
    scaled = {"outlier_pool": int(room * recipe.outlier_pool), "shift": min(recipe.shift, min(height, width) // 14)}
    scaled["tempering"] = max(1, UNTEMPERED_IMAGES // len(data.training_rows))
    for stage in ("convcnp", "classifier"):
        batch = min(int(room * getattr(recipe, f"{stage}_batch")), max(SMALL_BATCH, images_shown // FEWEST_STEPS))
        scaled[f"{stage}_batch"], enough = batch, max(FEWEST_STEPS, images_shown // batch)
        scaled[f"{stage}_steps"] = min(getattr(recipe, f"{stage}_steps"), enough)
    return replace(recipe, **scaled)  # type: ignore[arg-type]
