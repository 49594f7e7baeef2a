"""The two stages of training, each as the one loop needs it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from torch import Tensor, nn

from ..damage import Damaged
from ..model import Model
from ..networks.baselines import Langevin
from ..networks.sde import SDEClassifier
from .batches import ClassifierBatches, DeviceData, augmented
from .engine import Engine
from .methods import METHODS
from .optimisers import Optimisation, Rate
from .random_damage import random_damage
from .recipe import Recipe

CONVCNP_CLEAN_SHARE = 0.1
TITLES = {"convcnp": "ConvCNP", "classifier": "Classifier"}


@dataclass(frozen=True)
class Stage:
    name: str
    network: nn.Module
    losses: Callable[[], Tensor]  # of a fresh batch, one for each of `parts`; it never waits for the device
    parts: tuple[str, ...]
    steps: int
    batch: int
    optimisation: Optimisation
    after_step: Callable[[int], None] = lambda done: None


def loss_parts(stage: str, architecture: str) -> tuple[str, ...]:
    return ("negative log-likelihood",) if stage == "convcnp" else METHODS[architecture].parts


def convcnp_stage(model: Model, data: DeviceData, recipe: Recipe, engine: Engine) -> Stage:
    estimate = engine.compiled(model.convcnp.forward)

    def losses() -> Tensor:
        images = augmented(data.draw(recipe.convcnp_batch)[0], recipe)
        damaged = random_damage(images, CONVCNP_CLEAN_SHARE)
        with engine.autocast():
            mean, std = estimate(damaged)
        return beta_nll(images, damaged, mean, std)[None]

    optimisation = Optimisation("adamw", Rate(recipe.convcnp_rate), recipe.convcnp_decay)
    schedule = (recipe.convcnp_steps, recipe.convcnp_batch, optimisation)
    return Stage("convcnp", model.convcnp, losses, loss_parts("convcnp", recipe.arch), *schedule)


def classifier_stage(model: Model, data: DeviceData, recipe: Recipe, engine: Engine) -> Stage:
    network, method = model.classifier, METHODS[recipe.arch]
    batches = ClassifierBatches(model.convcnp, data, recipe, engine, method.outliers)
    for path in method.compiled:
        owner, _, name = path.rpartition(".")
        setattr(module := network.get_submodule(owner), name, engine.compiled(getattr(module, name)))

    def losses() -> Tensor:
        with engine.autocast():
            return method.losses(network, batches)

    def rate(peak: float, drops: tuple[float, ...]) -> Rate:
        return Rate(peak, drops if recipe.schedule == "stepped" else None)

    apart = isinstance(network, SDEClassifier) and recipe.diffusion_rate > 0
    optimisation = Optimisation(
        recipe.optimiser,
        rate(recipe.classifier_rate, recipe.classifier_drops),
        recipe.classifier_decay,
        rate(recipe.diffusion_rate, recipe.diffusion_drops) if apart else None,
        len(data.rows) * recipe.tempering,
        recipe.prior_deviation,
    )
    stage = partial(
        Stage, "classifier", network, losses, method.parts, recipe.classifier_steps, recipe.classifier_batch
    )
    if isinstance(network, Langevin):
        return stage(optimisation, partial(network.keep_samples, steps=recipe.classifier_steps, burn_in=recipe.burn_in))
    return stage(optimisation)


STAGES = {"convcnp": convcnp_stage, "classifier": classifier_stage}


def beta_nll(images: Tensor, damaged: Damaged, mean: Tensor, std: Tensor) -> Tensor:
    """The gradient is weighted by the deviation (beta = 0.5), so that hard pixels are not given up on.

    The value is the plain NLL, less its constant: the weighted one rises as the network improves.
    """
    nll = (0.5 * ((images - mean) / std) ** 2 + std.log()) * ~damaged.exact
    weighted = (10 * nll * std.detach()).mean()
    return weighted + (nll.mean() - weighted).detach()
