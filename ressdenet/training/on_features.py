"""Fit a residual SDE on a frozen encoder's features.

No picture is set aside. Each is answered once by a network that did not see it, and those answers calibrate the last
network, which sees them all. Every draw comes from one generator, so a server's threads may each fit their own.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans, vq
from torch import Tensor, nn

from ..calibration.noise_rule import rule_for_pretrained
from ..calibration.thresholds import fit_calibration, fit_unfamiliar, mean_probabilities
from ..card import Card
from ..checkpoint import as_stored, from_stored
from ..damage import damage
from ..datasets.copies import first_copies, sketch
from ..datasets.folders import Pictures
from ..errors import InputError, TrainingError
from ..evaluation.answers import PAPER_TRAJECTORIES
from ..model import Model
from ..networks.classifier import Samples
from ..networks.convcnp import ConvCNP
from ..networks.encoders import Encoder, load_encoder, name_encoder
from ..networks.pretrained import PretrainedResSDENet
from ..settings import Solver
from .draws import as_floats
from .optimisers import Rate
from .recipe import Recipe

MISSING_RATES = (0.0, 0.5, 0.7, 0.9)  # each picture is encoded once at each
FOLDS = 5
PICTURES_AT_ONCE = 8
FEWEST_IN_A_CENTRE = 3  # pictures, so that no centre is one picture's features
MOST_CENTRES, PICTURES_PER_CENTRE = 60, 5  # for each class
DROPOUT = 0.5
MOST_TRAINING_NOISE = 0.3  # as a noise level
LOGIT_AT_THE_MEDIAN = -3.0  # of g, for undamaged pictures; it is 0 at their threshold
WEAK_CLASS_WEIGHT = 0.75  # of g's second sign, beside the distance
ENCODING_SHARE = 0.85  # of the time, for a progress bar


@dataclass(frozen=True)
class Fitted:
    model: Model
    losses: Tensor  # (steps, 1), of the last network
    probabilities: dict[float, Tensor]  # by missing rate, each picture's from the network that did not see it


def fit_on_features(
    card: Card,
    pictures: Pictures,
    donor: Model,
    recipe: Recipe,
    device: torch.device,
    advance: Callable[[float], object] = lambda share: None,
) -> Fitted:
    """The ConvCNP is `donor`'s. `advance` is told of each share of the work that is done."""
    if np.bincount(pictures.labels).max() < FEWEST_IN_A_CENTRE:
        raise InputError("Each class needs at least {count} pictures.", count=FEWEST_IN_A_CENTRE)
    which, generator = name_encoder(recipe.encoder, card.shape[0]), torch.Generator().manual_seed(recipe.seed)
    encoder = load_encoder(which, device)
    features = _encode(
        pictures, donor.convcnp, encoder, device, generator, lambda share: advance(ENCODING_SHARE * share)
    )
    labels, originals = torch.from_numpy(pictures.labels), _originals(pictures)
    options = {"encoder": which.name, "revision": which.revision, "side": which.side, "features": encoder.features}
    options |= {"state": recipe.state, "sigmas": recipe.sigmas, "steps": recipe.solver_steps}

    def fit(rows: Tensor, fewest_in_a_centre: int) -> tuple[PretrainedResSDENet, Tensor]:
        origin = features[rows].mean((0, 1)) * recipe.centred
        centres = _centres(
            F.normalize(features[rows] - origin, dim=-1), labels[rows], originals[rows], fewest_in_a_centre
        )
        with torch.device("meta"):
            network = PretrainedResSDENet(3, len(card.classes), centres=len(centres), **options)  # type: ignore[arg-type]
        _initialise(network.to_empty(device="cpu"), generator)
        network.diffusion.origin, network.diffusion.centres = origin, centres
        losses = _fit_weights(network, features[rows], labels[rows], recipe, generator)
        advance((1 - ENCODING_SHARE) / (FOLDS + 1))
        return network.eval().requires_grad_(False), losses

    folds = _folds(labels, originals)
    unseen = [rows for fold in range(FOLDS) if (rows := folds == fold).any() and not rows.all()]
    networks = [fit(~rows, 1)[0] for rows in unseen]
    last, losses = fit(torch.ones_like(labels, dtype=torch.bool), FEWEST_IN_A_CENTRE)

    signs = _for_each_picture(networks, unseen, lambda network, rows: _signs(network, features[rows]))
    last.diffusion.slopes, last.diffusion.offset = _scale_of_g(signs, recipe)
    g_logits = signs @ last.diffusion.slopes + last.diffusion.offset
    thresholds = fit_unfamiliar(list(g_logits.sigmoid().T), recipe.false_alarms, recipe.lowest_threshold, rising=False)
    rule = rule_for_pretrained(last, last.start(features[:, 0]), generator)

    def samples_at(place: int) -> Samples:
        def sample(network: PretrainedResSDENet, rows: Tensor) -> Tensor:
            start = network.start(features[rows, place])
            solver = Solver(noise_rule=rule, unfamiliar_above=(thresholds[place],))
            return network.sample_from(start, g_logits[rows, place], PAPER_TRAJECTORIES, generator, solver).logits[
                :, :, -1:
            ]

        return Samples(_for_each_picture(networks, unseen, sample), g_logits[:, place].sigmoid())

    by_rate = {rate: samples_at(place) for place, rate in enumerate(MISSING_RATES)}
    aims = (recipe.false_alarms, recipe.confident_share, recipe.lowest_threshold, recipe.seed, recipe.temperature)
    images = f"training pictures in {FOLDS} folds"
    calibration = fit_calibration(by_rate, labels, *aims, rising=False, images=images, noise_rule=rule)
    card = replace(
        card,
        architecture="pretrained",
        classifier_options=options | {"centres": len(last.diffusion.centres)},
        convcnp_options=donor.card.convcnp_options,
        calibration=calibration,
    )
    model = from_stored(card, as_stored(nn.ModuleDict({"convcnp": donor.convcnp, "classifier": last})))
    return Fitted(model, losses, mean_probabilities(by_rate, calibration))


