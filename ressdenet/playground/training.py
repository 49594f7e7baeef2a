"""Training in rounds, each of which is kept so that it can be shown again."""

import copy
import threading
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils import clip_grad_norm_, parameters_to_vector, vector_to_parameters
from torch.optim.adam import adam

from ..card import Calibration, Card, NoiseRule
from ..networks.sde import noise_level
from ..prediction import Answer
from ..settings import Settings
from ..training.methods import sde_losses
from ..training.optimisers import Rate
from ..training.recipe import Recipe
from ..uncertainty import answers, summarise
from .network import PlaneSDE
from .points import CLASSES, Places, Points

ROUNDS, STEPS_IN_A_ROUND = 12, 25
BATCH, OUTLIER_BATCH = 64, 32
RATE = Rate(0.015)
ADAM: dict[str, Any] = {
    "beta1": 0.9,
    "beta2": 0.98,
    "eps": 1e-8,
    "weight_decay": 0,
    "amsgrad": False,
    "maximize": False,
    "fused": True,
}
CALIBRATION = Calibration(noise_rule=NoiseRule(weak_class_weight=0, usual_logit=0, split_level=1))  # g alone decides


@dataclass(frozen=True)
class Probed:
    answer: Answer
    trajectories: Places  # (trajectories, times, 2)


class Training:
    """The same points and switches give the same networks, in any thread. It needs points of two classes."""

    def __init__(self, points: Points, outliers: Places, is_noisy: bool, is_rewarded: bool) -> None:
        present, labels = np.unique(points.labels, return_inverse=True)
        classes = tuple(CLASSES[label] for label in present)
        self.card = Card("playground", "", classes, (1, 1, 2), "photograph", "", calibration=CALIBRATION)
        self._places, self._outliers = (torch.from_numpy(each).float() for each in (points.places, outliers))
        self._labels, self._scatter = torch.from_numpy(labels), Recipe.scatter * is_rewarded
        self._generator, self._lock = torch.Generator().manual_seed(0), threading.Lock()
        centres = torch.stack([self._places[self._labels == label].mean(0) for label in range(len(classes))])
        self._network = PlaneSDE(centres, is_noisy, self._generator)
        self._untrained = copy.deepcopy(self._network).requires_grad_(False)
        self._weights = list(self._network.parameters())
        self._means, self._squares = ([torch.zeros_like(each) for each in self._weights] for _ in range(2))
        self._counts = [torch.zeros(()) for _ in self._weights]
        self._kept = [parameters_to_vector(self._weights).detach()]  # after each round so far, from none

    @property
    def rounds_done(self) -> int:
        return len(self._kept) - 1

    def advance(self, most_rounds: int = ROUNDS) -> None:
        """One more round, unless so many are done."""
        with self._lock:
            if (done := self.rounds_done) < most_rounds:
                for step in range(done * STEPS_IN_A_ROUND, (done + 1) * STEPS_IN_A_ROUND):
                    self._step(RATE.at(step, ROUNDS * STEPS_IN_A_ROUND))
                self._kept.append(parameters_to_vector(self._weights).detach())

    def network_after(self, rounds: int) -> PlaneSDE:
        vector_to_parameters(self._kept[rounds], (network := copy.deepcopy(self._untrained)).parameters())
        return network

    def probe(self, network: PlaneSDE, place: tuple[float, float], settings: Settings) -> Probed:
        generator = torch.Generator().manual_seed(settings.seed)
        start, g_logit = network.encode(torch.tensor([place], dtype=torch.float32))
        solver = settings.solver(CALIBRATION, [0])
        same_draws = generator.clone_state()
        samples = network.sample_from(start, g_logit, settings.trajectories, generator, solver)
        states = list(network.solve(start, noise_level(g_logit, solver), settings.trajectories, same_draws, solver))
        (answer,) = answers(samples, summarise(samples, CALIBRATION, torch.zeros(1)), self.card)
        return Probed(answer, torch.stack([start.expand_as(states[0]), *states], 1).flatten(2).numpy())

    def _step(self, rate: float) -> None:
        rows = self._some_rows(self._places, BATCH)
        inputs = torch.cat([self._places[rows], self._outliers[self._some_rows(self._outliers, OUTLIER_BATCH)]])
        losses = sde_losses(
            self._network, inputs, self._labels[rows], Recipe.outlier_trajectories, self._scatter, self._generator
        )
        self._network.zero_grad()
        torch.autograd.backward(losses.sum())
        clip_grad_norm_(self._weights, 1, foreach=True)
        slopes = [each.grad for each in self._weights if each.grad is not None]
        with torch.no_grad():  # not the optimiser's class, whose first use spends seconds on importing the compiler
            adam([*self._weights], slopes, self._means, self._squares, [], self._counts, lr=rate, **ADAM)

    def _some_rows(self, of: Tensor, count: int) -> Tensor:
        return torch.randint(max(1, len(of)), (count if len(of) else 0,), generator=self._generator)
