"""The two stages of training: what each network is shown, and what it is asked to minimise."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..compact import CompactResSDENet
from ..damage import Damaged
from ..model import Model
from ..uncertainty import entropy
from .augment import TONES, move
from .data import TrainingData
from .draws import as_floats
from .engine import Engine
from .outliers import make_pool
from .random_damage import random_damage
from .recipe import Recipe

CONVCNP_CLEAN_SHARE = 0.1
LOSS_PARTS = {
    "convcnp": ("negative log-likelihood",),
    "classifier": ("cross-entropy", "familiar or not", "minus the scatter"),
}
TITLES = {"convcnp": "ConvCNP", "classifier": "Classifier"}


@dataclass(frozen=True)
class Stage:
    name: str
    network: nn.Module
    losses: Callable[[], Tensor]  # of a fresh batch, one for each of LOSS_PARTS[name]; it never waits for the device
    steps: int
    batch: int
    rate: float
    decay: float


class DeviceData:
    """The training images, kept on the device as uint8."""

    def __init__(self, data: TrainingData, device: torch.device) -> None:
        arrays = (data.everything.images, data.everything.labels, data.training_rows)
        self.images, self.labels, self.rows = (torch.from_numpy(array).to(device) for array in arrays)

    def draw(self, count: int) -> tuple[Tensor, Tensor]:
        rows = _some(self.rows, count)
        return self.images[rows], self.labels[rows]


def convcnp_stage(model: Model, data: DeviceData, recipe: Recipe, engine: Engine) -> Stage:
    estimate = engine.compiled(model.convcnp.forward)

    def losses() -> Tensor:
        images = augmented(data.draw(recipe.convcnp_batch)[0], recipe)
        damaged = random_damage(images, CONVCNP_CLEAN_SHARE)
        with engine.autocast():
            mean, std = estimate(damaged)
        return beta_nll(images, damaged, mean, std)[None]

    schedule = (recipe.convcnp_steps, recipe.convcnp_batch, recipe.convcnp_rate, recipe.convcnp_decay)
    return Stage("convcnp", model.convcnp, losses, *schedule)


def classifier_stage(model: Model, data: DeviceData, recipe: Recipe, engine: Engine) -> Stage:
    """Outliers are damaged and repaired like real images, so that neither blur nor noise marks them out."""
    network = model.classifier
    assert isinstance(network, CompactResSDENet)
    pool = make_pool(lambda count: data.draw(count)[0], recipe.outlier_pool, recipe.outliers)
    fill_in, encode = engine.compiled(model.convcnp.fill_in), engine.compiled(network.encode)
    network.drift.velocity = engine.compiled(network.drift.velocity)  # type: ignore[method-assign]
    real, copies = recipe.classifier_batch, recipe.outlier_trajectories

    def with_outliers_repeated(rows: Tensor) -> Tensor:
        return torch.cat([rows[:real], *[rows[real:]] * copies])

    def losses() -> Tensor:
        images, labels = data.draw(real)
        images = augmented(torch.cat([images, _some(pool, recipe.outlier_batch)]), recipe)
        damaged = random_damage(images, recipe.clean_share)
        with engine.autocast():
            with torch.no_grad():
                repaired = fill_in(damaged).mean
            start, g_logit = encode(repaired)
            g = g_logit.detach().sigmoid()
            *_, ends = network.solve(with_outliers_repeated(start), with_outliers_repeated(g), 1, None)
            logits = network.head(ends)
        familiar_or_not = (F.softplus(g_logit[:real]).sum() + F.softplus(-g_logit[real:]).sum()) / real
        scatter = (disagreement(logits[real:].unflatten(0, (copies, -1))) * g[real:]).mean()
        return torch.stack([F.cross_entropy(logits[:real], labels), familiar_or_not, -recipe.scatter * scatter])

    schedule = (recipe.classifier_steps, real, recipe.classifier_rate, recipe.classifier_decay)
    return Stage("classifier", network, losses, *schedule)


STAGES = {"convcnp": convcnp_stage, "classifier": classifier_stage}


def augmented(images: Tensor, recipe: Recipe) -> Tensor:
    """(N, H, W, C) uint8 in, (N, C, H, W) floats out."""
    return TONES[recipe.tone](move(as_floats(images), recipe.shift, recipe.warp_share, recipe.flip, recipe.padding))


def beta_nll(images: Tensor, damaged: Damaged, mean: Tensor, std: Tensor) -> Tensor:
    """The gradient is weighted by the deviation (beta = 0.5), so that hard pixels are not given up on.

    The value is the plain NLL, less its constant: the weighted one rises as the network improves.
    """
    nll = (0.5 * ((images - mean) / std) ** 2 + std.log()) * ~damaged.exact
    weighted = (10 * nll * std.detach()).mean()
    return weighted + (nll.mean() - weighted).detach()


def disagreement(logits: Tensor) -> Tensor:
    """The mutual information between class and trajectory, for (trajectories, N, classes)."""
    probabilities = logits.softmax(-1).clamp(min=1e-8)  # entropy's slope is infinite at 0
    return entropy(probabilities.mean(0)) - entropy(probabilities).mean(0)


def _some(rows: Tensor, count: int) -> Tensor:
    return rows[torch.randint(len(rows), (count,), device=rows.device)]
