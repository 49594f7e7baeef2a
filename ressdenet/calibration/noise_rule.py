"""Fit the rule under which an SDE's trajectories split exactly when its verdict is "unfamiliar"."""

from bisect import bisect_left
from dataclasses import replace

import torch
from torch import Tensor

from ..card import NoiseRule
from ..evaluation.answers import PAPER_TRAJECTORIES
from ..networks.sde import SDEClassifier, strangeness_logit
from ..prediction import NOTABLE_NATS
from ..uncertainty import mutual_information

SPLIT_LEVELS = tuple(fortieths / 40 for fortieths in range(16, 41))
SPLIT_SHARE = 0.98  # of the trials on the strangest images
SPLIT_NATS = 1.5 * NOTABLE_NATS  # with room to spare, because it is fitted on few images, all undamaged
FEWEST_IMAGES, MOST_IMAGES = 16, 128
TRIALS_PER_IMAGE = 4
LEAST_DEVIATION = 0.1  # of the largest logit, which hardly varies in an untrained network


def fit_noise_rule(
    network: SDEClassifier, start: Tensor, g_logit: Tensor, false_alarms: float, generator: torch.Generator
) -> NoiseRule:
    """From the encodings of undamaged held-out images. Each sign of strangeness counts by its own spread."""
    first_logits = network.head(start)
    largest = first_logits.amax(1)
    weight = g_logit.std(correction=0) / largest.std(correction=0).clamp(min=LEAST_DEVIATION)
    rule = NoiseRule(float(weight), float(largest.mean()), split_level=1.0)
    count = min(MOST_IMAGES, max(FEWEST_IMAGES, round(false_alarms * len(start))))
    strangest = strangeness_logit(g_logit, first_logits, rule).argsort(descending=True)[:count]
    return replace(rule, split_level=_least_splitting_level(network, start[strangest], generator))


def rule_for_pretrained(network: SDEClassifier, start: Tensor, generator: torch.Generator) -> NoiseRule:
    """Its g is the whole strangeness. That is a distance, so even a picture with a clear class may have to split."""
    some = torch.randperm(len(start), generator=generator, device=start.device)[:MOST_IMAGES]
    return NoiseRule(0.0, 0.0, _least_splitting_level(network, start[some], generator))


def _least_splitting_level(network: SDEClassifier, start: Tensor, generator: torch.Generator) -> float:
    """More noise would only cost a false alarm its right answer."""

    def splits(level: float) -> bool:
        levels = start.new_full((len(start),), level)
        trials = []
        for _ in range(TRIALS_PER_IMAGE):
            *_, ends = network.solve(start, levels, PAPER_TRAJECTORIES, generator)
            trials.append(mutual_information(network.head(ends).unflatten(0, (len(start), -1)).softmax(-1)))
        return float((torch.cat(trials) > SPLIT_NATS).float().mean()) >= SPLIT_SHARE

    return SPLIT_LEVELS[bisect_left(SPLIT_LEVELS[:-1], True, key=splits)]
