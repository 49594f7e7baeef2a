"""Measures of (N, classes) probabilities against (N,) labels."""

import torch
from torch import Tensor


def accuracy(probabilities: Tensor, labels: Tensor) -> float:
    return float((probabilities.argmax(1) == labels).float().mean())


def negative_log_likelihood(probabilities: Tensor, labels: Tensor) -> float:
    of_truth = probabilities.gather(1, labels[:, None])
    return float(-of_truth.clamp(min=torch.finfo(of_truth.dtype).tiny).log().mean())


def calibration_error(probabilities: Tensor, labels: Tensor, bins: int = 15) -> float:
    """The expected gap between confidence and accuracy, over equal-width bins of confidence."""
    confidence, guess = probabilities.max(1)
    bin_of = (confidence * bins).long().clamp(max=bins - 1)
    gaps = confidence.new_zeros(bins).index_add(0, bin_of, confidence - (guess == labels).float())
    return float(gaps.abs().sum() / len(labels))
