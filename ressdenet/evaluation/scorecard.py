"""Every measure of a model on a test set and its outliers, as a mean and a deviation over seeds."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from tqdm import tqdm

from ..checkpoint import weights_hash
from ..datasets import Dataset
from ..model import Model, Repairer
from ..prediction import NOTABLE_NATS
from ..settings import Settings, checked_integer
from ..uncertainty import CONFIDENT, UNFAMILIAR
from .answers import MISSING_RATES, NOISE_LEVELS, PAPER_TRAJECTORIES, Answers, answer_all
from .biharmonic import inpaint
from .by_class import by_class, refuse_shifted_labels
from .detection import detection_measures, familiarity, roc
from .metrics import accuracy, calibration_error, reliability
from .scorecard_file import BIHARMONIC, HISTOGRAM_BINS, Scorecard

MAX_SEEDS = 100
ROC_POINTS = 201


@dataclass(frozen=True)
class Plan:
    """What to measure. Undamaged images always are."""

    missing_rates: Sequence[float] = MISSING_RATES
    noise_levels: Sequence[float] = NOISE_LEVELS
    unrepaired: bool = True  # whether to measure each damage without repair too
    trajectories: int = PAPER_TRAJECTORIES
    seeds: int = 3
    biharmonic: bool = False  # whether to measure each missing rate with biharmonic inpainting too

    def __post_init__(self) -> None:
        checked_integer("The number of seeds", self.seeds, 1, MAX_SEEDS)
        self.conditions()

    def conditions(self) -> list[Settings]:
        undamaged = Settings(trajectories=self.trajectories)
        damaged = [replace(undamaged, missing_rate=rate) for rate in sorted(set(self.missing_rates) - {0})]
        damaged += [replace(undamaged, noise=level) for level in sorted(set(self.noise_levels) - {0})]
        return [undamaged, *damaged, *(replace(settings, repair=False) for settings in damaged if self.unrepaired)]


def evaluate(model: Model, test: Dataset, outliers: Mapping[str, NDArray[np.uint8]], plan: Plan) -> Scorecard:
    """A seed fixes the damage and the trajectories; the weights are the same for all. Outliers are not damaged."""
    conditions, labels = plan.conditions(), torch.from_numpy(test.labels_as(model.card.classes))
    controls = [each for each in conditions if plan.biharmonic and each.missing_rate and each.repair]
    total = plan.seeds * (len(conditions + controls) * len(test) + sum(map(len, outliers.values())))
    with tqdm(total=total, desc="Evaluating", unit=" images", leave=False, disable=None, smoothing=0) as bar:

        def by_seed(images: NDArray[np.uint8], settings: Settings, repairer: Repairer | None = None) -> list[Answers]:
            seeded = (replace(settings, seed=seed) for seed in range(plan.seeds))
            return [answer_all(model, images, each, bar.update, repairer) for each in seeded]

        familiar = by_seed(test.images, conditions[0])
        refuse_shifted_labels(familiar[0].probabilities, labels)
        rows = [_condition_row(conditions[0], familiar, labels) | _histograms(familiar[0])]
        rows += [_condition_row(settings, by_seed(test.images, settings), labels) for settings in conditions[1:]]
        for settings in controls:
            rows.append(
                _condition_row(settings, by_seed(test.images, settings, inpaint), labels) | {"repair": BIHARMONIC}
            )
        against = [_outlier_row(name, familiar, by_seed(images, conditions[0])) for name, images in outliers.items()]
    return {
        "model": model.card.name,
        "weights": weights_hash(model),
        "images": len(test),
        "classes": [each._asdict() for each in by_class(familiar[0].probabilities, labels, model.card.classes)],
        "trajectories": plan.trajectories,
        "seeds": plan.seeds,
        "conditions": rows,
        "outliers": against,
    }


def _condition_row(settings: Settings, runs: list[Answers], labels: Tensor) -> dict[str, Any]:
    pooled = reliability(torch.cat([answers.probabilities for answers in runs]), labels.repeat(len(runs)))
    return {
        "missing_rate": settings.missing_rate,
        "noise": settings.noise,
        "repair": settings.repair,
        **_over_seeds([_quality(answers, labels) for answers in runs]),
        "reliability": {name: _percentages(values.numpy()) for name, values in pooled._asdict().items()},
    }


def _quality(answers: Answers, labels: Tensor) -> dict[str, float]:
    confident = answers.verdicts == CONFIDENT
    return {
        "accuracy": 100 * accuracy(answers.probabilities, labels),
        "calibration_error": 100 * calibration_error(answers.probabilities, labels),
        "right_when_confident": 100 * accuracy(answers.probabilities[confident], labels[confident]),
        **_verdict_shares(answers),
        "psnr": -10 * float(answers.squared_error.mean().log10()),
        "coverage": 100 * float(answers.covered.sum() / answers.estimated.sum()),
    }


def _verdict_shares(answers: Answers) -> dict[str, float]:
    verdicts = {"confident": CONFIDENT, "unfamiliar": UNFAMILIAR}
    unfamiliar, split = answers.verdicts == UNFAMILIAR, answers.epistemic > NOTABLE_NATS
    among = {name: answers.verdicts == verdict for name, verdict in verdicts.items()}
    among |= {"split_when_unfamiliar": split[unfamiliar], "split_otherwise": split[~unfamiliar]}
    return {name: 100 * float(are.float().mean()) for name, are in among.items()}


def _outlier_row(name: str, familiar: list[Answers], strange: list[Answers]) -> dict[str, Any]:
    inside, outside = ([familiarity(answers) for answers in runs] for runs in (familiar, strange))
    scores = {}
    for score in inside[0]:
        pairs = [(ours[score], theirs[score]) for ours, theirs in zip(inside, outside, strict=True)]
        curves = [np.interp(np.linspace(0, 1, ROC_POINTS), *roc(*pair)) for pair in pairs]
        measures = _over_seeds([detection_measures(*pair) for pair in pairs])
        scores[score] = measures | {"roc": _percentages(np.mean(curves, 0))}
    shares = _over_seeds([_verdict_shares(answers) for answers in strange])
    return {"name": name, "images": len(strange[0].verdicts), **shares, "scores": scores, **_histograms(strange[0])}


def _histograms(answers: Answers) -> dict[str, dict[str, list[int]]]:
    scores = {"strangeness": answers.samples.strangeness, "largest_probability": answers.probabilities.amax(1)}
    counts = {name: np.histogram(values.clamp(0, 1), HISTOGRAM_BINS, (0, 1))[0] for name, values in scores.items()}
    return {"histograms": {name: values.tolist() for name, values in counts.items()}}


def _over_seeds(runs: list[dict[str, float]]) -> dict[str, Any]:
    return {name: _mean_and_deviation([run[name] for run in runs]) for name in runs[0]}


def _mean_and_deviation(values: list[float]) -> dict[str, float | None] | None:
    """Over the seeds for which the measure exists: undamaged images have no PSNR, for one."""
    if not (values := [value for value in values if math.isfinite(value)]):
        return None
    deviation = round(statistics.stdev(values), 4) if len(values) > 1 else None
    return {"mean": round(statistics.fmean(values), 4), "std": deviation}


def _percentages(shares: NDArray[np.floating]) -> list[float]:
    return (100 * shares.astype(float)).round(4).tolist()
