"""A prediction as a file."""

import csv
import io
import os
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..files import write_whole
from ..prediction import Prediction
from .language import Language

FIGURE_KINDS = ("png", "svg", "pdf")
KINDS = (*FIGURE_KINDS, "csv")


def export(prediction: Prediction, path: str | os.PathLike[str], language: str = "en") -> None:
    """Write a slide as .png, .svg or .pdf, or the trajectories as .csv."""
    write_whole(Path(path), as_bytes(prediction, kind_of(Path(path)), language))


def kind_of(path: Path, kinds: tuple[str, ...] = KINDS) -> str:
    if (kind := path.suffix.lower()[1:]) not in kinds:
        raise InputError(f"{path} must end in {' or '.join(f'.{each}' for each in kinds)}.")
    return kind


def as_bytes(prediction: Prediction, kind: str, language: str) -> bytes:
    t = Language(language)
    if kind == "csv":
        return _as_csv(prediction, t)
    from .slide import render  # not at the top: matplotlib's figures take half a second to import

    return render(prediction, kind, t)


def _as_csv(prediction: Prediction, t: Language) -> bytes:
    """A row for each trajectory and step. Inside p(...), no class's name can start a spreadsheet's formula."""
    trajectories, times, classes = prediction.paths.shape
    trajectory, step = np.indices((trajectories, times)).reshape(2, -1)
    rows = np.column_stack([trajectory + 1, step, step / max(1, times - 1), prediction.paths.reshape(len(step), -1)])
    header = [
        t("trajectory"),
        t("step"),
        t("time"),
        *(f"p({t.class_name(prediction.card, n)})" for n in range(classes)),
    ]
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL).writerow(header)
    np.savetxt(text, rows, "%.6g", ",", "\r\n")
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles Chinese names
