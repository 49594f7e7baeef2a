"""A scorecard as Markdown tables, padded so that they read in a terminal too."""

import re
from typing import Any

from .by_class import ClassResult, cautions
from .scorecard_file import BIHARMONIC, Scorecard, series

QUALITY = {
    "accuracy": "Accuracy",
    "calibration_error": "Calibration error",
    "confident": 'Said "confident"',
    "right_when_confident": 'Right when "confident"',
    "unfamiliar": 'Said "unfamiliar"',
    "split_when_unfamiliar": 'Split when "unfamiliar"',
    "split_otherwise": "Split otherwise",
    "psnr": "Repair PSNR, dB",
    "coverage": "95% interval covers",
}
UNREPAIRED = {"accuracy": "Accuracy without repair", "calibration_error": "Calibration error without repair"}
CONTROL = {"accuracy": "Accuracy, biharmonic", "psnr": "PSNR, biharmonic"}
DETECTION = {
    "tnr_at_tpr_95": "TNR at TPR 95%",
    "auroc": "AUROC",
    "detection_accuracy": "Detection accuracy",
    "aupr_in": "AUPR in",
    "aupr_out": "AUPR out",
}
DAMAGES = {"missing_rate": "Missing rate", "noise": "Noise level"}


def as_markdown(scorecard: Scorecard) -> str:
    seeds = f"mean ± standard deviation over {scorecard['seeds']} seeds" if scorecard["seeds"] > 1 else "one seed"
    parts = [
        f"{as_text(scorecard['model'])} on {scorecard['images']:,} test images of {as_text(scorecard['dataset'])}, "
        f"with {scorecard['trajectories']} trajectories. Percentages; {seeds}.",
        _quality_table(scorecard, "missing_rate"),
    ]
    if len(series(scorecard, "noise", repair=True)) > 1:
        parts.append(_quality_table(scorecard, "noise"))
    results = [ClassResult(**row) for row in scorecard["classes"]]
    rows = [
        [each.name, f"{each.images:,}", f"{100 * each.right / each.images:.2f}" if each.images else ""]
        for each in results
    ]
    parts.append(markdown_table([["Class", "Images", "Accuracy, undamaged"], *rows]))
    parts += [as_text(caution.worded({})) for caution in cautions(results)]
    if scorecard["outliers"]:
        parts += [_detection_table(scorecard["outliers"]), _verdict_table(scorecard["outliers"])]
    return "\n\n".join(parts)


def _quality_table(scorecard: Scorecard, damage: str) -> str:
    repaired, unrepaired = (series(scorecard, damage, repair) for repair in (True, False))
    rows = [[DAMAGES[damage], *(f"{row[damage]:g}" for row in repaired)]]
    rows += [[title, *(_cell(row[name]) for row in repaired)] for name, title in QUALITY.items()]
    if len(unrepaired) > 1:
        rows += [[title, *(_cell(row[name]) for row in unrepaired)] for name, title in UNREPAIRED.items()]
    if len(control := series(scorecard, damage, BIHARMONIC)) > 1:
        rows += [[title, *(_cell(row[name]) for row in control)] for name, title in CONTROL.items()]
    return markdown_table(rows)


def _detection_table(outliers: list[dict[str, Any]]) -> str:
    rows = [
        [against["name"], score.replace("_", " "), *(_cell(measures[name]) for name in DETECTION)]
        for against in outliers
        for score, measures in against["scores"].items()
    ]
    return markdown_table([["Outliers", "Score", *DETECTION.values()], *rows])


def _verdict_table(outliers: list[dict[str, Any]]) -> str:
    verdicts = ("unfamiliar", "confident", "split_when_unfamiliar", "split_otherwise")
    rows = [[row["name"], f"{row['images']:,}", *(_cell(row[name]) for name in verdicts)] for row in outliers]
    return markdown_table([["Outliers", "Images", *(QUALITY[name] for name in verdicts)], *rows])


def _cell(measure: dict[str, Any] | None) -> str:
    if measure is None:
        return ""
    return f"{measure['mean']:.2f}" + ("" if measure["std"] is None else f" ± {measure['std']:.2f}")


def as_text(text: str) -> str:
    """So that Markdown shows a user's name as it is. An underscore inside a word means nothing there."""
    return re.sub(r"[\\`*<>\[\]&|$~#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)", r"\\\g<0>", " ".join(text.split()))


def markdown_table(rows: list[list[str]]) -> str:
    rows = [[as_text(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)
