"""A scorecard's layout, and reading one back. It needs none of the libraries that measuring does."""

import json
from pathlib import Path
from typing import Any

from ..errors import InputError

Scorecard = dict[str, Any]  # plain JSON values; docs/evaluation.md has the layout

BIHARMONIC = "biharmonic"  # a row's "repair", beside True and False
HISTOGRAM_BINS = 100


def read_scorecard(path: Path) -> Scorecard:
    try:
        scorecard = json.loads(path.read_bytes())  # bytes, because a Windows shell redirects --json as UTF-16
        _check(scorecard)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not a whole file of scores from `ressdenet evaluate`.") from error
    return scorecard


def series(scorecard: Scorecard, damage: str, repair: bool | str) -> list[dict[str, Any]]:
    """The undamaged row, then those with a rising "missing_rate" or "noise"."""
    undamaged, *damaged = scorecard["conditions"]
    return [undamaged, *(row for row in damaged if row[damage] and row["repair"] == repair)]


def _check(scorecard: Scorecard) -> None:
    """Raises unless all that the tables and the page read is there."""
    numbers, texts = [scorecard["images"]], [scorecard["model"], scorecard["dataset"]]
    for row in (scorecard["conditions"][0], *scorecard["conditions"]):
        numbers += [row["missing_rate"], row["noise"], row["accuracy"]["mean"], row["repair"] is True]
    for row in (scorecard["conditions"][0], *scorecard["outliers"]):
        numbers += [count for counts in row.get("histograms", {}).values() for count in counts]
    texts += [row["name"] for row in scorecard["outliers"]]
    if not (all(isinstance(each, int | float) for each in numbers) and all(isinstance(each, str) for each in texts)):
        raise TypeError


def scorecards_by_weights(folder: Path) -> dict[str, dict[Path, Scorecard]]:
    """Every scorecard below `folder`, by the hash of its model's weights. Those with the most test images are first."""
    found = {path: read_scorecard(path) for path in sorted(folder.rglob("*-scores.json"))}
    grouped: dict[str, dict[Path, Scorecard]] = {}
    for path, scorecard in sorted(found.items(), key=lambda each: -each[1]["images"]):
        grouped.setdefault(str(scorecard.get("weights")), {})[path] = scorecard
    return grouped
