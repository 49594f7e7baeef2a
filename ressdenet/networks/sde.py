"""What every SDE classifier does once it has a start, a drift and a noise level."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn

from ..card import NoiseRule
from ..settings import AS_TRAINED, Solver
from .classifier import Classifier, Samples
from .solver import euler_maruyama

MOST_FAMILIAR_LEVEL = 0.2  # of noise, which leaves the trajectories in agreement
LOGITS_TO_MOST_NOISE = 10  # past the threshold


def as_one_batch(states: Tensor) -> Tensor:
    """(N, trajectories, C, H, W) as (N * trajectories, C, H, W), in the layout that convolves fastest."""
    return states.flatten(0, 1).contiguous(memory_format=torch.channels_last)


def geometric_sigma(sigmas: Sequence[float], level: Tensor) -> Tensor:
    """From the first of `sigmas` to the second, as `level` runs from 0 to 1."""
    low, high = sigmas
    return low ** (1 - level) * high**level


def strangeness_logit(g_logit: Tensor, first_logits: Tensor, rule: NoiseRule | None) -> Tensor:
    """`first_logits` are the head's at t = 0."""
    if rule is None:
        return g_logit
    return g_logit + rule.weak_class_weight * (rule.usual_logit - first_logits.amax(1))


def noise_level(logit: Tensor, solver: Solver) -> Tensor:
    """From 0 to 1. Under a noise rule it jumps where the verdict turns, so the trajectories split just there."""
    strangeness = logit.sigmoid()
    if solver.noise_rule is None:
        return strangeness
    threshold = strangeness.new_tensor(solver.unfamiliar_above)
    excess = logit - threshold.logit(1e-6)
    if_unfamiliar = (excess / LOGITS_TO_MOST_NOISE).clamp(solver.noise_rule.split_level, 1)
    return torch.where(strangeness > threshold, if_unfamiliar, MOST_FAMILIAR_LEVEL * strangeness)


class SDEClassifier(Classifier):
    """dx = drift(t, x) dt + sigma dW from t = 0 to `duration`, where sigma depends on the start alone."""

    drift: nn.Module
    diffusion: nn.Module
    head: nn.Module
    duration = 1.0

    @abstractmethod
    def encode(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """The state at t = 0, and the logit of g."""

    @abstractmethod
    def sigma(self, level: Tensor) -> Tensor: ...

    def solve(
        self,
        start: Tensor,
        level: Tensor,
        samples: int,
        generator: torch.Generator | None,
        solver: Solver = AS_TRAINED,
    ) -> Iterator[Tensor]:
        """The states after each step, (N * samples, C, H, W). `level` is each image's noise level, from 0 to 1."""
        sigma = solver.diffusion * self.sigma(level.detach()).view(-1, 1, 1, 1, 1)

        # Drawn trajectory by trajectory, so that asking for more keeps the earlier ones; channels last, like the state.
        count, channels, height, width = start.shape
        shape = (1 if solver.alike else count, samples, solver.steps or self.steps, height, width, channels)
        noise = torch.randn(shape, generator=generator, device=start.device).permute(2, 0, 1, 5, 3, 4)
        return map(as_one_batch, euler_maruyama(self._drift_of_all, sigma, start[:, None], noise, self.duration))

    def _drift_of_all(self, t: float, states: Tensor) -> Tensor:
        return self.drift(t, as_one_batch(states)).view(states.shape)

    def forward(self, images: Tensor, samples: int, generator: torch.Generator, solver: Solver = AS_TRAINED) -> Samples:
        return self.sample_from(*self.encode(images), samples, generator, solver)

    def sample_from(
        self, start: Tensor, g_logit: Tensor, samples: int, generator: torch.Generator | None, solver: Solver
    ) -> Samples:
        first_logits = self.head(start)
        logit = strangeness_logit(g_logit, first_logits, solver.noise_rule)
        logits = [first_logits[:, None].expand(-1, samples, -1)]
        for states in self.solve(start, noise_level(logit, solver), samples, generator, solver):
            logits.append(self.head(states).unflatten(0, (-1, samples)))
        return Samples(torch.stack(logits, 2), logit.sigmoid())
