"""The files that `ressdenet evaluate` wrote, by model."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from ressdenet import InputError
from ressdenet.checkpoint import model_name
from ressdenet.evaluation.scorecard_file import Scorecard, read_scorecard
from ressdenet.files import ASSETS

BUNDLED_SCORES = ASSETS / "scores"


def own_scorecards(checkpoints: Mapping[str, str], folder: Path | None) -> dict[str, list[Scorecard]]:
    """`checkpoints` are the user's own, by their names on the page."""
    found = {name: _read(folder, model_name(path)) if folder else [] for name, path in checkpoints.items()}
    if folder and not any(found.values()):
        raise InputError(f"{folder} has no NAME-scores.json for a --model; `ressdenet evaluate --out` writes one.")
    return found


@cache
def bundled_scorecards(name: str) -> list[Scorecard]:
    return _read(BUNDLED_SCORES, name)


def _read(folder: Path, name: str) -> list[Scorecard]:
    """Those with the most test images first."""
    paths = (path for path in sorted(folder.rglob("*-scores.json")) if path.name == f"{name}-scores.json")
    return sorted(map(read_scorecard, paths), key=lambda scorecard: -scorecard["images"])
