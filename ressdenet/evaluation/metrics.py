"""Measures of (N, classes) probabilities against (N,) labels."""

from typing import NamedTuple

import torch
from torch import Tensor

BINS = 15


class Reliability(NamedTuple):
    """Over the equal-width bins of confidence that hold any image."""

    confidence: Tensor
    accuracy: Tensor
    share: Tensor  # of the images


def accuracy(probabilities: Tensor, labels: Tensor) -> float:
    return float((probabilities.argmax(1) == labels).float().mean())


def negative_log_likelihood(probabilities: Tensor, labels: Tensor) -> float:
    of_truth = probabilities.gather(1, labels[:, None])
    return float(-of_truth.clamp(min=torch.finfo(of_truth.dtype).tiny).log().mean())


def reliability(probabilities: Tensor, labels: Tensor, bins: int = BINS) -> Reliability:
    confidence, guess = probabilities.double().max(1)
    bin_of = (confidence * bins).long().clamp(max=bins - 1)
    counts = bin_of.bincount()
    sure, right = ((bin_of.bincount(values.double()) / counts)[counts > 0] for values in (confidence, guess == labels))
    return Reliability(sure, right, counts[counts > 0] / len(labels))


def calibration_error(probabilities: Tensor, labels: Tensor, bins: int = BINS) -> float:
    """The expected gap between confidence and accuracy."""
    binned = reliability(probabilities, labels, bins)
    return float(((binned.confidence - binned.accuracy).abs() * binned.share).sum())
