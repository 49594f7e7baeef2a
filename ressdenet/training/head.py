"""Our residual SDE as a head for someone else's backbone."""

import torch
from torch import Tensor, nn

from ..networks.classifier import Samples
from ..networks.compact import Diffusion, Drift, Readout
from ..networks.sde import SDEClassifier, geometric_sigma
from ..settings import AS_TRAINED, Settings, Solver
from .methods import sde_losses
from .recipe import Recipe


class SDEHead(SDEClassifier):
    """A backbone's (N, features) or (N, features, H, W) in, and `Samples` out. It is trained by its own `loss`."""

    def __init__(
        self, features: int, classes: int, state: int = Recipe.state, steps: int = Recipe.solver_steps
    ) -> None:
        super().__init__()
        self.steps = steps
        self.lift = nn.Sequential(nn.Conv2d(features, state, 1), nn.GroupNorm(1, state, affine=False))
        self.drift, self.diffusion, self.head = Drift(state), Diffusion(state), Readout(state, classes)

    def encode(self, features: Tensor) -> tuple[Tensor, Tensor]:
        start = self.lift(features if features.ndim == 4 else features[..., None, None])
        return start, self.diffusion(start)

    def sigma(self, level: Tensor) -> Tensor:
        return geometric_sigma(Recipe.sigmas, level)

    def forward(
        self,
        features: Tensor,
        samples: int = Settings.trajectories,
        generator: torch.Generator | None = None,
        solver: Solver = AS_TRAINED,
    ) -> Samples:
        return self.sample_from(*self.encode(features), samples, generator, solver)

    def loss(self, features: Tensor, labels: Tensor, outlier_features: Tensor) -> Tensor:
        """It teaches the classes, teaches g that the outliers are strange, and makes their trajectories disagree."""
        inputs = torch.cat([features, outlier_features])
        return sde_losses(self, inputs, labels, Recipe.outlier_trajectories, Recipe.scatter).sum()
