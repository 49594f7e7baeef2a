"""Every setting that shapes a model. Each field is also an option of `ressdenet train`."""

from collections.abc import Collection
from dataclasses import dataclass, field, fields
from typing import Any, get_args, get_origin

from ..errors import InputError
from ..model import ARCHITECTURES
from ..networks.encoders import USUAL_ENCODER
from ..settings import MAX_SEED, MAX_SOLVER_STEPS, checked_integer, checked_number
from .augment import TONES
from .first_weights import FIRST_WEIGHTS
from .optimisers import OPTIMISERS
from .outliers import KINDS

MAX_STEPS = 10_000_000
GENERAL_OUTLIERS = ("noise", "clouds", "leaves", "leaves", "jigsaw", "swirl", "swirl", "scribbles")


def setting(default: Any, meaning: str, low: float = 0, high: float = 1, choices: Collection[str] = ()) -> Any:
    return field(default=default, metadata={"meaning": meaning, "limits": (low, high), "choices": choices})


def option_for(name: str) -> str:
    return f"--{name.replace('_', '-')}"


@dataclass(frozen=True)
class Recipe:
    """The defaults are the `full` preset for images that we know nothing about."""

    seed: int = setting(0, "fixes the first weights and every random draw", 0, MAX_SEED)

    convcnp_width: int = setting(48, "the ConvCNP's channels", 1, 512)
    dilations: tuple[int, ...] = setting((1, 2, 4, 8, 2, 1), "one for each block of the ConvCNP", 1, 32)
    convcnp_steps: int = setting(20_000, "the ConvCNP's training steps", 1, MAX_STEPS)
    convcnp_batch: int = setting(256, "images per step", 1, 8192)
    convcnp_rate: float = setting(2e-3, "peak learning rate", 0, 1)
    convcnp_decay: float = setting(0.01, "weight decay")

    arch: str = setting("compact", "the classifier's architecture", choices=ARCHITECTURES)
    encoder: str = setting(USUAL_ENCODER, "for --arch pretrained, the name of one of timm's models")
    centred: bool = setting(False, "for --arch pretrained, keep sharpness from counting as strangeness")
    width: int = setting(64, "channels of compact's first layers, or of a 24-layer network's first blocks", 1, 512)
    widening: int = setting(2, "how many times as wide each width of a 24-layer network is as the one before", 1, 2)
    state: int = setting(64, "channels of the SDE's state, or of a baseline; a multiple of 8", 16, 512)
    sigmas: tuple[float, ...] = setting((1.0, 30.0), "our SDEs' least and most noise", 0.001, 1000)
    paper_sigmas: tuple[float, ...] = setting((20.0, 20.0), "the other SDEs' at g = 1, in training and after", 0, 1000)
    solver_steps: int = setting(6, "Euler-Maruyama steps", 1, MAX_SOLVER_STEPS)
    members: int = setting(5, "an ensemble's networks, or the samples that psgld keeps", 2, 100)
    dropout: float = setting(0.1, "the share of features that mc-dropout drops", 0, 0.9)
    dropout_in_testing: bool = setting(True, "mc-dropout goes on dropping after training; else its samples are equal")
    prior_deviation: float = setting(1.0, "of the Gaussian prior on weights, for bbp and psgld", 0.01, 100)
    tempering: int = setting(1, "psgld counts each image this many times; 1 samples the true posterior", 1, 1_000_000)
    burn_in: float = setting(0.7, "the share of psgld's steps before it keeps samples")

    first_weights: str = setting("pytorch", "how the classifier's weights start", choices=FIRST_WEIGHTS)
    classifier_steps: int = setting(22_000, "the classifier's training steps", 1, MAX_STEPS)
    classifier_batch: int = setting(512, "real images per step", 1, 8192)
    classifier_rate: float = setting(3e-3, "peak learning rate", 0, 1)
    classifier_decay: float = setting(0.15, "weight decay")
    start_share: float = setting(0.0, "with --from, how far the weights are moved back to the first ones at the end")
    optimiser: str = setting("adamw", "the classifier's optimiser", choices=OPTIMISERS)
    schedule: str = setting("cosine", "how its rate falls", choices=("cosine", "stepped"))
    classifier_drops: tuple[float, ...] = setting(
        (0.25, 0.5, 0.75), "when a stepped rate falls, as shares of the steps"
    )
    diffusion_rate: float = setting(0.0, "above 0, g has an optimiser of its own with this rate")
    diffusion_drops: tuple[float, ...] = setting((0.375, 0.75), "when that one falls")
    repaired: bool = setting(True, "train the classifier on damaged and repaired images, not on clean ones")
    clean_share: float = setting(0.25, "share of the classifier's images that lose no scattered pixels")

    shift: int = setting(2, "move images by up to this many pixels", 0, 32)
    padding: str = setting("border", "what a move uncovers", choices=("border", "reflection", "zeros"))
    warp_share: float = setting(0.0, "share of images turned by up to 14 degrees, sheared and stretched")
    flip: bool = setting(False, "mirror half of the images, left to right")
    tone: str = setting("none", "vary the strokes, or the light and colours", choices=TONES)
    written_share: float = setting(0.0, "for handwritten digits, the share that are generated, in regional forms")

    outliers: tuple[str, ...] = setting(GENERAL_OUTLIERS, "kinds to make up; repeat one for more of it", choices=KINDS)
    outlier_noise: float = setting(0.0, "above 0, outliers are instead images plus noise of this deviation", 0, 100)
    grey_noise: bool = setting(False, "red, green and blue share that noise")
    outlier_pool: int = setting(200_000, "how many to make up", 1, 10_000_000)
    outlier_share: float = setting(0.25, "outliers per real image", 0.01, 1)
    outlier_trajectories: int = setting(4, "compact's trajectories per outlier", 2, 64)
    scatter: float = setting(0.5, "the reward for their disagreement", 0, 100)

    calibration_images: int = setting(2000, "the most held-out images to calibrate on", 1, 1_000_000)
    temperature: bool = setting(True, "fit a temperature for the logits")
    false_alarms: float = setting(0.05, 'share of familiar images that may be "unfamiliar"')
    confident_share: float = setting(0.8, 'share of undamaged images that should be "confident"')
    lowest_threshold: float = setting(0.25, 'no smaller strangeness is "unfamiliar"')
    examples: int = setting(24, "pictures to keep beside the checkpoint, for the page", 0, 96)

    def __post_init__(self) -> None:
        for entry in fields(self):
            option, value = option_for(entry.name), getattr(self, entry.name)
            if get_origin(entry.type) is not tuple:
                value = _checked(option, value, entry.type, **entry.metadata)
            elif isinstance(value, tuple | list) and value:
                value = tuple(_checked(option, item, get_args(entry.type)[0], **entry.metadata) for item in value)
            else:
                raise InputError(f"{option} must be a list of one or more values, not {value!r}.")
            object.__setattr__(self, entry.name, value)  # plain Python values, which JSON can store
        if self.state % 8:
            raise InputError(f"--state must be a multiple of 8, not {self.state}.")
        if len(self.sigmas) != 2 or self.sigmas[0] > self.sigmas[1]:
            raise InputError("--sigmas must be two numbers, the smaller first.")
        if len(self.paper_sigmas) != 2:
            raise InputError("--paper-sigmas must be two numbers: in training, and afterwards.")
        if self.arch != "pretrained" and (self.encoder != USUAL_ENCODER or self.centred):
            raise InputError("--encoder and --centred are only for --arch pretrained.")
        if (self.arch == "psgld") != (self.optimiser == "psgld"):
            raise InputError("--arch psgld and --optimiser psgld only work together.")

    @property
    def outlier_batch(self) -> int:
        return max(1, round(self.outlier_share * self.classifier_batch))

    def describe_augmentation(self) -> str:
        changes = {
            f"shifts of up to {self.shift} px": self.shift,
            "slight turns and stretches": self.warp_share,
            "mirror images": self.flip,
            f"{self.written_share:.0%} generated digits": self.written_share,
            f'the "{self.tone}" tones': self.tone != "none",
        }
        return ", ".join(change for change, used in changes.items() if used) or "none"


def _checked(
    option: str, value: Any, kind: object, meaning: str, limits: tuple[Any, Any], choices: Collection[str]
) -> Any:
    if kind in (int, float):
        return (checked_integer if kind is int else checked_number)(option, value, *limits)
    if kind is str and not choices and isinstance(value, str):
        return value
    allowed: list[Any] = list(choices) or [True, False]
    if value not in allowed:
        raise InputError(f"{option} must be one of {', '.join(map(str, allowed))}, not {value!r}.")
    return allowed[allowed.index(value)]
