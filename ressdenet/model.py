"""The pipeline: prepare, damage, repair, sample, summarise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor, nn

from .card import Card
from .damage import Damaged, damage
from .errors import InputError
from .networks import baselines, paper_sdes
from .networks.classifier import Classifier, Samples
from .networks.compact import CompactResSDENet
from .networks.convcnp import ConvCNP, Reconstruction, unrepaired
from .networks.pretrained import PretrainedResSDENet
from .pictures.prepare import Picture, prepare
from .prediction import VERDICTS, Floats, Prediction
from .settings import Settings
from .uncertainty import Summary, summarise

ARCHITECTURES: dict[str, type[Classifier]] = {
    "compact": CompactResSDENet,
    "pretrained": PretrainedResSDENet,
    "sde-net": paper_sdes.SDENet,
    "basic24": paper_sdes.Basic24,
    "bottleneck24": paper_sdes.Bottleneck24,
    "plain24": paper_sdes.Plain24,
    "threshold": baselines.Threshold,
    "ensemble": baselines.Ensemble,
    "mc-dropout": baselines.MCDropout,
    "prior-network": baselines.PriorNetwork,
    "bbp": baselines.BayesByBackprop,
    "psgld": baselines.Langevin,
}
Repairer = Callable[[Damaged], Reconstruction]
SWEEP_RATES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.88, 0.9, 0.95, 1.0)  # close where answers change


@dataclass(frozen=True)
class Stages:
    """What each stage made of a batch."""

    images: Tensor  # (N, C, H, W) in [0, 1]
    damaged: Damaged
    reconstruction: Reconstruction
    samples: Samples
    summary: Summary


class Model(nn.Module):
    """A ConvCNP, a classifier, and the card that describes them. Threads may share one."""

    def __init__(self, card: Card) -> None:
        super().__init__()
        self.card = card
        channels = card.shape[2]
        self.convcnp = ConvCNP(channels, **card.convcnp_options)
        self.classifier = ARCHITECTURES[card.architecture](channels, len(card.classes), **card.classifier_options)

    @property
    def device(self) -> torch.device:
        return self.convcnp.log_scales.device

    def generator(self, seed: int) -> torch.Generator:
        return torch.Generator(self.device).manual_seed(seed)

    @torch.inference_mode()
    def run(
        self,
        images: NDArray[np.uint8],
        settings: Settings,
        generator: torch.Generator,
        mask: Tensor | None = None,
        repairer: Repairer | None = None,
    ) -> Stages:
        """Take a batch of prepared images, (N, H, W, C), through every stage. A `repairer` replaces the ConvCNP."""
        batch = torch.from_numpy(images.copy()).to(self.device).permute(0, 3, 1, 2) / 255
        damaged = damage(batch, generator, settings.missing_rate, settings.noise, mask)
        reconstruction = (repairer or self.convcnp.repair)(damaged) if settings.repair else unrepaired(damaged)
        _, thresholds = self.card.calibration.at(damaged.missing_share.cpu().numpy())
        samples = self.classifier(
            reconstruction.mean, settings.trajectories, generator, settings.solver(tuple(thresholds))
        )
        summary = summarise(samples, self.card.calibration, damaged.missing_share)
        return Stages(batch, damaged, reconstruction, samples, summary)

    def predict(
        self,
        image: Picture,
        missing_rate: float = Settings.missing_rate,
        noise: float = Settings.noise,
        mask: ArrayLike | None = None,
        repair: bool = Settings.repair,
        trajectories: int = Settings.trajectories,
        seed: int = Settings.seed,
        crop: Sequence[float] | None = None,
        diffusion: float = Settings.diffusion,
        solver_steps: int | None = Settings.solver_steps,
    ) -> Prediction:
        """Damage, repair and classify one picture.

        A path or a PIL image is prepared first; a uint8 array of the model's own (H, W, C) is used as it is.
        `mask` is (H, W), True where observed; `missing_rate` hides further pixels at random.
        `crop` is (left, top, right, bottom), as shares of the upright picture's sides.
        `diffusion` multiplies an SDE's noise, and `solver_steps` replaces its number of steps.
        """
        settings = Settings(missing_rate, noise, repair, trajectories, seed, diffusion, solver_steps)
        observed = None if mask is None else self._checked_mask(mask)
        pixels = prepare(image, self.card, crop)
        stages = self.run(pixels[None], settings, self.generator(settings.seed), observed)
        summary = stages.summary
        return Prediction(
            label=self.card.classes[int(summary.probabilities.argmax())],
            verdict=VERDICTS[int(summary.verdicts)],
            aleatoric=float(summary.aleatoric),
            epistemic=float(summary.epistemic),
            strangeness=float(stages.samples.strangeness),
            unfamiliar_above=float(summary.unfamiliar_above),
            settings=settings,
            card=self.card,
            probabilities=summary.probabilities[0].cpu().numpy(),
            paths=stages.samples.paths(summary.temperature)[0].cpu().numpy(),
            image=np.divide(pixels, 255, dtype=np.float32),
            given_mask=None if observed is None else observed.cpu().numpy(),
            mask=stages.damaged.mask[0, 0].cpu().numpy(),
            damaged=_only_image(stages.damaged.pixels),
            reconstruction=_only_image(stages.reconstruction.mean),
            reconstruction_std=_only_image(stages.reconstruction.std),
        )

    def sweep(
        self, image: Picture, rates: Sequence[float] = SWEEP_RATES, crop: Sequence[float] | None = None, **options: Any
    ) -> list[Prediction]:
        """`predict` at each missing rate, with its other `options`. The picture is prepared once."""
        pixels = prepare(image, self.card, crop)
        return [self.predict(pixels, rate, **options) for rate in rates]

    def _checked_mask(self, mask: ArrayLike) -> Tensor:
        values, size = np.asarray(mask, object), self.card.shape[:2]  # as objects, rows may even be ragged
        if values.shape != size:
            raise InputError(f"The mask must have the shape {size}, not {values.shape}.")
        if not all(isinstance(value, Real | np.bool_) and value in (0, 1) for value in values.flat):
            raise InputError("The mask must hold only True (observed) and False (missing).")
        return torch.from_numpy(values.astype(bool)).to(self.device)


def _only_image(batch: Tensor) -> Floats:
    return batch[0].permute(1, 2, 0).cpu().numpy()
