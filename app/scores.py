"""The files that `ressdenet evaluate` wrote, by model."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from ressdenet import InputError
from ressdenet.checkpoint import model_name
from ressdenet.paths import ASSETS
from ressdenet.scoring.files import Scorecard, read_scorecard

BUNDLED_SCORES = ASSETS / "scores"


class Scores:
    """A visitor's page never waits for an evaluation, and a user's checkpoint never borrows a bundled model's."""

    def __init__(self, checkpoints: Mapping[str, str], folder: Path | None) -> None:
        """`checkpoints` are the user's own, by their names on the page."""
        self.own = {name: _read(folder, model_name(path)) if folder else [] for name, path in checkpoints.items()}
        if folder and not any(self.own.values()):
            raise InputError(f"{folder} has no NAME-scores.json for a --model; `ressdenet evaluate --out` writes one.")

    def of(self, name: str) -> list[Scorecard]:
        """Those with the most test images first."""
        return self.own[name] if name in self.own else bundled(name)


@cache
def bundled(name: str) -> list[Scorecard]:
    return _read(BUNDLED_SCORES, name)


def _read(folder: Path, name: str) -> list[Scorecard]:
    paths = (path for path in sorted(folder.rglob("*-scores.json")) if path.name == f"{name}-scores.json")
    return sorted(map(read_scorecard, paths), key=lambda scorecard: -scorecard["images"])
