"""Train and score the systems of the paper's tables at one budget. Each finished step is a file, so a run resumes."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..checkpoint import load
from ..devices import pick_device
from ..errors import InputError, Say
from ..evaluation.scorecard import Plan, evaluate
from ..evaluation.scorecard_file import Scorecard, read_scorecard
from ..evaluation.sets import Sets
from ..files import make_folder, write_whole
from ..settings import checked_integer
from ..training.data import Source
from ..training.presets import checked_recipe
from ..training.recipe import MAX_STEPS, option_for
from ..training.run import train
from . import published

BUDGET_FILE = "budget.json"
UNDER_DAMAGE = ("basic24", "sde-net")
CALIBRATION_IMAGES = 500  # the tables use no verdict


class Run(NamedTuple):
    dataset: str
    arch: str

    def file(self, folder: Path, ending: str) -> Path:
        return folder / f"{self.dataset}-{self.arch}{ending}"


def _runs() -> Iterator[Run]:
    for dataset in published.TABLE_3:
        archs = ["sde-net", *published.TABLE_2.get(dataset, ["basic24"]), "plain24", "bottleneck24"]
        yield from (Run(dataset, arch) for arch in archs)


RUNS = tuple(_runs())


@dataclass(frozen=True)
class Budget:
    """The same for every method. The defaults are the paper's."""

    preset: str = "paper"
    steps: int | None = None  # of 128 images; None for the published number of passes
    width: int | None = None  # None for the preset's
    state: int | None = None
    limit: int | None = None  # test images of each set
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("steps", "limit"):
            if getattr(self, name) is not None:
                checked_integer(option_for(name), getattr(self, name), 1, MAX_STEPS)
        checked_recipe(self.preset, self.recipe)

    @property
    def recipe(self) -> dict[str, Any]:
        sizes = {"width": self.width, "state": self.state, "classifier_steps": self.steps}
        given = {name: size for name, size in sizes.items() if size is not None}
        return given | {"seed": self.seed, "calibration_images": CALIBRATION_IMAGES}


def settle_budget(folder: Path, asked: dict[str, Any]) -> Budget:
    """A folder keeps the budget of its first run, so that its tables never mix two."""
    path = folder / BUDGET_FILE
    if not path.exists():
        return Budget(**asked)
    try:
        budget = Budget(**json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{path} is not a budget that this command wrote: choose another --out.") from error
    for name, value in asked.items():
        if (kept := getattr(budget, name)) != value:
            had = f"no {option_for(name)}" if kept is None else f"{option_for(name)} {kept}"
            raise InputError(f"{folder} was begun with {had}, not {value}: keep to that, or choose another --out.")
    return budget


def finished(folder: Path) -> dict[Run, Scorecard]:
    return {run: read_scorecard(path) for run in RUNS if (path := run.file(folder, "-scores.json")).exists()}


def reproduce(runs: Sequence[Run], budget: Budget, data: Path, folder: Path, device: str | None, say: Say) -> None:
    if runs:
        make_folder(folder)
        write_whole(folder / BUDGET_FILE, json.dumps(asdict(budget)).encode())
    for number, run in enumerate(runs, 1):
        checkpoint, scores = run.file(folder, ".safetensors"), run.file(folder, "-scores.json")
        if scores.exists():
            continue
        say(f"{number} of {len(runs)}: {run.arch} on {run.dataset}.")
        if not checkpoint.exists():
            options: dict[str, Any] = {
                "preset": budget.preset,
                "steps": budget.steps,
                "convcnp": run.dataset,
                "arch": run.arch,
            }
            train(Source(run.dataset, data), checkpoint, device=device, say=say, **options | budget.recipe)
        model = load(checkpoint, pick_device(device, say))
        sets, damaged = Sets(model.card, data, budget.limit, say), run.arch in UNDER_DAMAGE
        outliers = sets.outliers([published.OUTLIERS[run.dataset]] if run.dataset in published.OUTLIERS else [], "")
        plan = Plan(published.MISSING_RATES if damaged else (), (), seeds=1, biharmonic=damaged)
        scorecard = {"dataset": run.dataset, **evaluate(model, sets.test_set(run.dataset)[1], outliers, plan)}
        write_whole(scores, json.dumps(scorecard).encode())