@torch.no_grad()
def _encode(
    pictures: Pictures,
    convcnp: ConvCNP,
    encoder: Encoder,
    device: torch.device,
    generator: torch.Generator,
    advance: Callable[[float], object],
) -> Tensor:
    """(N, rates, features), of each picture after damage and repair."""
    features = torch.empty(len(pictures), len(MISSING_RATES), encoder.features)
    on_device = torch.Generator(device).manual_seed(generator.initial_seed())
    for first in range(0, len(pictures), PICTURES_AT_ONCE):
        rows = range(len(pictures))[first : first + PICTURES_AT_ONCE]
        images = as_floats(torch.from_numpy(pictures.images(rows)).to(device))
        for place, rate in enumerate(MISSING_RATES):
            features[first : rows.stop, place] = encoder(convcnp.repair(damage(images, on_device, rate)).mean).cpu()
        advance(len(rows) / len(pictures))
    return features


def _originals(pictures: Pictures) -> Tensor:
    """For each picture, the row of the first that it is a copy of.

    A class of nearly equal pictures, as from a camera that stood still, could not be split, so each counts as its own.
    """
    sketches = pictures.sketches
    if sketches is None:
        sketches = np.stack([sketch(pictures.pixels(row)) for row in range(len(pictures))])
    originals = np.arange(len(pictures))
    for label in np.unique(pictures.labels):
        rows = np.flatnonzero(pictures.labels == label)
        if len(np.unique(first := first_copies(sketches[rows], sketches[rows]))) >= FEWEST_IN_A_CENTRE:
            originals[rows] = rows[first]
    return torch.from_numpy(originals)


def _folds(labels: Tensor, originals: Tensor) -> Tensor:
    """Each class is dealt out evenly, and copies stay with their original."""
    firsts = torch.unique(originals)
    turn = torch.empty_like(labels)
    turn[firsts[labels[firsts].argsort(stable=True)]] = torch.arange(len(firsts))
    return turn[originals] % FOLDS


