"""Fit the temperature and the verdicts' thresholds on images that training never saw."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from .card import Calibration
from .classifier import Samples
from .datasets import Dataset
from .evaluation import MISSING_RATES, PAPER_TRAJECTORIES, answer_all
from .metrics import accuracy, negative_log_likelihood
from .model import Model
from .settings import Settings
from .uncertainty import CONFIDENT, summarise

TEMPERATURES = tuple(hundredths / 100 for hundredths in range(50, 401))
CONFIDENT_THRESHOLDS = tuple(hundredths / 100 for hundredths in range(90, 69, -1))
RIGHT_WHEN_CONFIDENT = 0.97


def calibrate(
    model: Model, held_out: Dataset, false_alarms: float, confident_share: float, seed: int = 0
) -> Calibration:
    """One calibration for every missing rate.

    At most `false_alarms` of the images are "unfamiliar" at any rate, and `confident_share` of the undamaged
    ones are "confident" if the model is good enough for that.
    """
    labels = torch.from_numpy(held_out.labels)
    by_rate = [
        answer_all(model, held_out.images, Settings(rate, trajectories=PAPER_TRAJECTORIES, seed=seed)).samples
        for rate in MISSING_RATES
    ]
    fitted = Calibration(
        temperature=fit_temperature(by_rate, labels),
        unfamiliar_above=fit_unfamiliar(by_rate, false_alarms),
        method=(
            f"Fitted on {len(held_out):,} held-out training images, each repaired at missing rates "
            f"{', '.join(f'{rate:g}' for rate in MISSING_RATES)} with {PAPER_TRAJECTORIES} trajectories (seed {seed}). "
            "The temperature minimises their negative log-likelihood. The unfamiliar threshold is the lowest that "
            f"flags at most {100 * false_alarms:g}% of them at every rate. The confident threshold is lowered from "
            f"{CONFIDENT_THRESHOLDS[0]} until {100 * confident_share:g}% of the undamaged ones pass, as long as "
            f"{RIGHT_WHEN_CONFIDENT:.0%} of those that pass are right at every rate."
        ),
    )
    return replace(fitted, confident_from=fit_confident(by_rate, labels, fitted, confident_share))


def fit_temperature(groups: Sequence[Samples], labels: Tensor) -> float:
    """The temperature under which the mean over samples explains the labels best, across all groups."""
    return min(
        TEMPERATURES,
        key=lambda temperature: sum(
            negative_log_likelihood(group.probabilities(temperature).mean(1), labels) for group in groups
        ),
    )


def fit_unfamiliar(groups: Sequence[Samples], false_alarms: float) -> float:
    """Strangeness rises with damage, so the group that looks strangest sets the threshold."""
    return max(float(group.strangeness.quantile(1 - false_alarms, interpolation="higher")) for group in groups)


def fit_confident(groups: Sequence[Samples], labels: Tensor, fitted: Calibration, share: float) -> float:
    """The highest threshold that `share` of the first group passes, but none that makes "confident" unreliable."""
    chosen, all_seen = CONFIDENT_THRESHOLDS[0], torch.ones(len(labels), dtype=torch.bool)
    for threshold in CONFIDENT_THRESHOLDS:
        summaries = [summarise(group, replace(fitted, confident_from=threshold), all_seen) for group in groups]
        passing = [summary.verdicts == CONFIDENT for summary in summaries]
        if any(
            accuracy(summary.probabilities[passed], labels[passed]) < RIGHT_WHEN_CONFIDENT
            for summary, passed in zip(summaries, passing, strict=True)
        ):
            break
        chosen = threshold
        if passing[0].float().mean() >= share:
            break
    return chosen
