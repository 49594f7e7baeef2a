"""A model's answers over a whole data set, through the same stages as the page."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor

from .classifier import Samples
from .model import Model
from .prepare import as_photograph
from .settings import Settings

MISSING_RATES = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9)
PAPER_TRAJECTORIES = 10
TRAJECTORIES_PER_BATCH = 256


@dataclass(frozen=True)
class Answers:
    samples: Samples  # at the last time only
    probabilities: Tensor  # (N, classes)
    verdicts: Tensor  # (N,) indices into VERDICTS


def answer_all(model: Model, images: NDArray[np.uint8], settings: Settings) -> Answers:
    """Answer (N, H, W, C) images. Those of another shape are resized and recoloured, as the paper does its outliers."""
    if images.shape[1:] != model.card.shape:
        pictures = (Image.fromarray(image[..., 0] if image.shape[2] == 1 else image) for image in images)
        images = np.stack([as_photograph(picture, model.card) for picture in pictures])
    generator, batch_size = model.generator(settings.seed), max(1, TRAJECTORIES_PER_BATCH // settings.trajectories)
    batches = []
    for first in range(0, len(images), batch_size):
        stages = model.run(images[first : first + batch_size], settings, generator)
        samples, summary = stages.samples, stages.summary
        batches.append(
            (samples.logits[:, :, -1:].clone(), samples.strangeness, summary.probabilities, summary.verdicts)
        )
    logits, strangeness, probabilities, verdicts = (torch.cat(parts).cpu() for parts in zip(*batches, strict=True))
    return Answers(Samples(logits, strangeness), probabilities, verdicts)
