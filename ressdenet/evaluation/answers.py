"""A model's answers over a whole data set, through the same stages as the page."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..model import Model, Repairer
from ..networks.classifier import Samples
from ..pictures.prepare import conformed
from ..settings import Settings

MISSING_RATES = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9)
NOISE_LEVELS = (0.1, 0.2, 0.3)
PAPER_TRAJECTORIES = 10
INTERVAL_95 = 1.96  # standard deviations


@dataclass(frozen=True)
class Answers:
    samples: Samples  # at the last time only
    probabilities: Tensor  # (N, classes)
    epistemic: Tensor  # (N,)
    verdicts: Tensor  # (N,) indices into VERDICTS
    squared_error: Tensor  # (N,) of what the classifier saw, averaged over the whole image
    estimated: Tensor  # (N,) how many values the ConvCNP estimated
    covered: Tensor  # (N,) how many of those have the truth inside their 95% interval


def answer_all(
    model: Model,
    images: NDArray[np.uint8],
    settings: Settings,
    advance: Callable[[int], object] = lambda count: None,
    repairer: Repairer | None = None,
) -> Answers:
    """Answer (N, H, W, C) images, resizing and recolouring any of another shape. `advance` is told of each batch."""
    generator, batch_size = model.generator(settings.seed), model.images_at_once(settings.trajectories)
    batches = []
    for first in range(0, len(images), batch_size):
        batch = conformed(images[first : first + batch_size], model.card)
        stages = model.run(batch, settings, generator, repairer=repairer)
        samples, summary, std = stages.samples, stages.summary, stages.reconstruction.std.flatten(1)
        error = (stages.reconstruction.mean - stages.images).flatten(1)
        batches.append(
            (
                samples.logits[:, :, -1:].clone(),
                samples.strangeness,
                summary.probabilities,
                summary.epistemic,
                summary.verdicts,
                error.square().mean(1),
                (std > 0).sum(1),
                (error.abs() < INTERVAL_95 * std).sum(1),
            )
        )
        advance(len(error))
    logits, strangeness, *others = (torch.cat(parts).cpu() for parts in zip(*batches, strict=True))
    return Answers(Samples(logits, strangeness), *others)
