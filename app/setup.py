"""The value of every control: what a link or a lesson restores, and what each frame is computed from."""

import re
from dataclasses import dataclass

from ressdenet import InputError, Model
from ressdenet.patterns import PATTERNS
from ressdenet.settings import DEFAULT_TRAJECTORIES, MAX_SOLVER_STEPS, Settings, checked_integer, checked_number
from ressdenet.views.language import Language

MAX_NOISE = 0.3  # the most that the ConvCNP trained on
USUAL_STEPS = 6
BRUSH_GRID = 32  # cells a side; `erased` has one bit for each, row by row, in hexadecimal
ERASERS = ("none", *PATTERNS, "brush")
TABS = ("answer", "play", "sweep", "compare", "results", "how")
LESSON_NUMBERS = tuple("123456")


@dataclass(frozen=True)
class Setup:
    """The fields are in the order of the live event's inputs, and named as in a link."""

    model: str
    picture: str = ""  # "3" in the model's gallery, "test-3" in its test set, or empty for the visitor's own
    missing: float = 70  # in percent
    noise: float = 0
    repair: bool = True
    trajectories: int = DEFAULT_TRAJECTORIES
    seed: int = 0
    diffusion: float = 1
    steps: int = USUAL_STEPS
    pattern: str = "none"
    erased: str = ""
    tab: str = "answer"
    lesson: str = ""
    lang: str = "en"

    def __post_init__(self) -> None:
        checked_number("Missing pixels (%)", self.missing, 0, 100)
        checked_number("The noise level", self.noise, 0, MAX_NOISE)
        checked_integer("The number of solver steps", self.steps, 1, MAX_SOLVER_STEPS)
        self.settings()
        Language(self.lang)
        for name, allowed in {"pattern": ERASERS, "tab": TABS, "lesson": ("", *LESSON_NUMBERS)}.items():
            if getattr(self, name) not in allowed:
                raise InputError(f"The {name} must be one of {', '.join(filter(None, allowed))}.")
        if not (isinstance(self.erased, str) and re.fullmatch(f"([0-9a-f]{{{BRUSH_GRID**2 // 4}}})?", self.erased)):
            raise InputError("The brush strokes are damaged.")

    def settings(self, model: Model | None = None) -> Settings:
        steps = None if model and self.steps == usual_steps(model) else self.steps
        return Settings(
            self.missing / 100, self.noise, self.repair, self.trajectories, self.seed, self.diffusion, steps
        )


def usual_steps(model: Model) -> int:
    return model.classifier.steps or USUAL_STEPS
