"""A run on a pretrained encoder. It takes about a minute, so it has nothing to resume."""

from dataclasses import replace

import torch
from tqdm import tqdm

from ..devices import describe_device
from ..errors import Say
from ..model import Model
from .data import EncoderData, examples
from .from_scratch import name_convcnp
from .on_features import FOLDS, MISSING_RATES, fit_on_features
from .outcome import Outcome
from .presets import FOR_PRETRAINED
from .recipe import Recipe


def train_on_encoder(
    data: EncoderData, recipe: Recipe, donor: Model, name: str, device: torch.device, say: Say
) -> Outcome:
    side = data.card.shape[0]
    say(f"Training on {describe_device(device)}, with the frozen encoder {recipe.encoder} at {side} pixels.")
    account = (
        f"Trained by `ressdenet train` with seed {recipe.seed}, on {describe_device(device)} "
        f"(PyTorch {torch.__version__}). The encoder, timm's {recipe.encoder}, is frozen. "
        f"It saw {len(data.pictures):,} images at {side} x {side} pixels, repaired at the missing rates "
        f"{', '.join(map(str, MISSING_RATES))}. The ConvCNP is that of {name_convcnp(donor)}. "
        f"The classifier took {recipe.classifier_steps:,} steps of {recipe.classifier_batch} images."
    )
    settings = {setting: getattr(recipe, setting) for setting in FOR_PRETRAINED}
    card = replace(data.card, name=name, title=name, training=account, recipe=settings)
    with tqdm(
        total=1.0, bar_format="Learning {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left", disable=None
    ) as bar:
        fitted = fit_on_features(
            card, data.pictures, donor.to(device), recipe, device, lambda share: bar.update(min(share, 1 - bar.n))
        )
    sidecar = replace(data.sidecar, examples=examples(data.pictures, recipe.examples), examples_trained_on=True)
    curves = {"Classifier": (("cross-entropy",), fitted.losses)}
    answered_as = f"pictures in {FOLDS} folds"
    return Outcome(fitted.model.to(device), sidecar, curves, data.pictures, answered_as, fitted.probabilities)
