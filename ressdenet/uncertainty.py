"""From sampled class probabilities to uncertainties and a verdict."""

from dataclasses import dataclass

import torch
from torch import Tensor

from .card import Calibration
from .networks.classifier import Samples

CONFIDENT, AMBIGUOUS, UNFAMILIAR = range(3)  # indices into VERDICTS


@dataclass(frozen=True)
class Summary:
    probabilities: Tensor  # (N, classes), the mean over samples
    aleatoric: Tensor  # (N,) mean entropy, in nats
    epistemic: Tensor  # (N,) mutual information, in nats
    temperature: Tensor  # (N,) for as many pixels as are missing
    unfamiliar_above: Tensor  # (N,) the threshold on strangeness, for as many too
    verdicts: Tensor  # (N,) indices into VERDICTS


def entropy(probabilities: Tensor) -> Tensor:
    return torch.special.entr(probabilities).sum(-1)


def mutual_information(sampled: Tensor) -> Tensor:
    """Between class and sample, for (N, samples, classes): the entropy of the mean, less the mean of the entropies."""
    return entropy(sampled.mean(1)) - entropy(sampled).mean(1)


def temperatures(strangeness: Tensor, calibration: Calibration, missing_share: Tensor) -> Tensor:
    """Under a noise rule an unfamiliar answer gets none. Its noise softens it, and both would make it too unsure."""
    fitted, unfamiliar_above = map(missing_share.new_tensor, calibration.at(missing_share.cpu().numpy()))
    return fitted if calibration.noise_rule is None else fitted.masked_fill(strangeness > unfamiliar_above, 1)


def summarise(samples: Samples, calibration: Calibration, missing_share: Tensor) -> Summary:
    """`missing_share` is (N,). At 1 the classifier judges only the ConvCNP's invention, so it is never confident."""
    temperature = temperatures(samples.strangeness, calibration, missing_share)
    unfamiliar_above = missing_share.new_tensor(calibration.at(missing_share.cpu().numpy())[1])
    sampled = samples.probabilities(temperature)
    mean = sampled.mean(1)
    aleatoric = entropy(sampled).mean(1)
    epistemic = mutual_information(sampled).clamp(min=0)  # rounding can dip below zero
    sure = (mean.amax(1) >= calibration.confident_from) & (missing_share < 1)
    strange = samples.strangeness > unfamiliar_above
    verdicts = torch.where(strange, UNFAMILIAR, torch.where(sure, CONFIDENT, AMBIGUOUS))
    return Summary(mean, aleatoric, epistemic, temperature, unfamiliar_above, verdicts)