def _for_each_picture(
    networks: list[PretrainedResSDENet], unseen: list[Tensor], work: Callable[[PretrainedResSDENet, Tensor], Tensor]
) -> Tensor:
    """In the pictures' own order."""
    order = torch.cat([rows.nonzero()[:, 0] for rows in unseen]).argsort()
    return torch.cat([work(network, rows) for network, rows in zip(networks, unseen, strict=True)])[order]


def _centres(features: Tensor, labels: Tensor, originals: Tensor, fewest: int) -> Tensor:
    """k-means in each class, over (N, rates, features). A centre of fewer than `fewest` pictures is dissolved."""
    found: list[NDArray[np.float32]] = []
    for label in torch.unique(labels):
        points = features[labels == label].flatten(0, 1).numpy()
        owners = originals[labels == label].repeat_interleave(features.shape[1]).numpy()
        if (count := len(np.unique(owners))) < fewest:
            continue
        centres = kmeans(points, min(MOST_CENTRES, -(-count // PICTURES_PER_CENTRE)), iter=1, seed=0)[0]
        while True:
            nearest = vq(points, centres)[0]
            sizes = [len(np.unique(owners[nearest == number])) for number in range(len(centres))]
            if min(sizes) >= fewest:
                break
            centres = np.delete(centres, np.argmin(sizes), 0)
        found += [points[nearest == number].mean(0) for number in range(len(centres))]
    return F.normalize(torch.from_numpy(np.stack(found)))


@torch.no_grad()
def _initialise(network: nn.Module, generator: torch.Generator) -> None:
    for name, weights in network.named_parameters():
        bound = weights.shape[1] ** -0.5 if name.endswith("weight") else 0
        weights.uniform_(-bound, bound, generator=generator)


def _fit_weights(
    network: PretrainedResSDENet, features: Tensor, labels: Tensor, recipe: Recipe, generator: torch.Generator
) -> Tensor:
    """Every class is drawn equally often, however few pictures it has. Returns each step's loss."""
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=recipe.classifier_decay, fused=True)
    steps, batch = recipe.classifier_steps, recipe.classifier_batch
    chances, features = 1 / labels.bincount()[labels], features.flatten(0, 1)
    pictures = torch.multinomial(chances, steps * batch, replacement=True, generator=generator).view(steps, batch)
    rows = pictures * len(MISSING_RATES) + torch.randint(len(MISSING_RATES), pictures.shape, generator=generator)
    losses = torch.empty(steps, 1)
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = Rate(recipe.classifier_rate).at(step, steps)
        kept = torch.rand(batch, features.shape[1], generator=generator) >= DROPOUT
        start = network.start(features[rows[step]] * kept / (1 - DROPOUT))
        *_, ends = network.solve(start, MOST_TRAINING_NOISE * torch.rand(batch, generator=generator), 1, generator)
        loss = F.cross_entropy(network.head(ends), labels[pictures[step]])
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        losses[step] = loss.detach()
    if not losses.isfinite().all():
        raise TrainingError("The classifier's loss is not finite: try again with a lower --classifier-rate.")
    return losses


def _signs(network: PretrainedResSDENet, features: Tensor) -> Tensor:
    """(N, rates, 2)"""
    rows = features.flatten(0, 1)
    return network.diffusion.signs(rows, network.head(network.start(rows))).view(*features.shape[:2], -1)


def _scale_of_g(signs: Tensor, recipe: Recipe) -> tuple[Tensor, Tensor]:
    """The slopes and the offset. Each sign counts by its own spread; the second counts only in a centred model."""
    slopes = torch.tensor([1.0, WEAK_CLASS_WEIGHT * recipe.centred]) / signs.flatten(0, 1).std(0).clamp(min=1e-4)
    scores = signs[:, 0] @ slopes
    threshold = scores.quantile(1 - recipe.false_alarms, interpolation="higher")
    scale = LOGIT_AT_THE_MEDIAN / (scores.median() - threshold).clamp(max=-0.5)
    return scale * slopes, -scale * threshold
