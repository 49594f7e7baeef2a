"""From sampled class probabilities to uncertainties and a verdict."""

from dataclasses import dataclass

import torch
from torch import Tensor

from .card import Calibration, Card
from .networks.classifier import Samples
from .prediction import VERDICTS, Answer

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


def calibrated(strangeness: Tensor, calibration: Calibration, missing_share: Tensor) -> tuple[Tensor, Tensor]:
    """Each image's temperature, and its threshold on strangeness.

    Under a noise rule an unfamiliar answer gets no temperature: its noise softens it, and both would be too much.
    """
    temperature, unfamiliar_above = map(missing_share.new_tensor, calibration.at(missing_share.cpu().numpy()))
    if calibration.noise_rule is not None:
        temperature = temperature.masked_fill(strangeness > unfamiliar_above, 1)
    return temperature, unfamiliar_above


def summarise(samples: Samples, calibration: Calibration, missing_share: Tensor) -> Summary:
    """`missing_share` is (N,). At 1 the classifier judges only the ConvCNP's invention, so it is never confident."""
    temperature, unfamiliar_above = calibrated(samples.strangeness, calibration, missing_share)
    sampled = samples.probabilities(temperature)
    mean = sampled.mean(1)
    aleatoric = entropy(sampled).mean(1)
    epistemic = mutual_information(sampled).clamp(min=0)  # rounding can dip below zero
    sure = (mean.amax(1) >= calibration.confident_from) & (missing_share < 1)
    strange = samples.strangeness > unfamiliar_above
    verdicts = torch.where(strange, UNFAMILIAR, torch.where(sure, CONFIDENT, AMBIGUOUS))
    return Summary(mean, aleatoric, epistemic, temperature, unfamiliar_above, verdicts)


def answers(samples: Samples, summary: Summary, card: Card) -> list[Answer]:
    """One for each input of the batch."""
    probabilities, paths = summary.probabilities.cpu().numpy(), samples.paths(summary.temperature).cpu().numpy()
    return [
        Answer(
            label=card.classes[probabilities[row].argmax()],
            verdict=VERDICTS[int(summary.verdicts[row])],
            aleatoric=float(summary.aleatoric[row]),
            epistemic=float(summary.epistemic[row]),
            strangeness=float(samples.strangeness[row]),
            unfamiliar_above=float(summary.unfamiliar_above[row]),
            card=card,
            probabilities=probabilities[row],
            paths=paths[row],
        )
        for row in range(len(paths))
    ]
