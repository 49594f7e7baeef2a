"""The pipeline: prepare, damage, repair, sample, summarise."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor, nn

from .card import Card
from .damage import Damaged, damage, shifted
from .errors import InputError
from .networks import baselines, paper_sdes
from .networks.classifier import Classifier, Samples
from .networks.compact import CompactResSDENet
from .networks.convcnp import ConvCNP, Reconstruction, unrepaired
from .networks.pretrained import PretrainedResSDENet
from .networks.sde import SDEClassifier
from .pictures.given import Mask, Picture, as_mask
from .pictures.prepare import Prepared, prepare_damaged
from .prediction import Floats, Prediction
from .settings import MAX_SEED, SWEEPS, Settings
from .uncertainty import Summary, answers, calibrated, summarise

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
# In one batch. A CPU's should fit its cache, whereas a GPU idles under small ones.
CPU_TRAJECTORIES, GPU_TRAJECTORIES = 256, 2048
MOST_IMAGES, PIXELS_AT_ONCE = 256, 2**16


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

    def images_at_once(self, trajectories: int) -> int:
        most = CPU_TRAJECTORIES if self.device.type == "cpu" else GPU_TRAJECTORIES
        return max(1, min(MOST_IMAGES, most // trajectories))

    def generator(self, seed: int) -> torch.Generator:
        return torch.Generator(self.device).manual_seed(seed)

    def forward(
        self, images: Tensor, trajectories: int = Settings.trajectories, generator: torch.Generator | None = None
    ) -> Tensor:
        """(N, trajectories, classes) calibrated logits, with gradients, of undamaged (N, C, H, W) floats in [0, 1]."""
        height, width, channels = self.card.shape
        if not (
            isinstance(images, Tensor) and images.is_floating_point() and images.shape[1:] == (channels, height, width)
        ):
            found = (
                f"{images.dtype} shaped {tuple(images.shape)}" if isinstance(images, Tensor) else type(images).__name__
            )
            raise InputError(f"A batch must be a float tensor shaped (N, {channels}, {height}, {width}), not {found}.")
        settings, calibration = Settings(trajectories=trajectories), self.card.calibration
        generator = generator or self.generator(int(torch.randint(MAX_SEED, ())))
        samples = self.classifier(images.float(), settings.trajectories, generator, settings.solver(calibration, [0]))
        temperature, _ = calibrated(samples.strangeness, calibration, torch.zeros_like(samples.strangeness))
        return samples.logits[:, :, -1] / temperature.view(-1, 1, 1)

    def as_batch(self, images: NDArray[np.uint8]) -> Tensor:
        """(N, H, W, C) prepared images as (N, C, H, W) floats on the model's device."""
        return torch.from_numpy(images.copy()).to(self.device).permute(0, 3, 1, 2) / 255

    @torch.inference_mode()
    def run(
        self,
        images: NDArray[np.uint8],
        settings: Settings,
        generator: torch.Generator,
        mask: Tensor | None = None,
        repairer: Repairer | None = None,
        known_noise: Tensor | None = None,
        alike: bool = False,
    ) -> Stages:
        """Take a batch of prepared images, (N, H, W, C), through every stage.

        A `repairer` replaces the ConvCNP. With `alike`, each image gets the draws that it would get alone.
        """
        batch = self.as_batch(images)
        moved, mask = shifted(batch, mask, settings.rotation, settings.blur)
        damaged = damage(moved, generator, settings.missing_rate, settings.noise, mask, known_noise, alike)
        reconstruction = (repairer or self.convcnp.repair)(damaged) if settings.repair else unrepaired(damaged)
        solver = settings.solver(self.card.calibration, damaged.missing_share.cpu().numpy(), alike)
        samples = self.classifier(reconstruction.mean, settings.trajectories, generator, solver)
        summary = summarise(samples, self.card.calibration, damaged.missing_share)
        return Stages(batch, damaged, reconstruction, samples, summary)

    def predict(
        self,
        image: Picture | Prepared,
        missing_rate: float = Settings.missing_rate,
        noise: float = Settings.noise,
        mask: Picture | None = None,
        repair: bool = Settings.repair,
        trajectories: int = Settings.trajectories,
        seed: int = Settings.seed,
        crop: Sequence[float] | None = None,
        diffusion: float = Settings.diffusion,
        solver_steps: int | None = Settings.solver_steps,
        known_noise: float = Settings.known_noise,
        rotation: float = Settings.rotation,
        blur: float = Settings.blur,
    ) -> Prediction:
        """Damage, repair and classify one picture.

        It is prepared first, unless it is an array of the model's own shape. A photograph's clear pixels are missing.
        `mask` is True or white where observed, at the model's size or the picture's. `missing_rate` hides more.
        `crop` is (left, top, right, bottom), as shares of the upright picture's sides.
        `diffusion` multiplies an SDE's noise, and `solver_steps` replaces its number of steps.
        `known_noise` is the deviation of noise that the picture already has, whereas `noise` is added.
        `rotation` (degrees, anticlockwise) and `blur` (pixels) come before the other damage. The mask turns too.
        """
        settings = Settings(
            missing_rate, noise, repair, trajectories, seed, diffusion, solver_steps, known_noise, rotation, blur
        )
        observed = None if mask is None else as_mask(mask)
        return self._predictions([self.prepare(image, observed, crop, known_noise)], settings, observed)[0]

    def predict_many(
        self,
        images: Iterable[Picture | Prepared],
        mask: Picture | None = None,
        crop: Sequence[float] | None = None,
        **options: Any,
    ) -> list[Prediction]:
        """What `predict` gives for each, in batches. `images` may be a list, or an array or a tensor of several."""
        if isinstance(images, str | os.PathLike | Image.Image):
            raise InputError("predict_many takes several pictures: pass a list, or use predict.")
        settings, observed = Settings(**options), None if mask is None else as_mask(mask)

        def prepared(numbered: tuple[int, Picture | Prepared]) -> Prepared:
            try:
                return self.prepare(numbered[1], observed, crop, settings.known_noise)
            except InputError as error:
                raise InputError(f"Picture {numbered[0]}: {error}") from error

        # The other classifiers draw in their own ways, so a batch would change their answers.
        at_once = self.images_at_once(settings.trajectories) if isinstance(self.classifier, SDEClassifier) else 1
        at_once = max(1, min(at_once, PIXELS_AT_ONCE // math.prod(self.card.shape[:2])))
        waiting, predictions = enumerate(images), []
        with ThreadPoolExecutor(torch.get_num_threads()) as threads:
            while batch := list(threads.map(prepared, islice(waiting, at_once))):
                predictions += self._predictions(batch, settings, observed)
        return predictions

    def sweep(
        self,
        image: Picture | Prepared,
        rates: Sequence[float] | None = None,
        crop: Sequence[float] | None = None,
        over: str = "missing_rate",
        **options: Any,
    ) -> list[Prediction]:
        """`predict` with the setting `over` at each of `rates`. The picture is prepared once."""
        if over not in SWEEPS:
            raise InputError(f"A sweep must be over one of {', '.join(SWEEPS)}, not {over!r}.")
        if over in options:
            raise InputError(f"The sweep sets {over} itself: give its levels as `rates`.")
        observed = None if (mask := options.pop("mask", None)) is None else as_mask(mask)
        prepared = self.prepare(image, observed, crop, options.get("known_noise", 0))
        levels = SWEEPS[over] if rates is None else rates
        changes: list[dict[str, Any]] = [{over: level} for level in levels]
        return [self.predict(prepared, mask=observed, **options, **change) for change in changes]

    def prepare(
        self, image: Picture | Prepared, mask: Mask | None, crop: Sequence[float] | None, known_noise: float
    ) -> Prepared:
        """A mask of the picture's own size becomes its holes here. One of the model's size waits for the damage."""
        if isinstance(image, Prepared):
            return image
        own_size = None if mask is None or mask.shape == self.card.shape[:2] else mask
        return prepare_damaged(image, self.card, crop, own_size, is_noisy=bool(known_noise))

    def _predictions(self, batch: list[Prepared], settings: Settings, mask: Mask | None) -> list[Prediction]:
        everywhere = np.ones(self.card.shape[:2], bool)
        mask = mask if mask is not None and mask.shape == everywhere.shape else None
        intact = np.stack([everywhere if each.intact is None else each.intact for each in batch])
        observed = torch.from_numpy(intact if mask is None else intact & mask)[:, None].to(self.device)
        scales = torch.tensor([each.noise_scale for each in batch], device=self.device).view(-1, 1, 1, 1)
        pixels, generator = np.stack([each.pixels for each in batch]), self.generator(settings.seed)
        stages = self.run(
            pixels, settings, generator, observed, known_noise=settings.known_noise * scales.float(), alike=True
        )

        damaged = stages.damaged
        return [
            Prediction(
                **vars(answer),
                settings=settings,
                image=np.divide(pixels[row], 255, dtype=np.float32),
                intact=intact[row],
                given_mask=mask,
                mask=damaged.mask[row, 0].cpu().numpy().copy(),
                damaged=_channels_last(damaged.pixels[row]),
                reconstruction=_channels_last(stages.reconstruction.mean[row]),
                reconstruction_std=_channels_last(stages.reconstruction.std[row]),
            )
            for row, answer in enumerate(answers(stages.samples, stages.summary, self.card))
        ]


def _channels_last(image: Tensor) -> Floats:
    return image.permute(1, 2, 0).cpu().numpy()
