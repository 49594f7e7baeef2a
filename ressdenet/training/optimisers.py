"""How gradients become steps: the optimisers, and their learning rates over time."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import torch
from torch import nn

from .engine import Engine

OPTIMISERS = ("adamw", "sgd", "psgld")
WARM_UP_SHARE = 0.04
MOMENTUM = 0.9


@dataclass(frozen=True)
class Rate:
    peak: float
    drops: tuple[float, ...] | None = None  # the shares of the steps at which it falls to a tenth

    def at(self, step: int, steps: int) -> float:
        """Without drops, a linear warm-up under a cosine decay."""
        if self.drops is not None:
            return self.peak / 10 ** sum(step >= round(share * steps) for share in self.drops)
        return self.peak * min(1, (step + 1) / (WARM_UP_SHARE * steps)) * (1 + math.cos(math.pi * step / steps)) / 2


@dataclass(frozen=True)
class Optimisation:
    optimiser: str
    rate: Rate
    decay: float
    diffusion_rate: Rate | None = None  # if g has an optimiser of its own
    training_images: int = 1
    prior_deviation: float = 1.0

    @property
    def most_gradient(self) -> float | None:
        """Clipping would change the published recipe, and what a sampler samples."""
        return 1.0 if self.optimiser == "adamw" else None


class PreconditionedLangevin(torch.optim.Optimizer):
    """p-SGLD (Li et al., 2016), for a loss that is the mean negative log-likelihood of `images` images.

    The rate is the paper's step size times images / 2. Like the paper, it leaves out the preconditioner's own slope.
    """

    def __init__(
        self, groups: Iterable[Any], images: int, prior_deviation: float, memory: float = 0.99, floor: float = 1e-5
    ) -> None:
        super().__init__(groups, {})
        self.images, self.prior_deviation, self.memory, self.floor = images, prior_deviation, memory, floor

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weights in group["params"]:
                square, state = weights.grad.square(), self.state[weights]
                state["square"] = square.lerp_(state["square"], self.memory) if state else square
                rate = group["lr"] / (self.floor + state["square"].sqrt())
                slope = weights.grad + weights / (self.images * self.prior_deviation**2)
                weights.add_((2 * rate / self.images).sqrt() * torch.randn_like(weights) - rate * slope)


def make_optimiser(network: nn.Module, how: Optimisation, engine: Engine) -> torch.optim.Optimizer:
    """Each group carries its `rate`. Groups share no state, so g's is as good as a second optimiser."""
    named = {name: weights for name, weights in network.named_parameters() if weights.requires_grad}
    apart = [named.pop(name) for name in list(named) if how.diffusion_rate and name.startswith("diffusion.")]
    fused = how.optimiser == "adamw" and engine.device.type in ("cuda", "cpu")
    groups: list[dict[str, Any]] = []
    for parameters, rate in ((list(named.values()), how.rate), (apart, how.diffusion_rate)):
        for kernels in (True, False):
            chosen = [weights for weights in parameters if (weights.ndim in (2, 4)) == kernels]
            decay = how.decay if kernels or how.optimiser == "sgd" else 0.0  # the paper's recipe decays everything
            now = torch.zeros((), device=engine.device if fused else "cpu")  # a tensor, which a CUDA graph can follow
            groups += [{"params": chosen, "weight_decay": decay, "rate": rate, "lr": now}] if chosen else []
    if how.optimiser == "sgd":
        return torch.optim.SGD(groups, momentum=MOMENTUM)
    if how.optimiser == "psgld":
        return PreconditionedLangevin(groups, how.training_images, how.prior_deviation)
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), foreach=False, fused=fused, capturable=engine.graphs)
