"""For each architecture: which settings build it, and what it is asked to minimise."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.distributions import Dirichlet, kl_divergence

from ..networks.baselines import Baseline, BayesByBackprop, Ensemble, Langevin, PriorNetwork
from ..networks.compact import CompactResSDENet
from ..networks.paper_sdes import PaperSDE
from ..networks.sde import SDEClassifier
from ..uncertainty import mutual_information
from .batches import ClassifierBatches

TARGET_CONCENTRATION = 100  # what a prior network should add to the true class, over a flat Dirichlet
DIRICHLET_WEIGHT = 0.1


@dataclass(frozen=True)
class Method:
    options: Mapping[str, str]  # the classifier's option, and the recipe's setting that gives it
    losses: Callable[[Any, ClassifierBatches], Tensor]  # one for each part; it never waits for the device
    parts: tuple[str, ...] = ("cross-entropy",)
    outliers: bool = False
    compiled: tuple[str, ...] = ()  # the classifier's methods that are worth compiling


def compact_losses(network: CompactResSDENet, batches: ClassifierBatches) -> Tensor:
    return sde_losses(network, *batches.draw(), batches.recipe.outlier_trajectories, batches.recipe.scatter)


def sde_losses(
    network: SDEClassifier,
    inputs: Tensor,
    labels: Tensor,
    copies: int,
    scatter: float,
    generator: torch.Generator | None = None,
) -> Tensor:
    """The inputs past the labels are outliers. Each gets `copies` trajectories, which are rewarded for disagreeing."""
    real, outliers = len(labels), len(inputs) - len(labels)

    def with_outliers_repeated(rows: Tensor) -> Tensor:
        return torch.cat([rows[:real], *[rows[real:]] * copies])

    start, g_logit = network.encode(inputs)
    g = g_logit.detach().sigmoid()
    *_, ends = network.solve(with_outliers_repeated(start), with_outliers_repeated(g), 1, generator)
    logits = network.head(ends)
    reward = (
        scatter * (disagreement(logits[real:].unflatten(0, (copies, outliers))) * g[real:]).sum() / max(1, outliers)
    )
    return torch.stack(
        [F.cross_entropy(logits[:real], labels), familiar_or_not(g_logit[:real], g_logit[real:]), -reward]
    )


def paper_sde_losses(network: PaperSDE, batches: ClassifierBatches) -> Tensor:
    """The two losses share no weights: g reads a detached start, and the solver a detached g."""
    images, labels = batches.draw()
    start, g_logit = network.encode(images[: len(labels)])
    _, outliers_g_logit = network.encode(images[len(labels) :])
    *_, ends = network.solve(start, g_logit.sigmoid(), 1, None)
    return torch.stack([F.cross_entropy(network.head(ends), labels), familiar_or_not(g_logit, outliers_g_logit)])


def one_sample_losses(network: Baseline, batches: ClassifierBatches) -> Tensor:
    images, labels = batches.draw()
    return F.cross_entropy(network.sample(images, 1, None)[:, 0], labels)[None]


def ensemble_losses(network: Ensemble, batches: ClassifierBatches) -> Tensor:
    """Each member has its own batch, and a sum gives each the gradient that it would have alone."""
    return torch.stack([_cross_entropy(member, batches) for member in network.members]).sum()[None]


def langevin_losses(network: Langevin, batches: ClassifierBatches) -> Tensor:
    """The sampler adds the prior."""
    return _cross_entropy(network.members[-1], batches)[None]


def variational_losses(network: BayesByBackprop, batches: ClassifierBatches) -> Tensor:
    """The free energy, per training image."""
    divergence = network.divergence(batches.recipe.prior_deviation) / len(batches.data.rows)
    return torch.cat([one_sample_losses(network, batches), divergence[None]])


def prior_network_losses(network: PriorNetwork, batches: ClassifierBatches) -> Tensor:
    """The divergences alone teach the classes very slowly, so cross-entropy is an auxiliary loss."""
    images, labels = batches.draw()
    concentrations = network.concentrations(images)
    cross_entropy = F.cross_entropy(concentrations[: len(labels)].log(), labels)
    return torch.cat([cross_entropy[None], DIRICHLET_WEIGHT * dirichlet_divergences(concentrations, labels)])


def dirichlet_divergences(concentrations: Tensor, labels: Tensor) -> Tensor:
    """KL(target || network): to a sharp Dirichlet at each label, and to a flat one for the rows past the labels."""
    real, target = len(labels), torch.ones_like(concentrations)
    target[:real].scatter_(1, labels[:, None], 1 + TARGET_CONCENTRATION)
    each = kl_divergence(Dirichlet(target, validate_args=False), Dirichlet(concentrations, validate_args=False))
    return torch.stack([each[:real].mean(), each[real:].sum() / real])


def familiar_or_not(of_real: Tensor, of_outliers: Tensor) -> Tensor:
    """Binary cross-entropy of g's logits, per real image."""
    return (F.softplus(of_real).sum() + F.softplus(-of_outliers).sum()) / len(of_real)


def disagreement(logits: Tensor) -> Tensor:
    """The mutual information between class and trajectory, for (trajectories, N, classes)."""
    probabilities = logits.softmax(-1).clamp(min=1e-8)  # entropy's slope is infinite at 0
    return mutual_information(probabilities.transpose(0, 1))


def _cross_entropy(network: Callable[[Tensor], Tensor], batches: ClassifierBatches) -> Tensor:
    images, labels = batches.draw()
    return F.cross_entropy(network(images), labels)


_STATE = {"state": "state"}
_SDE = {"width": "width", **_STATE, "sigmas": "sigmas", "steps": "solver_steps"}
_SDE_PARTS = ("cross-entropy", "familiar or not")
_PAPER_SDE = Method(
    _SDE | {"sigmas": "paper_sigmas"}, paper_sde_losses, _SDE_PARTS, True, ("drift.velocity", "diffusion.forward")
)
_24_LAYERS = {**_PAPER_SDE.options, "widening": "widening"}
METHODS = {
    "compact": Method(_SDE, compact_losses, (*_SDE_PARTS, "minus the scatter"), True, ("encode", "drift.velocity")),
    "sde-net": _PAPER_SDE,
    **dict.fromkeys(("basic24", "bottleneck24", "plain24"), replace(_PAPER_SDE, options=_24_LAYERS)),
    "threshold": Method(_STATE, one_sample_losses),
    "ensemble": Method(_STATE | {"members": "members"}, ensemble_losses, ("the members' cross-entropies",)),
    "mc-dropout": Method(_STATE | {"dropout": "dropout", "in_testing": "dropout_in_testing"}, one_sample_losses),
    "prior-network": Method(
        _STATE, prior_network_losses, ("cross-entropy", "KL, real images", "KL, outliers"), outliers=True
    ),
    "bbp": Method(_STATE, variational_losses, ("cross-entropy", "KL to the prior")),
    "psgld": Method(_STATE | {"members": "members"}, langevin_losses),
}
