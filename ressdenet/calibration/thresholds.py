"""Fit the temperatures and the verdicts' thresholds to a model's samples."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate

import torch
from torch import Tensor

from ..card import Calibration, NoiseRule
from ..evaluation.answers import PAPER_TRAJECTORIES
from ..evaluation.metrics import negative_log_likelihood
from ..networks.classifier import Samples
from ..uncertainty import CONFIDENT, Summary, summarise

ByRate = dict[float, Samples]  # the same images at ascending missing rates, from 0

TEMPERATURES = range(50, 401)  # in hundredths
USUAL_CONFIDENT = 0.9
LOWER_CONFIDENT = tuple(hundredths / 100 for hundredths in range(89, 69, -1))
HIGHER_CONFIDENT = (*(hundredths / 100 for hundredths in range(91, 100)), 0.995, 0.999, 1.0)
RIGHT_WHEN_CONFIDENT = 0.97
LOGITS_AT_ONCE = 200_000
SHARPEN_FROM_IMAGES = 500  # fewer may all be right by luck, which would ask for the lowest temperature


def fit_calibration(
    by_rate: ByRate,
    labels: Tensor,
    false_alarms: float,
    confident_share: float,
    lowest_threshold: float,
    seed: int,
    temperature: bool = True,
    rising: bool = True,
    images: str = "held-out training images",
    noise_rule: NoiseRule | None = None,
) -> Calibration:
    """`rising` keeps an unfamiliar threshold from falling as the rate rises. `images` says what `by_rate` is of."""
    whose = "the familiar answers'" if noise_rule else "their"
    on_temperatures = (
        f"Each temperature minimises {whose} negative log-likelihood at its rate plus the average over all rates."
        if temperature
        else "No temperature is fitted."
    )
    thresholds = fit_unfamiliar([each.strangeness for each in by_rate.values()], false_alarms, lowest_threshold, rising)
    fitted = Calibration(
        missing_rates=tuple(by_rate),
        temperatures=(
            fit_temperatures(by_rate, labels, thresholds if noise_rule else ())
            if temperature
            else (1.0,) * len(by_rate)
        ),
        unfamiliar_above=thresholds,
        noise_rule=noise_rule,
        method=(
            f"Fitted on {len(labels):,} {images}, repaired at each missing rate, with "
            f"{PAPER_TRAJECTORIES} trajectories (seed {seed}). {on_temperatures} "
            f"Each unfamiliar threshold flags at most {100 * false_alarms:g}% of them, and is at least "
            f"{lowest_threshold:g}{'. It never falls as the rate rises' if rising else ''}. "
            f"The confident threshold is lowered from {USUAL_CONFIDENT} until {100 * confident_share:g}% of the "
            f"undamaged ones pass, but stays as high as it takes for {RIGHT_WHEN_CONFIDENT:.0%} of those that pass "
            "to be right at every rate."
        ),
    )
    return replace(fitted, confident_from=fit_confident(by_rate, labels, fitted, confident_share))


def summaries(by_rate: ByRate, calibration: Calibration) -> dict[float, Summary]:
    return {
        rate: summarise(each, calibration, torch.full_like(each.strangeness, rate)) for rate, each in by_rate.items()
    }


def mean_probabilities(by_rate: ByRate, calibration: Calibration) -> dict[float, Tensor]:
    return {rate: summary.probabilities for rate, summary in summaries(by_rate, calibration).items()}


def fit_temperatures(by_rate: ByRate, labels: Tensor, left_out_above: Sequence[float] = ()) -> tuple[float, ...]:
    """Each rate's own loss counts as much as the average over rates: alone, a rate may have too few errors to fit.

    `left_out_above` has a strangeness for each rate. Stranger images do not count.
    """
    allowed = TEMPERATURES if len(labels) >= SHARPEN_FROM_IMAGES else range(100, TEMPERATURES.stop)
    limits = left_out_above or (math.inf,) * len(by_rate)
    counted = [each.strangeness <= most for each, most in zip(by_rate.values(), limits, strict=True)]

    @cache
    def losses(hundredths: int) -> Tensor:
        means = (_mean_at(group, hundredths / 100) for group in by_rate.values())
        own = torch.tensor(
            [negative_log_likelihood(mean[rows], labels[rows]) for mean, rows in zip(means, counted, strict=True)]
        )
        return own + own.mean()

    def best(rate_index: int, among: range) -> int:
        return min(among, key=lambda hundredths: float(losses(hundredths)[rate_index]))

    def coarse_then_fine(rate_index: int) -> float:
        near = allowed.index(best(rate_index, allowed[::10]))
        return best(rate_index, allowed[max(0, near - 9) : near + 10]) / 100

    return tuple(map(coarse_then_fine, range(len(by_rate))))


def _mean_at(samples: Samples, temperature: float) -> Tensor:
    """In parts that fit the processor's cache, which matters with many classes."""
    parts = torch.split(samples.logits, max(1, LOGITS_AT_ONCE // samples.logits[0].numel()))
    return torch.cat([Samples(part, samples.strangeness).probabilities(temperature).mean(1) for part in parts])


def fit_unfamiliar(
    strangeness: Sequence[Tensor], false_alarms: float, lowest: float, rising: bool = True
) -> tuple[float, ...]:
    """One for each missing rate. A single one would either flag damaged images or miss undamaged strangers."""
    thresholds = (max(lowest, float(each.quantile(1 - false_alarms, interpolation="higher"))) for each in strangeness)
    return tuple(accumulate(thresholds, max) if rising else thresholds)


def fit_confident(by_rate: ByRate, labels: Tensor, fitted: Calibration, share: float) -> float:
    """The highest threshold that `share` of the undamaged images pass, but none that makes "confident" unreliable."""
    answers = list(summaries(by_rate, replace(fitted, confident_from=0)).values())

    def passing(summary: Summary, threshold: float) -> Tensor:
        return (summary.verdicts == CONFIDENT) & (summary.probabilities.amax(1) >= threshold)

    def is_reliable(threshold: float, excused: int = 0) -> bool:
        for summary in answers:
            wrong = (summary.probabilities.argmax(1) != labels)[passing(summary, threshold)]
            if wrong.sum() - excused > (1 - RIGHT_WHEN_CONFIDENT) * len(wrong):
                return False
        return True

    # Among a few dozen that pass, one mistake is no reason to make "confident" rare.
    if not is_reliable(chosen := USUAL_CONFIDENT, excused=1):
        return next((each for each in HIGHER_CONFIDENT if is_reliable(each, excused=1)), HIGHER_CONFIDENT[-1])
    for threshold in LOWER_CONFIDENT:
        if passing(answers[0], chosen).float().mean() >= share or not is_reliable(threshold):
            break
        chosen = threshold
    return chosen
