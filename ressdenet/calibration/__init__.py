"""Calibrate a model on images that training never saw."""

from collections.abc import Callable

import torch
from torch import Tensor

from ..card import Calibration, NoiseRule
from ..damage import damage
from ..datasets import Dataset
from ..evaluation.answers import MISSING_RATES, PAPER_TRAJECTORIES, answer_all
from ..model import Model
from ..networks.classifier import Samples
from ..networks.compact import CompactResSDENet
from ..networks.pretrained import PretrainedResSDENet
from ..networks.sde import strangeness_logit
from ..pictures.prepare import conformed
from ..settings import Settings, Solver
from .noise_rule import fit_noise_rule, rule_for_pretrained
from .thresholds import ByRate, fit_calibration, fit_unfamiliar

Advance = Callable[[int], object]  # is told of each batch of images
OurSDE = CompactResSDENet | PretrainedResSDENet


def calibrate(
    model: Model,
    held_out: Dataset,
    false_alarms: float,
    confident_share: float,
    lowest_threshold: float = 0.1,
    seed: int = 0,
) -> Calibration:
    """Flag at most `false_alarms` of familiar images at each missing rate, and none below `lowest_threshold`.

    `confident_share` of the undamaged images are "confident", if the model is good enough for that.
    """
    return calibrate_and_sample(model, held_out, false_alarms, confident_share, lowest_threshold, seed)[0]


def calibrate_and_sample(
    model: Model,
    held_out: Dataset,
    false_alarms: float,
    confident_share: float,
    lowest_threshold: float,
    seed: int,
    temperature: bool = True,
    advance: Advance = lambda count: None,
) -> tuple[Calibration, ByRate]:
    """Our SDEs get a noise rule. The paper's networks keep the paper's rule."""
    network, rule = model.classifier, None
    if isinstance(network, OurSDE):
        rule, by_rate = _sample_under_a_rule(model, network, held_out, false_alarms, lowest_threshold, seed, advance)
    else:
        conditions = (Settings(rate, trajectories=PAPER_TRAJECTORIES, seed=seed) for rate in MISSING_RATES)
        by_rate = {each.missing_rate: answer_all(model, held_out.images, each, advance).samples for each in conditions}
    labels = torch.from_numpy(held_out.labels_as(model.card.classes))
    wishes = (false_alarms, confident_share, lowest_threshold)
    return fit_calibration(by_rate, labels, *wishes, seed, temperature, noise_rule=rule), by_rate


@torch.inference_mode()
def _sample_under_a_rule(
    model: Model,
    network: OurSDE,
    held_out: Dataset,
    false_alarms: float,
    lowest_threshold: float,
    seed: int,
    advance: Advance,
) -> tuple[NoiseRule | None, ByRate]:
    """The noise follows the threshold, so each rate's threshold is found before its trajectories are drawn."""
    rule: NoiseRule | None = None
    by_rate: ByRate = {}
    for rate in MISSING_RATES:
        generator = model.generator(seed)
        batches = _encoded(model, network, held_out, rate, generator, advance)
        if rule is None:
            starts, g_logits = map(torch.cat, zip(*batches, strict=True))
            if isinstance(network, PretrainedResSDENet):
                rule = rule_for_pretrained(network, starts, generator)
            else:
                rule = fit_noise_rule(network, starts, g_logits, false_alarms, generator)
        logits = [strangeness_logit(g_logit, network.head(start), rule) for start, g_logit in batches]
        strangeness = torch.cat(logits).sigmoid().cpu()
        so_far = [*(each.strangeness for each in by_rate.values()), strangeness]
        solver = Solver(noise_rule=rule, unfamiliar_above=fit_unfamiliar(so_far, false_alarms, lowest_threshold)[-1:])
        sampled = (network.sample_from(*batch, PAPER_TRAJECTORIES, generator, solver) for batch in batches)
        by_rate[rate] = Samples(
            torch.cat([each.logits[:, :, -1:].to("cpu", copy=True) for each in sampled]), strangeness
        )
    return rule, by_rate


def _encoded(
    model: Model, network: OurSDE, held_out: Dataset, rate: float, generator: torch.Generator, advance: Advance
) -> list[tuple[Tensor, Tensor]]:
    """For each batch after damage and repair: the states at t = 0, and g's logits."""
    batches, at_once = [], model.images_at_once(PAPER_TRAJECTORIES)
    for first in range(0, len(held_out), at_once):
        images = model.as_batch(conformed(held_out.images[first : first + at_once], model.card))
        batches.append(network.encode(model.convcnp.repair(damage(images, generator, rate)).mean))
        advance(len(images))
    return batches
