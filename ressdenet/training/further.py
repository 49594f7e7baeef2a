"""Training a checkpoint further."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import nn

from ..card import Card
from ..datasets.folders import Pictures
from ..datasets.sidecar import Sidecar
from ..errors import InputError
from .data import Source, TrainingData
from .methods import METHODS
from .recipe import option_for


def settings_of(start: Card, options: dict[str, Any]) -> dict[str, Any]:
    """The options, with those that the checkpoint's networks fix."""
    if start.architecture not in METHODS:
        raise InputError(
            f"A {start.architecture} model cannot be trained further: train it afresh on all the pictures."
        )
    names = METHODS[start.architecture].options
    fixed = {"arch": start.architecture, **{names[option]: value for option, value in start.classifier_options.items()}}
    for name in fixed.keys() & options.keys():
        if not np.array_equal(options[name], fixed[name]):
            raise InputError(f"{start.name} has {option_for(name)} {fixed[name]}, which --from cannot change.")
    return options | fixed


def source_for(start: Card, source: Source) -> Source:
    return replace(
        source, size=source.size or max(start.shape[:2]), preparation=source.preparation or start.preparation
    )


def data_for(start: Card, earlier: Sidecar, data: TrainingData) -> TrainingData:
    """Pictures that the checkpoint trained on cannot calibrate it."""
    for part in ("classes", "shape"):
        if getattr(data.card, part) != getattr(start, part):
            raise InputError(
                f"{start.name} has the {part} {getattr(start, part)}, but the data has {getattr(data.card, part)}."
            )
    held_out = data.held_out[~earlier.trained_on(Pictures.of(data.held_out))]
    if not held_out:
        raise InputError(f"{start.name} trained on every image that would be held out: add some new ones.")
    return replace(data, held_out=held_out)


@torch.no_grad()
def move_back(trained: nn.Module, start: nn.Module, share: float) -> None:
    """A mean of the weights before and after keeps most of what each of them knows."""
    for ours, theirs in zip(trained.state_dict().values(), start.state_dict().values(), strict=True):
        if ours.is_floating_point():
            ours.lerp_(theirs.to(ours.device), share)
