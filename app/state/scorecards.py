"""The files that `ressdenet evaluate` wrote. A model gets only those of its own weights, whatever the names."""

from functools import cache
from pathlib import Path

from ressdenet import Model
from ressdenet.checkpoint import weights_hash
from ressdenet.evaluation.scorecard_file import Scorecard, scorecards_by_weights
from ressdenet.files import ASSETS

BUNDLED_SCORES = ASSETS / "scores"

_read_once = cache(scorecards_by_weights)


def scorecards_of(model: Model, folder: Path = BUNDLED_SCORES) -> list[Scorecard]:
    """Those with the most test images first."""
    return list(_read_once(folder).get(weights_hash(model), {}).values())
