"""From a preset, a data set and the user's own settings to a recipe."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from ..errors import InputError
from ..settings import checked_integer
from .data import TrainingData
from .recipe import GENERAL_OUTLIERS, MAX_STEPS, Recipe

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
}

_DIGITS = {"warp_share": 0.7, "false_alarms": 0.01, "confident_share": 0.955}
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
FEWEST_STEPS, SMALL_BATCH = 800, 64
CALIBRATION_IMAGES_PER_STEP = 16


def make_recipe(preset: str, data: TrainingData, overrides: Mapping[str, Any], steps: int | None = None) -> Recipe:
    """`steps` bounds every stage."""
    recipe = checked_recipe(preset, {}, data.known_as)
    if not data.known_as:
        recipe = _scaled_to(data, recipe)
    recipe = replace(recipe, **overrides)
    most = MAX_STEPS if steps is None else checked_integer("--steps", steps, 1, MAX_STEPS)
    classifier_steps = min(recipe.classifier_steps, most)
    return replace(
        recipe,
        convcnp_steps=min(recipe.convcnp_steps, most),
        classifier_steps=classifier_steps,
        outlier_pool=min(recipe.outlier_pool, classifier_steps * recipe.outlier_batch),
        calibration_images=min(recipe.calibration_images, len(data.held_out), most * CALIBRATION_IMAGES_PER_STEP),
    )


def checked_recipe(preset: str, overrides: Mapping[str, Any], known_as: str = "") -> Recipe:
    """Needs no data, so that a mistake shows before any is read."""
    if preset not in PRESETS:
        raise InputError(f"The preset must be one of {', '.join(PRESETS)}, not {preset!r}.")
    if unknown := sorted(overrides.keys() - {entry.name for entry in fields(Recipe)}):
        raise InputError(f"There is no setting called {unknown[0]!r}.")
    return Recipe(**{**FOR_KNOWN_SETS.get(known_as, {}), **PRESETS[preset], **overrides})


def _scaled_to(data: TrainingData, recipe: Recipe) -> Recipe:
    """Larger images take no more memory, and few images take fewer steps."""
    height, width, _ = data.card.shape
    room, images_shown = min(1, PRESET_PIXELS / (height * width)), MOST_PASSES * len(data.training_rows)
    scaled = {"outlier_pool": int(room * recipe.outlier_pool), "shift": min(recipe.shift, min(height, width) // 14)}
    for stage in ("convcnp", "classifier"):
        batch = min(int(room * getattr(recipe, f"{stage}_batch")), max(SMALL_BATCH, images_shown // FEWEST_STEPS))
        scaled[f"{stage}_batch"], enough = batch, max(FEWEST_STEPS, images_shown // batch)
        scaled[f"{stage}_steps"] = min(getattr(recipe, f"{stage}_steps"), enough)
    return replace(recipe, **scaled)  # type: ignore[arg-type]
