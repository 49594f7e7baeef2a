"""All that one visitor sees, as one value. The browser holds it, and sends it whole with each request."""

import re
from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from typing import Any

from ressdenet import InputError
from ressdenet.patterns import PATTERNS
from ressdenet.playground.points import CLASSES, OUTLIERS, PRESETS, REACH
from ressdenet.playground.training import ROUNDS
from ressdenet.settings import MAX_TRAINED_NOISE, SWEEPS, Settings, checked_integer, checked_number
from ressdenet.views.language import LANGUAGES

BRUSH_GRID = 32  # cells a side; `erased` has one bit for each, row by row, in hexadecimal
ERASERS = ("none", *PATTERNS, "brush")
TABS = ("answer", "animate", "sweep", "compare", "results", "how")
LESSON_NUMBERS = tuple("123456789")
SCORES = ("strangeness", "largest_probability")
OWN_PICTURES = ("upload", "drawing")
TAUGHT = "taught"  # the name of the model that a visitor has taught
SWEPT = {"missing": "missing_rate", "noise": "noise", "rotation": "rotation", "blur": "blur"}  # with their settings
MOST_ROTATION, MOST_BLUR = max(SWEEPS["rotation"]), max(SWEEPS["blur"])
TOOLS = ("probe", *CLASSES)
MOST_ADDED = 200  # points; `added` has a class's letter for each, and then a byte across and one down, in hexadecimal
PLAYGROUND_FIELDS = ("points", "added", "outliers", "sde", "reward", "rounds", "tool", "probe_x", "probe_y")
NOT_PREDICTED_FROM = ("tab", "over", "strangers", "score", "threshold", "lesson", *PLAYGROUND_FIELDS)
CHOICES: dict[str, Collection[str]] = {
    "pattern": ERASERS,
    "tab": TABS,
    "over": SWEPT,
    "score": SCORES,
    "points": PRESETS,
    "outliers": OUTLIERS,
    "tool": TOOLS,
    "lesson": ("", *LESSON_NUMBERS),
    "lang": LANGUAGES,
}
TEXTS = {
    "erased": re.compile(f"([0-9a-f]{{{BRUSH_GRID**2 // 4}}})?"),
    "added": re.compile(f"([{''.join(CLASSES)}][0-9a-f]{{4}}){{0,{MOST_ADDED}}}"),
    **dict.fromkeys(("strangers", "taught"), re.compile(".{0,300}", re.DOTALL)),
}


@dataclass(frozen=True)
class OwnPicture:
    """An upload or a drawing, already prepared for the view's model."""

    base64_pixels: str
    name: str = ""
    cropped: bool = False
    base64_intact: str = ""  # a bit for each pixel, if the picture has holes
    noise_scale: float = 1.0

    def __post_init__(self) -> None:
        checked_number("The known noise", self.noise_scale, 0, 1)
        texts = (self.base64_pixels, self.name, self.base64_intact)
        if not (isinstance(self.cropped, bool) and all(isinstance(text, str) for text in texts)):
            raise InputError("The request is damaged: reload the page.")


@dataclass(frozen=True)
class ViewState:
    """The fields are named as in a link."""

    model: str
    picture: str = "0"  # "3" in the model's gallery, "test-3" in its test set, or one of OWN_PICTURES
    missing: float = 70  # in percent
    noise: float = Settings.noise
    rotation: float = Settings.rotation
    blur: float = Settings.blur
    repair: bool = Settings.repair
    trajectories: int = Settings.trajectories
    seed: int = Settings.seed
    diffusion: float = Settings.diffusion
    steps: int | None = Settings.solver_steps
    known_noise: float = Settings.known_noise  # of an upload
    pattern: str = "none"
    erased: str = ""
    tab: str = "answer"
    over: str = "missing"  # what Sweep runs over
    strangers: str = ""  # the set that Results shows; empty for the first
    score: str = SCORES[0]
    threshold: float | None = None  # None for the model's own
    points: str = "overlap"  # from here to the probe, the playground's
    added: str = ""
    outliers: str = OUTLIERS[0]
    sde: bool = True
    reward: bool = True
    rounds: int = ROUNDS
    tool: str = TOOLS[0]
    probe_x: float = 1.5
    probe_y: float = 2
    lesson: str = ""
    lang: str = "en"
    # These two are one visitor's alone, and never in a link.
    own: OwnPicture | None = None
    taught: str = ""  # the secret by which the browser names its taught model

    def __post_init__(self) -> None:
        checked_number("Missing pixels (%)", self.missing, 0, 100)
        checked_number("The noise level", self.noise, 0, MAX_TRAINED_NOISE)
        checked_number("The known noise", self.known_noise, 0, MAX_TRAINED_NOISE)
        checked_number("The rotation", self.rotation, -MOST_ROTATION, MOST_ROTATION)
        checked_number("The blur", self.blur, 0, MOST_BLUR)
        checked_integer("Rounds of training", self.rounds, 0, ROUNDS)
        for coordinate in (self.probe_x, self.probe_y):
            checked_number("The probe’s place", coordinate, -REACH, REACH)
        if self.threshold is not None:
            checked_number("Flag above", self.threshold, 0, 1)
        self.settings()
        for name, allowed in CHOICES.items():
            checked_choice(name, getattr(self, name), allowed)
        texts_are_whole = all(
            isinstance(text := getattr(self, name), str) and form.fullmatch(text) for name, form in TEXTS.items()
        )
        if not (texts_are_whole and isinstance(self.sde, bool) and isinstance(self.reward, bool)):
            raise InputError("The request is damaged: reload the page.")

    def settings(self) -> Settings:
        return Settings(
            missing_rate=self.missing / 100,
            noise=self.noise,
            repair=self.repair,
            trajectories=self.trajectories,
            seed=self.seed,
            diffusion=self.diffusion,
            solver_steps=self.steps,
            known_noise=self.known_noise if self.picture == "upload" else 0,
            rotation=self.rotation,
            blur=self.blur,
        )

    @property
    def is_private(self) -> bool:
        return self.own is not None or self.model == TAUGHT

    def for_predicting(self) -> "ViewState":
        """With the usual values for all that changes neither a prediction nor its words."""
        return replace(self, **{name: getattr(ViewState, name) for name in NOT_PREDICTED_FROM})

    def controls(self) -> dict[str, Any]:
        """Every field that a link may hold."""
        return {name: getattr(self, name) for name in CONTROL_TYPES}


CONTROL_TYPES = {entry.name: entry.type for entry in fields(ViewState) if entry.name not in ("own", "taught")}


def checked_choice(name: str, value: object, allowed: Collection[str]) -> str:
    if not (isinstance(value, str) and value in allowed):
        raise InputError("The {name} must be one of {choices}.", name=name, choices=", ".join(filter(None, allowed)))
    return value
